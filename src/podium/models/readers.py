"""Language models that are run for one pass, and read by their logits or their embeddings."""

import copy
import inspect
from collections.abc import Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any, ClassVar

from podium.models.checkpoint import Checkpoint

if TYPE_CHECKING:
    from torch import Tensor

_GENERATORS = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")


class _Reader:
    _class_name: ClassVar[str]

    def __init__(self, checkpoint: Checkpoint, device: str = "cpu", dtype: str = "float32") -> None:
        self.tokenizer = checkpoint.load("AutoTokenizer")
        self._model = checkpoint.load_model(self._class_name, device=device, dtype=dtype)

    def _tokenize(self, *texts: Sequence[str], max_tokens: int = 512) -> Any:
        return self.tokenizer(
            *map(list, texts),
            padding=len(texts[0]) > 1,
            truncation=True,
            max_length=max_tokens,
            # A text that spells `[SEP]` must not be able to end its passage.
            split_special_tokens=True,
            return_tensors="pt",
        ).to(self._model.device)

    def _run(self, **inputs: Any) -> Any:
        import torch

        with torch.inference_mode():
            return self._model(**inputs)


class SentenceEncoder(_Reader):
    _class_name = "AutoModel"

    def encode(
        self, texts: Sequence[str], max_tokens: int = 512
    ) -> list[tuple["Tensor", "Tensor"]]:
        """Each text's token ids, and an embedding in context for each token."""
        tokens = self._tokenize(texts, max_tokens=max_tokens)
        states = self._run(**tokens).last_hidden_state
        rows = zip(tokens.input_ids, states, tokens.attention_mask.bool(), strict=True)
        return [(ids[kept].cpu(), embeddings[kept].cpu()) for ids, embeddings, kept in rows]


class EntailmentReader(_Reader):
    _class_name = "AutoModelForSequenceClassification"

    def logits(self, pairs: Sequence[tuple[str, str]]) -> "Tensor":
        """A row for each (premise, hypothesis), and a column for each of the model's labels."""
        logits: Tensor = self._run(**self._tokenize(*zip(*pairs, strict=True))).logits.cpu()
        return logits


class TextToTextReader(_Reader):
    _class_name = "AutoModelForSeq2SeqLM"

    def next_logits(self, prompts: Sequence[str]) -> "Tensor":
        """For each prompt, the logits of the first token of the reply."""
        tokens = self._tokenize(prompts)
        start = self._model.generation_config.decoder_start_token_id
        first = tokens.input_ids.new_full((len(prompts), 1), start)
        logits: Tensor = self._run(**tokens, decoder_input_ids=first).logits[:, 0].cpu()
        return logits


class ChatReader(_Reader):
    _class_name = "AutoModelForCausalLM"

    @property
    def context(self) -> int:
        """The most tokens that it takes."""
        config = self._model.config.get_text_config()
        return getattr(config, "max_position_embeddings", None) or 2**20

    def prompt_ids(self, text: str) -> list[int]:
        if not self.tokenizer.chat_template:
            return list(self.tokenizer.encode(f"{text}\nAnswer:"))
        options = {"add_generation_prompt": True, "enable_thinking": False, "return_dict": False}
        chat = [{"role": "user", "content": text}]
        return list(self.tokenizer.apply_chat_template(chat, **options))

    def next_logits(self, prompts: Sequence[list[int]]) -> "Tensor":
        """For each prompt, the logits of the reply's first token. A shared prefix is read once."""
        import torch

        # transformers 5 has two names for the key-value cache, and some models have neither.
        taken = inspect.signature(self._model.forward).parameters
        cache, shared = {}, 0
        if name := next((name for name in ("cache", "past_key_values") if name in taken), None):
            alike = takewhile(lambda ids: len(set(ids)) == 1, zip(*prompts, strict=False))
            shared = min(len(list(alike)), *(len(ids) - 1 for ids in prompts))
            cache[name] = self._read(prompts[0][:shared])[name]
        outputs = (self._read(ids[shared:], **copy.deepcopy(cache)) for ids in prompts)
        return torch.stack([output.logits[0, -1].cpu() for output in outputs])

    def _read(self, ids: list[int], **cache: Any) -> Any:
        import torch

        tokens = torch.tensor([ids], device=self._model.device)
        return self._run(input_ids=tokens, use_cache=True, logits_to_keep=1, **cache)


def open_reader(
    checkpoint: Checkpoint, device: str
) -> EntailmentReader | TextToTextReader | ChatReader:
    """The reader that suits the model's configuration."""
    config = checkpoint.config
    if entailment_label(checkpoint) is not None:
        return EntailmentReader(checkpoint, device)
    if config.is_encoder_decoder:
        return TextToTextReader(checkpoint, device)
    if not any(name.endswith(_GENERATORS) for name in config.architectures or _GENERATORS):
        raise checkpoint.error("it is not a chat, text-to-text or entailment model")
    # Half precision is slow on most processors, and is what lets a large model fit a GPU.
    return ChatReader(checkpoint, device, "float32" if device == "cpu" else "auto")


def entailment_label(checkpoint: Checkpoint) -> int | None:
    """Which of an entailment model's logits is that of entailment. None for any other model."""
    labels = checkpoint.config.label2id
    return next((labels[name] for name in labels if name.lower().startswith("entail")), None)


def yes_log_odds(
    tokenizer: Any,
    logits: "Tensor",
    yes: Sequence[str] = ("Yes", "yes", " Yes", " yes"),
    no: Sequence[str] = ("No", "no", " No", " no"),
) -> "Tensor":
    """The log-odds of yes against no, in any of their spellings, from a next token's logits."""
    yes_ids, no_ids = (
        {tokenizer.encode(word, add_special_tokens=False)[0] for word in spellings}
        for spellings in (yes, no)
    )
    # Some tokenizers start both with a token that is only a space.
    for_yes, for_no = (
        logits[..., list(ids)].float() for ids in (yes_ids - no_ids, no_ids - yes_ids)
    )
    return for_yes.logsumexp(-1) - for_no.logsumexp(-1)

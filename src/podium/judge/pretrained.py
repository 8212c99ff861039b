"""Any pretrained model as a judge, with each probability read from its logits."""

import copy
import hashlib
import inspect
import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from podium import extras
from podium.audio import Case, JudgeError, JudgeInfo
from podium.files import InputError, Problem, quote
from podium.judge import models, prompt
from podium.judge.rubric import claims, sentences
from podium.judge.settings import JudgeSettings

# Entailment models and small T5s were trained on short passages.
_PASSAGE_TOKENS = 256
_MAX_TOKENS = 512
_WRITERS = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")


class PretrainedJudge:
    """A chat model, a text-to-text model or an entailment model, by hub name or folder.

    A chain that the model cannot take whole is read in passages, and the best of them counts.
    """

    def __init__(self, settings: JudgeSettings) -> None:
        extras.require("judge", "A local judge")
        self._source, name, revision = _locate(str(settings.model), settings.revision)
        self._line = slope, shift = settings.calibration or (1.0, 0.0)
        self._lock = threading.Lock()
        fitted = f", calibration {slope:g} {shift:+g}" if settings.calibration else ""
        self.info = JudgeInfo(
            name=name,
            revision=revision,
            prompt_version=f"{prompt.PROMPT_VERSION} by logits{fitted}",
            estimate=settings.estimate is not False,
        )

    def assess(self, case: Case) -> Sequence[float]:
        import torch

        if not sentences(case.chain):
            return [0.0] * case.criteria
        with self._lock, torch.inference_mode():
            by_passage = self._marker.log_odds(case)
        slope, shift = self._line
        return (slope * torch.tensor(by_passage).amax(0) + shift).sigmoid().tolist()

    @cached_property
    def _marker(self) -> "_Chat | _TextToText | _Entailment":
        revision = None if Path(self._source).is_dir() else self.info.revision
        config = models.configuration(self._source, revision)
        if any(label.lower().startswith("entail") for label in config.label2id):
            kind = "AutoModelForSequenceClassification"
            return _Entailment(*models.load(kind, self._source, revision))
        if config.is_encoder_decoder:
            return _TextToText(*models.load("AutoModelForSeq2SeqLM", self._source, revision))
        if not any(a.endswith(_WRITERS) for a in config.architectures or _WRITERS):
            raise JudgeError("it is not a chat, text-to-text or entailment model")
        return _Chat(*models.load("AutoModelForCausalLM", self._source, revision))


class _Marker:
    def __init__(self, tokenizer: Any, model: Any) -> None:
        self._tokenizer, self._model = tokenizer, model

    def _passages(self, chain: str, room: int) -> list[str]:
        """The chain's sentences, in as few runs as fit `room` tokens each."""
        passages: list[list[str]] = []
        used = math.inf
        for sentence in sentences(chain):
            size = len(self._tokenizer.tokenize(f" {sentence}"))
            if used + size > room:
                passages.append([])
                used = 0
            passages[-1].append(sentence)
            used += size
        return [" ".join(passage) for passage in passages]

    def _tokens(self, *texts: list[str]) -> Any:
        return self._tokenizer(
            *texts,
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            split_special_tokens=True,
            return_tensors="pt",
        ).to(self._model.device)

    def _yes_over_no(self, logits: Any) -> Any:
        yes, no = (
            {self._tokenizer.encode(form, add_special_tokens=False)[0] for form in forms}
            for forms in (("Yes", "yes", " Yes", " yes"), ("No", "no", " No", " no"))
        )
        # Some tokenizers start both with a token that is only a space.
        for_yes, for_no = (logits[..., list(own)].float() for own in (yes - no, no - yes))
        return for_yes.logsumexp(-1) - for_no.logsumexp(-1)


class _Entailment(_Marker):
    def log_odds(self, case: Case) -> list[list[float]]:
        wanted = claims(case.item, case.criteria)
        labels = self._model.config.label2id
        entailed = next(labels[name] for name in labels if name.lower().startswith("entail"))
        found = []
        for passage in self._passages(case.chain, _PASSAGE_TOKENS):
            logits = self._model(**self._tokens([passage] * len(wanted), wanted)).logits
            found.append(logits.softmax(-1)[:, entailed].logit(eps=1e-6).tolist())
        return found


class _TextToText(_Marker):
    def log_odds(self, case: Case) -> list[list[float]]:
        wanted = claims(case.item, case.criteria)
        found = []
        for passage in self._passages(case.chain, _PASSAGE_TOKENS):
            asked = [
                f'Does the text imply "{claim}"? Yes or no.\nText: {passage}' for claim in wanted
            ]
            tokens = self._tokens(asked)
            start = self._model.generation_config.decoder_start_token_id
            first = tokens.input_ids.new_full((len(asked), 1), start)
            logits = self._model(**tokens, decoder_input_ids=first).logits[:, 0]
            found.append(self._yes_over_no(logits).tolist())
        return found


class _Chat(_Marker):
    def log_odds(self, case: Case) -> list[list[float]]:
        config = self._model.config.get_text_config()
        context = getattr(config, "max_position_embeddings", None) or 2**20
        room = context - max(map(len, self._prompts(replace(case, chain=""))))
        # Quoting a chain adds tokens, so the room is narrowed until every prompt fits.
        while room > 0:
            passages = self._passages(case.chain, room)
            prompts = [self._prompts(replace(case, chain=passage)) for passage in passages]
            if all(len(ids) <= context for own in prompts for ids in own):
                return list(map(self._answers, prompts))
            room //= 2
        raise JudgeError(f"its context of {context:,} tokens is too short for this item")

    def _prompts(self, case: Case) -> list[list[int]]:
        texts = [prompt.question(case, criterion) for criterion in prompt.criteria(case)]
        if not self._tokenizer.chat_template:
            return [self._tokenizer.encode(f"{text}\nAnswer:") for text in texts]
        chats = [[{"role": "user", "content": text}] for text in texts]
        options = {"add_generation_prompt": True, "enable_thinking": False, "return_dict": False}
        return [self._tokenizer.apply_chat_template(chat, **options) for chat in chats]

    def _answers(self, prompts: list[list[int]]) -> list[float]:
        """The chain is read once, and each question carries on from there."""
        # transformers 5 has two names for what a model has read, and some models have neither.
        taken = inspect.signature(self._model.forward).parameters
        name = next((name for name in ("cache", "past_key_values") if name in taken), None)
        if name is None:
            outputs = (self._read(ids) for ids in prompts)
        else:
            shared = min(len(_common_start(prompts)), *(len(ids) - 1 for ids in prompts))
            memory = {name: self._read(prompts[0][:shared])[name]}
            outputs = (self._read(ids[shared:], **copy.deepcopy(memory)) for ids in prompts)
        return [float(self._yes_over_no(output.logits[0, -1])) for output in outputs]

    def _read(self, ids: list[int], **memory: Any) -> Any:
        import torch

        tokens = torch.tensor([ids], device=self._model.device)
        return self._model(tokens, use_cache=True, logits_to_keep=1, **memory)


def _common_start(prompts: list[list[int]]) -> list[tuple[int, ...]]:
    return list(takewhile(lambda ids: len(set(ids)) == 1, zip(*prompts, strict=False)))


def _locate(model: str, revision: str | None) -> tuple[str, str, str]:
    """Where the model is, its name, and a revision that changes whenever its files do."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise InputError(Problem("is not a model's folder: it has no config.json", folder))
        digest = hashlib.sha256()
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            with path.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return str(folder), folder.resolve().name, digest.hexdigest()
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download(model, "config.json", revision=revision)
    except Exception as error:  # The hub's client has many, with no one base class.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{quote(model)} is no folder, and the hub has not given it: {cause}"
        ) from error
    return model, model, Path(config).parent.name

"""Language models that read the evidence and give each choice a log-probability."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any, Protocol

import numpy as np
from scipy.special import log_softmax

from podium.files import InputError, quote
from podium.listeners import models
from podium.listeners.agent.meaning import Scores

_MOST_CHOICES = 8
_QUESTION_WORDS = 120
_CHOICE_WORDS = 40
_MAX_TOKENS = 768


class Reader(Protocol):
    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores: ...


def open_reader(source: str) -> Reader:
    config = models.configuration(source)
    with models.loading(source) as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        entailed = [n for label, n in config.label2id.items() if label.lower().startswith("entail")]
        if entailed:
            model = transformers.AutoModelForSequenceClassification.from_pretrained(source)
            return _Entailment(tokenizer, model.float().eval(), entailed[0])
    if config.model_type in ("t5", "mt5"):
        return _TextToText(tokenizer, models.in_int8(source))
    if tokenizer.chat_template and not config.is_encoder_decoder:
        return _Chat(tokenizer, models.in_int8(source))
    raise InputError(f"the model {quote(source)} is not a T5, a chat model or an entailment model")


class _Lettered:
    """Lists the choices, and reads the chance of each one's letter from one pass."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._markers = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        self._letters = [
            tokenizer.encode(letter, add_special_tokens=False)[-1]
            for letter in ascii_uppercase[:_MOST_CHOICES]
        ]

    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        if len(choices) > _MOST_CHOICES:
            return self._in_heats(evidence, question, choices)
        options = "\n".join(
            f"{letter}. {_shortened(choice, _CHOICE_WORDS)}"
            for letter, choice in zip(ascii_uppercase, choices, strict=False)
        )
        logits = self._next(
            f"Heard in the audio: {evidence}\nQuestion: {_shortened(question, _QUESTION_WORDS)}\n"
            f"Options:\n{options}\nAnswer with a letter:"
        )
        return log_softmax(logits[self._letters[: len(choices)]].astype(float))

    def _in_heats(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        """Each heat's winner goes on to a final, and the rest keep their distance from it."""
        heats = np.array_split(np.arange(len(choices)), -(-len(choices) // _MOST_CHOICES))
        within = [self.scores(evidence, question, [choices[n] for n in heat]) for heat in heats]
        winners = [choices[heat[own.argmax()]] for heat, own in zip(heats, within, strict=True)]
        final = self.scores(evidence, question, winners)
        return log_softmax(
            np.concatenate(
                [own - own.max() + lead for own, lead in zip(within, final, strict=True)]
            )
        )

    def _next(self, prompt: str) -> Scores:
        raise NotImplementedError

    def _plain(self, prompt: str) -> list[int]:
        """A marker such as `</s>` in a user's text stays text. The end holds the question."""
        ids = self._tokenizer.encode(
            prompt, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return [n for n in ids if n not in self._markers][-_MAX_TOKENS:]


class _TextToText(_Lettered):
    def __init__(self, tokenizer: Any, folder: str) -> None:
        from ctranslate2 import Translator

        super().__init__(tokenizer)
        self._model = Translator(folder, compute_type="int8")

    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        """Yes or no is asked as FLAN was taught it. By letter, the model leans towards no."""
        words = [choice.strip(" .!").casefold() for choice in choices]
        if sorted(words) != ["no", "yes"]:
            return super().scores(evidence, question, choices)
        logits = self._next(
            f"Heard in the audio: {evidence}\nQuestion: {_shortened(question, _QUESTION_WORDS)}\n"
            "OPTIONS:\n- yes\n- no"
        )
        tokens = [self._tokenizer.encode(word, add_special_tokens=False)[0] for word in words]
        return log_softmax(logits[tokens].astype(float))

    def _next(self, prompt: str) -> Scores:
        ids = [*self._plain(prompt), self._tokenizer.eos_token_id]
        (result,) = self._model.translate_batch(
            [self._tokenizer.convert_ids_to_tokens(ids)],
            beam_size=1,
            max_decoding_length=1,
            return_logits_vocab=True,
        )
        return np.array(result.logits[0][0]).ravel()


class _Chat(_Lettered):
    def __init__(self, tokenizer: Any, folder: str) -> None:
        from ctranslate2 import Generator

        super().__init__(tokenizer)
        self._model = Generator(folder, compute_type="int8")
        turns = [
            {"role": "system", "content": "Reply with one letter."},
            {"role": "user", "content": "\0"},
        ]
        frame = tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        self._before, self._after = (
            tokenizer.encode(part, add_special_tokens=False) for part in frame.split("\0")
        )

    def _next(self, prompt: str) -> Scores:
        ids = [*self._before, *self._plain(prompt), *self._after]
        (result,) = self._model.generate_batch(
            [self._tokenizer.convert_ids_to_tokens(ids)],
            max_length=1,
            include_prompt_in_result=False,
            return_logits_vocab=True,
        )
        return np.array(result.logits[0][0]).ravel()


class _Entailment:
    """Asks of each choice whether the evidence implies it."""

    def __init__(self, tokenizer: Any, model: Any, entailed: int) -> None:
        self._tokenizer, self._model, self._entailed = tokenizer, model, entailed

    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        import torch

        premise = f"{evidence} {_shortened(question, _QUESTION_WORDS)}"
        found = []
        for choice in choices:
            tokens = self._tokenizer(
                premise,
                f"The answer is {_shortened(choice, _CHOICE_WORDS)}.",
                truncation=True,
                max_length=512,
                split_special_tokens=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                found.append(float(self._model(**tokens).logits[0].log_softmax(0)[self._entailed]))
        return log_softmax(np.array(found))


def _shortened(text: str, most: int) -> str:
    """A long text keeps its start and its end."""
    parts = text.split()
    if len(parts) > most:
        parts = [*parts[: most // 2], "…", *parts[-most // 2 :]]
    return " ".join(parts)

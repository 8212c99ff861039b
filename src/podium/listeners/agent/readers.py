"""Language models that read the evidence and give each choice a log-probability."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Protocol

import numpy as np
from scipy.special import log_softmax

from podium import models
from podium.listeners.agent.embeddings import Scores

_MOST_CHOICES = 8
_QUESTION_WORDS = 120
_CHOICE_WORDS = 40


class Reader(Protocol):
    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores: ...


def open_reader(source: str) -> Reader:
    checkpoint = models.Checkpoint(source)
    if (label := models.entailment_label(checkpoint)) is not None:
        return _Entailment(models.EntailmentReader(checkpoint), label)
    return _MultipleChoice(models.Int8Reader(checkpoint, system="Reply with one letter."))


class _MultipleChoice:
    """Lists the choices, and reads the chance of each one's letter from one pass."""

    def __init__(self, model: models.Int8Reader) -> None:
        self._model = model
        self._letters = [
            model.tokenizer.encode(letter, add_special_tokens=False)[-1]
            for letter in ascii_uppercase[:_MOST_CHOICES]
        ]

    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        if len(choices) > _MOST_CHOICES:
            return self._in_groups(evidence, question, choices)
        asked = f"Heard in the audio: {evidence}\nQuestion: {_shortened(question, _QUESTION_WORDS)}"
        words = [choice.strip(" .!").casefold() for choice in choices]
        if self._model.is_t5 and sorted(words) == ["no", "yes"]:
            # This is how FLAN was taught yes or no. By letter, the model leans towards no.
            logits = self._model.next_logits(f"{asked}\nOPTIONS:\n- yes\n- no")
            yes = float(models.yes_log_odds(self._model.tokenizer, logits, ["yes"], ["no"]))
            return log_softmax([yes if word == "yes" else 0.0 for word in words])
        options = "\n".join(
            f"{letter}. {_shortened(choice, _CHOICE_WORDS)}"
            for letter, choice in zip(ascii_uppercase, choices, strict=False)
        )
        logits = self._model.next_logits(f"{asked}\nOptions:\n{options}\nAnswer with a letter:")
        return log_softmax(logits[self._letters[: len(choices)]].tolist())

    def _in_groups(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        """The best of each group are compared, and the rest keep their distance from their best."""
        groups = np.array_split(np.arange(len(choices)), -(-len(choices) // _MOST_CHOICES))
        within = [self.scores(evidence, question, [choices[n] for n in group]) for group in groups]
        best = [choices[group[own.argmax()]] for group, own in zip(groups, within, strict=True)]
        leads = zip(within, self.scores(evidence, question, best), strict=True)
        return log_softmax(np.concatenate([own - own.max() + lead for own, lead in leads]))


class _Entailment:
    """Asks of each choice whether the evidence implies it."""

    def __init__(self, model: models.EntailmentReader, label: int) -> None:
        self._model, self._label = model, label

    def scores(self, evidence: str, question: str, choices: Sequence[str]) -> Scores:
        premise = f"{evidence} {_shortened(question, _QUESTION_WORDS)}"
        claims = (f"The answer is {_shortened(choice, _CHOICE_WORDS)}." for choice in choices)
        logits = (self._model.logits([(premise, claim)])[0] for claim in claims)
        return log_softmax([float(each.log_softmax(0)[self._label]) for each in logits])


def _shortened(text: str, most: int) -> str:
    """A long text keeps its start and its end."""
    parts = text.split()
    if len(parts) > most:
        parts = [*parts[: most // 2], "…", *parts[-most // 2 :]]
    return " ".join(parts)

"""Any pretrained model as a judge, with each probability read from its logits."""

import hashlib
import math
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from podium import extras, models
from podium.audio import Case, JudgeError, JudgeInfo
from podium.judge import prompt
from podium.judge.rubric import claims, sentences
from podium.judge.settings import JudgeSettings

if TYPE_CHECKING:
    from torch import Tensor

# Entailment models and small T5s were trained on short passages.
_PASSAGE_TOKENS = 256


class PretrainedJudge:
    """A chat model, a text-to-text model or an entailment model, by hub name or folder.

    A chain that the model cannot take whole is read in passages, and the best of them counts.
    """

    def __init__(self, settings: JudgeSettings) -> None:
        extras.require("judge", "A local judge")
        self._checkpoint = checkpoint = models.Checkpoint(str(settings.model), settings.revision)
        self._calibration = slope, shift = settings.calibration or (1.0, 0.0)
        self._lock = threading.Lock()
        fitted = f", calibration {slope:g} {shift:+g}" if settings.calibration else ""
        info = JudgeInfo(
            name=checkpoint.folder.resolve().name if checkpoint.is_local else checkpoint.name,
            revision=checkpoint.commit or _digest(checkpoint.folder),
            prompt_version=f"{prompt.PROMPT_VERSION} by logits{fitted}",
            estimate=settings.estimate is not False,
        )
        self.info = info.reading_answer() if settings.reads_answer else info

    def assess(self, case: Case) -> Sequence[float]:
        import torch

        if not sentences(case.chain):
            return [0.0] * case.criteria
        with self._lock:
            by_passage = torch.stack(self._log_odds(replace(case, chain=case.text, answer="")))
        slope, shift = self._calibration
        return (slope * by_passage.amax(0) + shift).sigmoid().tolist()

    def _log_odds(self, case: Case) -> list["Tensor"]:
        """For each passage of the chain, the log-odds that it meets each criterion."""
        reader = self._reader
        if isinstance(reader, models.ChatReader):
            logits = map(reader.next_logits, _chat_prompts(reader, case))
            return [models.yes_log_odds(reader.tokenizer, each) for each in logits]
        wanted = claims(case.item, case.criteria)
        passages = _passages(reader.tokenizer, case.chain, _PASSAGE_TOKENS)
        if isinstance(reader, models.EntailmentReader):
            label = models.entailment_label(self._checkpoint)
            pairs = ([(passage, claim) for claim in wanted] for passage in passages)
            return [reader.logits(each).softmax(-1)[:, label].logit(eps=1e-6) for each in pairs]
        prompts = (
            [f'Does the text imply "{claim}"? Yes or no.\nText: {passage}' for claim in wanted]
            for passage in passages
        )
        return [models.yes_log_odds(reader.tokenizer, reader.next_logits(p)) for p in prompts]

    @cached_property
    def _reader(self) -> models.ChatReader | models.EntailmentReader | models.TextToTextReader:
        try:
            return models.open_reader(self._checkpoint, models.best_device())
        except models.ModelError as error:
            raise JudgeError(str(error)) from error


def _chat_prompts(reader: models.ChatReader, case: Case) -> list[list[list[int]]]:
    """For each passage of the chain, the tokens of a question on each criterion."""

    def prompts(passage: str) -> list[list[int]]:
        part = replace(case, chain=passage)
        return [
            reader.prompt_ids(prompt.yes_no_question(part, each)) for each in prompt.criteria(case)
        ]

    room = reader.context - max(map(len, prompts("")))
    # Quoting a chain adds tokens, so the room is narrowed until every prompt fits.
    while room > 0:
        found = list(map(prompts, _passages(reader.tokenizer, case.chain, room)))
        if all(len(ids) <= reader.context for own in found for ids in own):
            return found
        room //= 2
    raise JudgeError(f"its context of {reader.context:,} tokens is too short for this item")


def _passages(tokenizer: Any, chain: str, room: int) -> list[str]:
    """The chain's sentences, in as few runs as fit `room` tokens each."""
    passages: list[list[str]] = []
    used = math.inf
    for sentence in sentences(chain):
        size = len(tokenizer.tokenize(f" {sentence}"))
        if used + size > room:
            passages.append([])
            used = 0
        passages[-1].append(sentence)
        used += size
    return [" ".join(passage) for passage in passages]


def _digest(folder: Path) -> str:
    """A folder's revision, which is the same on every machine that has the same files."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()

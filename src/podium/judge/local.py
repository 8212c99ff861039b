"""Podium's own judge, which runs on a laptop."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from podium import extras
from podium.audio import Case, JudgeError, JudgeInfo
from podium.judge.trained.base_models import ENCODER, ENTAILER, BaseModels
from podium.judge.trained.features import extract_features
from podium.models import ModelError

if TYPE_CHECKING:
    from podium.judge.trained.head import Head

HEAD = Path(__file__).parent / "trained" / "head.safetensors"
# Part of the cache's key: raise it with any change to the code that moves a probability.
PROMPT_VERSION = "3"


class LocalJudge:
    """Two small language models read the chain, and a trained head weighs what they find.

    They are downloaded and loaded at the first chain, so a run from the cache needs neither.
    `head` is a file from Podium's training command, to use in place of the one that it ships.
    """

    def __init__(self, *, head: str | Path = HEAD, reads_answer: bool = True) -> None:
        extras.require("judge", "The local judge")
        self._path = Path(head)
        self._base_models = BaseModels()
        self._lock = threading.Lock()
        parts = self._path.read_bytes() + ascii((ENCODER, ENTAILER)).encode()
        info = JudgeInfo(
            name=" + ".join(name.partition("/")[2] for name, _ in (ENCODER, ENTAILER)),
            revision=hashlib.sha256(parts).hexdigest(),
            prompt_version=PROMPT_VERSION,
        )
        self.info = info.reading_answer() if reads_answer else info

    def assess(self, case: Case) -> Sequence[float]:
        # These models cannot tell what a letter stands for, so they read the choice that it picks.
        text = replace(case, answer=case.answer and case.item.answer).text
        try:
            with self._lock:
                features = extract_features(self._base_models, replace(case, chain=text))
        except ModelError as error:
            raise JudgeError(str(error)) from error
        if not features:
            return [0.0] * case.criteria
        # The last digits vary with the processor, and with what shared a batch.
        return [round(probability, 3) for probability in self._head.probabilities(features)]

    @cached_property
    def _head(self) -> "Head":
        from podium.judge.trained.head import Head

        return Head.load(self._path)

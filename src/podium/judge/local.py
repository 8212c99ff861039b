"""A judge that runs on this machine: an entailment model reads the chain."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from podium import extras
from podium.audio import Case, JudgeInfo
from podium.judge.rubric import claims, nearest, sentences

MODEL = "facebook/bart-large-mnli"
REVISION = "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce"
# Part of the cache's key: raise it with any change, here or in rubric.py, that moves a probability.
PROMPT_VERSION = "2"
_MAX_TOKENS = 512


class LocalJudge:
    """Asks whether the sentences nearest each criterion entail it. Its scores are estimates.

    The model is downloaded and loaded at the first chain, so a run from the cache needs neither.
    """

    info = JudgeInfo(name=MODEL, revision=REVISION, prompt_version=PROMPT_VERSION)

    def __init__(self) -> None:
        extras.require("judge", "The local judge")

    def assess(self, case: Case) -> Sequence[float]:
        told = sentences(case.chain)
        if not told:
            return [0.0] * case.criteria
        wanted = claims(case.item, case.criteria)
        met = {claim: self._entails(nearest(claim, told), claim) for claim in set(wanted)}
        return [met[claim] for claim in wanted]

    def _entails(self, passage: str, claim: str) -> float:
        """One pair a pass: with no padding and no batch, nothing else can move its probability."""
        import torch

        tokenizer, model = self._loaded
        tokens = tokenizer(
            passage,
            claim,
            truncation=True,
            max_length=_MAX_TOKENS,
            # A chain that spells `</s>` must not be able to end the passage.
            split_special_tokens=True,
            return_tensors="pt",
        )
        with torch.inference_mode():
            logits = model(**tokens, use_cache=False).logits[0]
        return float(logits.softmax(0)[model.config.label2id["entailment"]])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        try:
            tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
            model = AutoModelForSequenceClassification.from_pretrained(MODEL, revision=REVISION)
        except OSError as error:
            raise OSError(f"the model (1.6 GB) could not be downloaded or read: {error}") from error
        return tokenizer, model.eval()

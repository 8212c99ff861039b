"""Language models that judge a chain of reasoning, and the cache of what they said."""

from podium.judge.cache import CachedJudge
from podium.judge.local import LocalJudge

__all__ = ["CachedJudge", "LocalJudge"]

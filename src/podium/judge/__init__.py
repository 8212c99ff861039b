"""Language models that judge a chain of reasoning, and the cache of what they said."""

from podium.judge.backends import open_judge
from podium.judge.cache import CachedJudge, cache_key
from podium.judge.local import LocalJudge
from podium.judge.settings import JudgeSettings

__all__ = ["CachedJudge", "JudgeSettings", "LocalJudge", "cache_key", "open_judge"]

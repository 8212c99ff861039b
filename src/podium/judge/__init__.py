"""Language models that judge a chain of reasoning, and the cache of what they said."""

from podium.judge.backends import default_judge, open_judge
from podium.judge.cache import CachedJudge, cache_key
from podium.judge.local import LocalJudge
from podium.judge.settings import JudgeSettings, choose_judge

__all__ = [
    "CachedJudge",
    "JudgeSettings",
    "LocalJudge",
    "cache_key",
    "choose_judge",
    "default_judge",
    "open_judge",
]

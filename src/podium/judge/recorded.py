"""A judge's replies to one submission in a file, so that its score can be had without the judge."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from podium.audio import Case, JudgeError, JudgeInfo
from podium.audio.judging import Replies
from podium.files import InputError, Problem
from podium.files.atomic import replace_file
from podium.files.problems import causes
from podium.files.text import read_text
from podium.judge.cache import cache_key, reply_from_json, reply_to_json


class RecordedJudge(BaseModel):
    """It knows each chain by a hash, so the file holds no question, answer or chain."""

    format: Literal[1]
    info: JudgeInfo
    replies: dict[str, list[float] | Literal["declined"]]

    def assess(self, case: Case) -> Sequence[float]:
        if (reply := self.replies.get(cache_key(self.info, case))) is None:
            raise JudgeError("the file has no reply to this chain; it is for another submission")
        return reply_from_json(reply, case)


def write_replies(path: Path, judge: JudgeInfo, replies: Replies) -> None:
    stored = {cache_key(judge, case): reply_to_json(reply) for case, reply in replies.items()}
    contents = {"format": 1, "info": asdict(judge), "replies": dict(sorted(stored.items()))}
    replace_file(path, json.dumps(contents))


def read_replies(path: Path) -> RecordedJudge:
    try:
        return RecordedJudge.model_validate_json(read_text(path))
    except ValidationError as error:
        cause = f"is not a file of a judge's replies: {next(causes(error))}"
        raise InputError(Problem(cause, path)) from None

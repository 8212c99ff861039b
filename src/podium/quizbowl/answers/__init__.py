"""Answer lines, and a moderator's ruling on a guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from podium.quizbowl.answers.ruling import Ruling, Verdict

__all__ = ["AnswerLine", "Ruling", "Verdict", "judge", "parse_answer_line"]


@dataclass(frozen=True)
class AnswerLine:
    text: str
    primary: str
    blank: bool
    accepted: frozenset[str]


def _plain(text: str) -> str:
    return " ".join(re.sub(r"</?\w+>|[_*{}]", "", text).split())


def parse_answer_line(line: str, alternatives: Sequence[str] = ()) -> AnswerLine:
    primary = re.split(r"[\[(]", _plain(line))[0].strip()
    forms = [primary, *re.findall(r"<u>(.*?)</u>", line.split("[")[0]), *alternatives]
    accepted = frozenset(_plain(form).casefold() for form in forms) - {""}
    return AnswerLine(_plain(line), primary, not accepted, accepted)


def judge(
    line: AnswerLine, guess: str, *, question: str = "", revealed: str | None = None
) -> Ruling:
    if _plain(guess).casefold() in line.accepted:
        return Ruling(Verdict.ACCEPT, "It matches the answer.")
    return Ruling(Verdict.REJECT, "It does not match the answer line.")

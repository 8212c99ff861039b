"""Where a model's thinking ends and its answer begins. No word of either is changed."""

import re

_THINKING_TAG = re.compile(r"</?(?:think|thinking|reasoning)>", re.IGNORECASE)
_THINKING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_TAGGED = re.compile(
    r"<(answer|final_answer|response)>((?:[^<]|<(?!/?\1>))*+)(?:</\1>|\Z)", re.IGNORECASE
)
_LABELLED = re.compile(
    r"(?:^[#*_ ]*+|(?<=[.!?] )[*_]*+)(?:(?:the )?(?:final |correct )?answer(?: is)?|答案是?)"
    r"[*_ ]*+[:：][*_]*+\s*+(.+)",
    re.IGNORECASE | re.MULTILINE,
)


def split_reply(reply: str) -> tuple[str, str] | None:
    """The thinking and the answer, or None if nothing in the reply marks its answer."""
    ends = [tag.end() for tag in _THINKING_END.finditer(reply)]
    # An answer that the model tried while it thought is not its last word, if it said more.
    start = ends[-1] if ends and reply[ends[-1] :].strip() else 0
    for pattern, group in ((_TAGGED, 2), (_LABELLED, 1)):
        if marks := [mark for mark in pattern.finditer(reply, start) if mark[group].strip()]:
            last = marks[-1]
            return _untagged(reply[: last.start()] + reply[last.end() :]), _untagged(last[group])
    return (_untagged(reply[:start]), reply[start:].strip()) if start else None


def _untagged(text: str) -> str:
    return _THINKING_TAG.sub("", text).strip()

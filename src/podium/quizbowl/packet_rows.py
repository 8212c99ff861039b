"""The rows of a packet file, and the questions that they describe."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt, StringConstraints

from podium.files import Many, Row, Text
from podium.quizbowl.questions import Answer, Bonus, HumanBuzz, Part, Token, Tossup

MAX_TOKENS = 5_000

Qid = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]

_NEVER_READ_OUT = re.compile(r"""\([*∗]\)|\s?\([“"][^()]*[”"]\s*\)""")
_TAG = re.compile(r"""<multimodal\s+type=["'“]?(img|delay)[^<>]*>""")


def _path_of(picture: object) -> object:
    return picture.get("path") if isinstance(picture, dict) else picture


_Picture = Annotated[str | None, BeforeValidator(_path_of)]
_Piece = tuple[Literal["text", "image", "delay"], str, int | None]


class PacketError(ValueError):
    """A row that has the right shape and still makes no question."""


class _Answered(Row):
    answer: Text | None = None
    answerline: Text | None = None
    clean_answers: Many[Text] | Text | None = None

    def to_answer(self, name: str) -> Answer:
        if not self.model_fields_set & {"answer", "answerline", "clean_answers"}:
            raise PacketError(f"{name} has no `answer`")
        listed = self.clean_answers or []
        line = (self.answerline or "").strip() or (self.answer or "").strip()
        return Answer(line, (listed,) if isinstance(listed, str) else tuple(listed))


class _TokenRow(Row):
    type: Literal["text", "image", "delay"] = "text"
    content: Text | None = None
    position: int | None = None
    mm_index: NonNegativeInt | None = None


class _Metadata(Row):
    category: Any = None
    human_buzz_positions: Many[tuple[int, float]] | None = None


class TossupRow(_Answered):
    qid: Qid
    category: Any = None
    question: str | None = None
    tokens: Many[_TokenRow] | None = None
    image_paths: Many[_Picture] | None = None
    run_indices: Many[NonNegativeInt] | None = None
    metadata: _Metadata | None = None

    def to_question(self, folder: Path) -> Tossup:
        name = f"tossup {self.qid}"
        tokens = tuple(islice(self._tokens(folder), MAX_TOKENS + 1))
        if not tokens:
            raise PacketError(f"{name} has no `question`")
        if len(tokens) > MAX_TOKENS:
            raise PacketError(f"{name} is over the limit of {MAX_TOKENS:,} tokens")
        points = tuple(sorted({index + 1 for index in self.run_indices or ()}))
        if points and points[-1] > len(tokens):
            raise PacketError(
                f"{name} has {len(tokens)} tokens, so the run index {points[-1] - 1} "
                "is past its end (run indices count from 0)"
            )
        buzzes = tuple(
            HumanBuzz(min(max(index + 1, 1), len(tokens)), earned > 0)
            for index, earned in (self.metadata and self.metadata.human_buzz_positions) or ()
        )
        category = _first_label(self.category, self.metadata and self.metadata.category)
        return Tossup(self.qid, tokens, self.to_answer(name), points, buzzes, category)

    def _tokens(self, folder: Path) -> Iterator[Token]:
        pieces: Iterable[_Piece]
        if self.tokens:
            if any(token.type == "text" and token.content is None for token in self.tokens):
                raise PacketError(f"tossup {self.qid} has a text token with no `content`")
            ordered = self.tokens
            if all(token.position is not None for token in ordered):
                ordered = sorted(ordered, key=lambda token: token.position or 0)
            pieces = [(token.type, token.content or "", token.mm_index) for token in ordered]
        else:
            pieces = _split(self.question or "")
        pictures_seen = 0
        for kind, text, index in pieces:
            if kind == "image":
                index = pictures_seen if index is None else index
                yield Token(kind, picture=_picture_at(index, self.image_paths, folder))
                pictures_seen += 1
            else:
                yield _word(text) if kind == "text" else Token(kind)


class _PartRow(_Answered):
    number: PositiveInt | None = None
    question: Text | None = None
    image_idx: int | None = None


class BonusRow(Row):
    qid: Qid
    category: Any = None
    leadin: str | None = None
    leadin_image: _Picture = None
    parts: Many[_PartRow] | None = None
    part_images: Many[_Picture] | None = None
    metadata: Any = None

    def to_question(self, folder: Path) -> Bonus:
        if not self.parts:
            raise PacketError(f"bonus {self.qid} has no parts")
        parts = [
            Part(
                number=row.number or place,
                text=_read_out(row.question or ""),
                answer=row.to_answer(f"part {row.number or place} of bonus {self.qid}"),
                picture=_picture_at(row.image_idx, self.part_images, folder),
            )
            for place, row in enumerate(self.parts, 1)
        ]
        if len({part.number for part in parts}) < len(parts):
            raise PacketError(f"bonus {self.qid} has two parts with one number")
        parts.sort(key=lambda part: part.number)
        leadin_picture = _picture_at(0, [self.leadin_image], folder)
        leadin = _read_out(self.leadin or "")
        noted = self.metadata.get("category") if isinstance(self.metadata, dict) else None
        category = _first_label(self.category, noted)
        return Bonus(self.qid, leadin, tuple(parts), leadin_picture, category)


def row_type(fields: dict[str, Any]) -> type[TossupRow | BonusRow]:
    return BonusRow if "parts" in fields or "leadin" in fields else TossupRow


@lru_cache(maxsize=10_000)
def _word(text: str) -> Token:
    """Questions share their common words, which saves memory and the garbage collector's time."""
    return Token("text", text)


def _first_label(*labels: object) -> str:
    return next((text for each in labels if isinstance(each, str) and (text := each.strip())), "")


def _read_out(text: str) -> str:
    """The text less its power mark and pronunciation guides."""
    return " ".join(_NEVER_READ_OUT.sub("", " ".join(text.split())).split())


def _split(question: str) -> Iterator[_Piece]:
    for index, piece in enumerate(_TAG.split(question)):
        if index % 2:
            yield "image" if piece == "img" else "delay", "", None
        else:
            yield from (("text", word, None) for word in _read_out(piece).split())


def _picture_at(index: int | None, paths: list[str | None] | None, folder: Path) -> Path | None:
    if index is None or not paths or not 0 <= index < len(paths) or not (path := paths[index]):
        return None
    return folder / path.replace("\\", "/")

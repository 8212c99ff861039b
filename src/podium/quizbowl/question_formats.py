"""Other tools' rows, put into the shape of Podium's own.

The tools differ mostly in what they call things, so each field is looked up under all its names.
What is left are small adapters: for a bonus's parts, for answers and for pictures.
"""

import ast
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property, lru_cache
from html import unescape
from itertools import pairwise, repeat, zip_longest
from pathlib import Path
from typing import Any

from podium.files import quote, some
from podium.files.folders import files_in
from podium.quizbowl.packet_rows import PacketError

Fields = dict[str, Any]

# Best first, and spelt as `_plain_key` leaves them.
_ID = ("qid", "questionid", "qantaid", "id")
_TEXT = ("fullquestion", "question", "questiontext", "text", "tossup", "questions")
_LINE = ("answerline", "formattedanswer", "rawanswer")
_ANSWERS = ("answer", "answers", "cleananswers", "answerrefs")
_PICTURES = ("image_paths", "leadin_image", "part_images")
_LONGEST_NAME = 150
_NO_SOUND = "Podium plays no sound, so each clip is a pause"
_NO_PLACE = 'a picture is not shown unless `<multimodal type="img">` marks its place in the tossup'
_SUBJECT = re.compile(
    r"\b(?:lit(?:erature)?|history|science|biology|chemistry|physics|math|arts?|music|religion"
    r"|myth(?:ology)?|philosophy|geography|current events|trash|pop culture|other)\b",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(part|answer|answerline|cleananswers)(\d\d?)")

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*+\s*/?>"""
_INLINE = "a|b|big|cite|code|em|font|i|mark|pg|req|s|small|span|strong|sub|sup|u"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:br|div|hr|img|li|ol|p|ul){_ATTRIBUTES}", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_GUIDE = re.compile(r"""\s?\[[“"][^\[\]]*[”"]\s*\]""")
_POWER = re.compile(r"\([*∗]\)|\[[*∗]\]")
_SUPERPOWER = re.compile(r"(?<!\S)(?:\(\+\)|\[\+\])(?!\S)")
_MEDIA = re.compile(r"""<multimodal\s((?:"[^"]{0,1000}"|[^<>])*+)>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:["“]([^"”]*)|'([^']*)|([^\s/]*))""")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_QUOTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED.pattern})[\s,]*)*+\]")


def is_own(fields: Fields) -> bool:
    """Whether a JSON row is in Podium's own shape already."""
    if fields.get("qid") in (None, ""):
        return False
    if "parts" not in fields and "leadin" not in fields:
        asked = "question" in fields or "tokens" in fields
        return asked and not fields.keys().isdisjoint(("answer", "answerline", "clean_answers"))
    parts = fields.get("parts")
    return isinstance(parts, list) and all(
        isinstance(part, dict) and ("question" in part or "text" not in part) for part in parts
    )


def with_saved_pictures(fields: Fields, folder: Path) -> tuple[Fields, Path]:
    """Parquet holds pictures itself. Save them, and give the row and the folder that name them."""
    files = []

    def named(cell: object) -> object:
        if isinstance(cell, dict) and isinstance(cell.get("bytes"), bytes):
            from podium.files.unzipping import saved

            files.append(saved(cell["bytes"]))
            return files[-1].name
        return list(map(named, cell)) if isinstance(cell, list) else cell

    names = {key: named(fields[key]) for key in _PICTURES if key in fields}
    return (fields | names, files[0].parent) if files else (fields, folder)


class Adapter:
    """Adapts the rows of one file. A row with no id gets `NAME-t-PLACE` or `NAME-b-PLACE`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self.warnings: defaultdict[str, dict[str, None]] = defaultdict(dict)
        """Each warning, with the ids of the questions that it is about."""
        self._places: Counter[str] = Counter()
        self._previous: object = None

    def adapt(self, given: Fields, under: str, *, own: bool) -> Fields | None:
        """The row in Podium's shape, or None if it only repeats the last.

        A row that is Podium's `own` keeps every word, since recorded runs count on their positions.
        """
        if own:
            self._places["b" if "parts" in given else "t"] += 1
            return given | self._own_pictures(given)
        row = _Row(given)
        # Hugging Face's QANTA has a row for each sentence, every one with the whole question.
        previous, self._previous = self._previous, row.get("fullquestion") and row.get("qantaid")
        if previous and previous == self._previous:
            return None
        bonus = under == "bonuses" or row.get("leadin", "parts", "part1") is not None
        self._places[kind := "b" if bonus else "t"] += 1
        qid = _text(_unwrapped(row.get(*_ID)), "the id")
        qid = qid or f"{self.name[-_LONGEST_NAME:]}-{kind}-{self._places[kind]}"
        fields = self._bonus(row, qid) if bonus else self._tossup(row, qid)
        return {"qid": qid} | {k: v for k, v in (fields | _origin(row)).items() if v is not None}

    def _tossup(self, row: "_Row", qid: str) -> Fields:
        text, pictures = self._media(row.get(*_TEXT), qid)
        if (listed := _pictures(row)) and not pictures and not row.listed("tokens"):
            self.warnings[_NO_PLACE][qid] = None
        return _answer(row) | {
            # Decision points count the words as they stand.
            "question": text if row.listed("runindices") else _spoken(text),
            "tokens": row.listed("tokens"),
            "image_paths": listed or pictures or None,
            "run_indices": row.listed("runindices"),
        }

    def _bonus(self, row: "_Row", qid: str) -> Fields:
        if row.get(*_TEXT) and row.get("answer", *_LINE):
            raise PacketError("this row holds a tossup and a bonus; give each a row of its own")
        leadin, tagged = self._media(row.get("leadin", "question"), qid)
        listed = row.listed("partimages") or []
        pictures, parts = list(listed) if isinstance(listed, list) else [], []
        for part, index in zip(_parts(row, qid), _first_pictures(row), strict=False):
            text, own = self._media(part.get("question", "text", "part"), qid)
            if (index := part.get("imageidx") if index is None else index) is None and own:
                index = len(pictures)
                pictures.append(own[0])
            fields = {"number": part.get("number"), "question": _spoken(_MEDIA.sub("", text))}
            parts.append(fields | _answer(part) | {"image_idx": index})
        shown = row.listed("leadinimage", "leadinimages") or tagged or None
        return {
            "leadin": _spoken(_MEDIA.sub("", leadin)),
            "leadin_image": shown[0] if isinstance(shown, list) else shown,
            "parts": parts,
            "part_images": pictures or None,
        }

    def _own_pictures(self, given: Fields) -> Fields:
        """The match software's JSON is Podium's own, but for where its pictures lie."""
        if given.get("image_paths") or not self._images:
            return {}
        pictures = self._media(given.get("question"), given["qid"])[1]
        return {"image_paths": pictures} if pictures else {}

    def _media(self, cell: object, qid: str) -> tuple[str, list[str | None]]:
        """The text with plain tags for its pictures and pauses, and the pictures' paths."""
        pictures: list[str | None] = []

        def tag(found: re.Match[str]) -> str:
            attributes = {k.lower(): "".join(v) for k, *v in _ATTRIBUTE.findall(found[1])}
            kind = attributes.get("type", "").lower()
            if kind in ("img", "image"):
                pictures.append(self._picture(attributes.get("hash", "").strip()))
                return ' <multimodal type="img"> '
            if kind == "audio":
                self.warnings[_NO_SOUND][qid] = None
            return ' <multimodal type="delay"> '

        return _MEDIA.sub(tag, _text(cell, "the question")), pictures

    def _picture(self, key: str) -> str | None:
        """The match software keeps a picture as `img/HASH.*`."""
        if len(names := self._images.get(key) or [f"{Path(key).name}.png"]) > 1:
            raise PacketError(f"the picture {quote(key)} could be any of {some(names)} in img/")
        return f"img/{names[0]}" if key else None

    @cached_property
    def _images(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for file in files_in(self.folder / "img") if (self.folder / "img").is_dir() else ():
            names[file.stem].append(file.name)
        return names


class _Row:
    """A row's cells, whatever the case and spacing of their names."""

    def __init__(self, fields: Fields) -> None:
        self.cells = {_plain_key(key): cell for key, cell in fields.items()}
        # qbreader has each field again without its markup, and some exports keep only that.
        for key in [key for key in self.cells if key.endswith("sanitized")]:
            self.cells.setdefault(key.removesuffix("sanitized"), self.cells[key])

    def get(self, *names: str) -> Any:
        """The first of these cells that is filled. Data frames fill an empty one with NaN."""
        cells = (self.cells.get(name) for name in names)
        return next((cell for cell in cells if cell not in (None, "") and cell == cell), None)

    def listed(self, *names: str) -> Any:
        """As `get`, for a list or an object, which a table may hold as text or by columns."""
        cell = _parsed(self.get(*names))
        if isinstance(cell, dict) and cell and all(isinstance(v, list) for v in cell.values()):
            return [dict(zip(cell, row, strict=True)) for row in zip_longest(*cell.values())]
        return cell


@lru_cache(maxsize=1_000)
def _plain_key(key: object) -> str:
    return re.sub(r"[\s_-]", "", str(key)).casefold()


def _parts(row: _Row, qid: str) -> list[_Row]:
    """A bonus's parts, from a list of objects, from parallel lists, or from numbered columns."""
    parts = row.listed("parts", "texts")
    if parts is None:
        numbered: defaultdict[int, Fields] = defaultdict(dict)
        for key, cell in row.cells.items():
            if column := _NUMBERED.fullmatch(key):
                numbered[int(column[2])][column[1]] = cell
        filled = [n for n in sorted(numbered) if _Row(numbered[n]).get(*numbered[n]) is not None]
        return [_Row(numbered[n] | {"number": n}) for n in filled]
    if not isinstance(parts, list):
        raise PacketError(f"the `parts` of bonus {qid} are not a list")
    if all(isinstance(part, dict) for part in parts):
        return list(map(_Row, parts))
    answers = row.listed("formattedanswers") or row.listed("answers") or []
    if not isinstance(answers, list) or len(answers) != len(parts):
        count = len(answers) if isinstance(answers, list) else "no list of"
        raise PacketError(f"bonus {qid} has {len(parts)} parts and {count} answers")
    return [_Row({"part": p, "answer": a}) for p, a in zip(parts, answers, strict=True)]


def _first_pictures(row: _Row) -> Iterator[object]:
    """Where `part_image_splits` shares out the pictures, only a part's first is a clue."""
    splits = row.listed("partimagesplits")
    if isinstance(splits, list):
        yield from (start if start != end else None for start, end in pairwise(splits))
    yield from repeat(None)


def _pictures(row: _Row) -> Any:
    """Pictures that a data set holds itself come before paths on its author's machine."""
    held = row.listed("images") or ([one] if isinstance(one := row.get("image"), dict) else None)
    whole = isinstance(held, list) and any(isinstance(p, dict) and p.get("bytes") for p in held)
    return held if whole else row.listed("imagepaths") or held


def _answer(row: _Row) -> Fields:
    """The answer line, and the other forms to accept. Nothing, if the row has no such cell."""
    if row.cells.keys().isdisjoint((*_LINE, *_ANSWERS, "page")):
        return {}
    lines, others = _texts(row.get(*_LINE)), []
    for name in _ANSWERS:
        cell = row.get(name)
        if isinstance(cell, str) and (name != "answer" or _QUOTED_LIST.fullmatch(cell)):
            cell = _parsed(cell)
        if name == "answer" and not isinstance(cell, list):
            lines += _texts(cell)
        else:
            others += _texts(cell)
    others += _texts(row.get("page"))
    line = re.sub(r"<(/?)req>", r"<\1b><\1u>", next(iter(lines + others), ""))
    return {"answer": line, "clean_answers": [form for form in others if form != line] or None}


def _origin(row: _Row) -> Fields:
    """What a row says about itself. qbreader names its set, and has numbers as MongoDB does."""
    source = _Row(found if isinstance(found := row.listed("set"), dict) else {"name": found})
    noted = _parsed(row.get("metadata"))
    return {
        "category": _label(row.get("category", "subcategory")) or _tagged_category(noted),
        "metadata": noted if isinstance(noted, dict) else None,
        "tournament": _label(row.get("tournament", "setname") or source.get("name")),
        "year": _label(_unwrapped(row.get("year", "setyear") or source.get("year"))),
        "level": _label(row.get("level")),
    }


def _tagged_category(tag: object) -> str | None:
    """MODAQ keeps a packet's `<Author, Category - Subcategory>`, where either may come first."""
    if not isinstance(tag, str):
        return None
    pieces = re.split("[,<>]", unescape(tag).strip("<> ").partition(">")[0])
    piece = next(filter(_SUBJECT.search, reversed(pieces)), pieces[-1])
    return re.split(r" [-–—] |:", piece)[0].strip()


def _label(cell: object) -> str | None:
    cell = cell.get("name") if isinstance(cell, dict) else cell
    return _text(cell, "a label") if isinstance(cell, str | int | float) else None


def _unwrapped(cell: object) -> object:
    """MongoDB wraps a value in an object that names its type, as in `{"$oid": "…"}`."""
    return next(iter(cell.values()), None) if isinstance(cell, dict) else cell


def _texts(cell: object) -> list[str]:
    cells = cell if isinstance(cell, list) else [cell]
    return [text for each in cells if (text := _text(each, "the answer"))]


def _text(cell: object, what: str) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").strip()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # A spreadsheet keeps 1984 as 1984.0, and shows 15 digits.
    if isinstance(cell, int | Decimal):
        return str(cell)
    # A spreadsheet adds this year to `July 4` or `1/2`, and the first day to `May 1968`.
    if isinstance(cell, date) and cell.year < 2000 and cell.day > 1:
        return f"{cell:%B} {cell.day}, {cell.year}"
    if isinstance(cell, date | time | timedelta):
        raise PacketError(
            f"{what} is the date or time {quote(str(cell))}, which may not be what was typed; "
            "format the cell as text, and type it again"
        )
    raise PacketError(f"{what} should be text, not {quote(cell)}")


def _parsed(cell: object) -> Any:
    """A list or an object that was written as text, by JSON, by Python or by NumPy."""
    if not isinstance(cell, str) or not cell.startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        # NumPy writes no commas, and Python would join such strings into one.
        if _QUOTED_LIST.fullmatch(cell):
            return list(map(ast.literal_eval, _QUOTED.findall(cell)))
        return ast.literal_eval(cell)
    return cell


def _spoken(text: str) -> str:
    """The text less its HTML, power marks and bracketed pronunciation guides."""
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    text = _GUIDE.sub("", _ENTITY.sub(lambda entity: unescape(entity[0]), text))
    # `(+)` marks a superpower only before the power mark. Elsewhere it is a plus sign.
    *before, after = _POWER.split(text)
    return " ".join("".join([*(_SUPERPOWER.sub("", piece, 1) for piece in before), after]).split())

"""From an answer line as an editor typed it to the alternatives that it rules on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product

from podium.quizbowl.answers import directives, phrases, unmarked
from podium.quizbowl.answers.alignment import with_sounds
from podium.quizbowl.answers.directives import Clause
from podium.quizbowl.answers.english import GLUE
from podium.quizbowl.answers.line import Alternative, AnswerLine, Timing
from podium.quizbowl.answers.markup import Styled, read_markup, unstyled
from podium.quizbowl.answers.ruling import Verdict
from podium.quizbowl.answers.words import Word, Words, content, read_words, root

MAX_LINE_CHARACTERS = 5_000
MAX_ALTERNATIVES = 200
MAX_PARTS = 10
MAX_SWAPS = 20

_LONGEST_ASIDE = 4  # Words. A longer remark in brackets is an editor's note.
_AND = re.compile(r"\bAND\b")
_WORD_FORMS = re.compile(r"word[ -]?forms?|other forms", re.I)
_PARTIAL = re.compile(r"\bpartial\b|\beither\b", re.I)
_EITHER = re.compile(
    r"(?:either|any)(?: one| of the)?(?: underline| bold| name| part| portion| half| word| answer$"
    r"| or both| alone|[. ]*$)",
    re.I,
)
_OPEN_ENDED = re.compile(
    r"equivalent|synonym|descripti|answers?\b|anything|similar|specific|variant|etc\b", re.I
)


@dataclass
class _Part:
    """One of the answers that `AND` joins. Most lines have only one."""

    answer: Styled = field(default_factory=lambda: unstyled(""))
    clauses: list[Clause] = field(default_factory=list)
    asides: list[Styled] = field(default_factory=list)
    resumed_at: int = 0
    """Where the answer last went on after a directive."""


def parse_answer_line(line: str, alternatives: Sequence[str] = ()) -> AnswerLine:
    """Read an answer line. `alternatives` add answers, but overrule nothing that the line says."""
    styled = read_markup(line[:MAX_LINE_CHARACTERS])
    parts = _parts(styled)
    found = _alternatives(parts, infer=not styled.marked)
    strict = styled.marked or len(parts) > 1
    found = list(dict.fromkeys(found))[:MAX_ALTERNATIVES]
    others = [other for other in dict.fromkeys(alternatives) if other not in (line, styled.text)]
    found += [
        addition
        for addition in islice(_additions(others), MAX_ALTERNATIVES - len(found))
        if not any(_covers(known, addition, strict=strict) for known in found)
    ]

    def said(verdict: Verdict) -> str:
        every = (clause for part in parts for clause in part.clauses)
        return ";".join(c.answers.text for c in every if c.verdict is verdict)

    accepted = [a.words for a in found if a.verdict is Verdict.ACCEPT and a.timing is None]
    asides = (read_words(aside.text) for part in parts for aside in part.asides)
    accepted += [words for words in asides if len(words) <= _LONGEST_ASIDE]
    primary = " AND ".join(part.answer.text for part in parts).strip() or next(
        (a.text for a in found), ""
    )
    return AnswerLine(
        text=" ".join(styled.text.split()) or primary,
        primary=" ".join(primary.split()),
        alternatives=tuple(map(with_sounds, found)),
        vocabulary=frozenset(word.number or word.text for words in accepted for word in words),
        word_forms=bool(_WORD_FORMS.search(said(Verdict.ACCEPT))),
        prompt_on_partial=bool(_PARTIAL.search(said(Verdict.PROMPT))),
        open_ended=bool(_OPEN_ENDED.search(said(Verdict.ACCEPT))),
    )


def alternatives_as_written(line: str) -> list[Alternative]:
    """What a line itself says, without any reading that needs the learned tables."""
    styled = read_markup(line[:MAX_LINE_CHARACTERS])
    found = _alternatives(_parts(styled), infer=False)[:MAX_ALTERNATIVES]
    return [alternative._replace(inferred=not styled.marked) for alternative in found]


def _parts(line: Styled) -> list[_Part]:
    parts = [_Part()]
    pieces = [piece for piece in directives.segments(line) if piece.text.text.strip(" .,;")]
    for at, (text, bracket) in enumerate(pieces):
        part = parts[-1]
        if not bracket:
            _add_running_text(parts, text)
        elif directives.is_directive(text) or (bracket == "[" and text.marked and not part.clauses):
            part.clauses += directives.clauses(text)
        elif part.clauses or phrases.is_pronunciation_guide(text):
            continue
        elif not part.answer.text or (at + 1 < len(pieces) and not pieces[at + 1].bracket):
            part.answer += unstyled(" (") + text + unstyled(") ")
        else:
            part.asides.append(text)
    for part in parts:
        part.answer = part.answer.strip()
    return [part for part in parts if part.answer.text or part.clauses][:MAX_PARTS]


def _add_running_text(parts: list[_Part], text: Styled) -> None:
    if parts[-1].clauses and not _AND.match(text.text.lstrip()):
        # After the directives comes more of them, or the editor's notes.
        if directives.is_directive(text):
            parts[-1].clauses += directives.clauses(text)
        elif text.marked and not parts[-1].answer.marked:
            parts[-1].answer += text
        elif text.text.split()[0] in GLUE and (text.marked or _goes_on(parts[-1], text)):
            _resume(parts[-1], text)
        return
    answer, rest = directives.split_off_directives(text)
    start = 0
    # In a line typed in capitals, `AND` is only a word.
    for joint in () if answer.text.isupper() and len(answer.text) > 12 else answer.find(_AND):
        if joint.start() == 0 and not (parts[-1].answer.text or parts[-1].clauses):
            continue  # `AND gate`.
        parts[-1].answer += answer[start : joint.start()]
        parts.append(_Part())
        start = joint.end()
    parts[-1].answer += answer[start:]
    if rest.text:
        parts[-1].clauses += directives.clauses(rest)


def _goes_on(part: _Part, text: Styled) -> bool:
    return not part.answer.marked and len(text.text.split()) <= _LONGEST_ASIDE


def _resume(part: _Part, text: Styled) -> None:
    """In `death (or execution) of Socrates`, the directive is about the words before it."""
    for at, clause in enumerate(part.clauses):
        if clause.replaces is None and clause.verdict is not Verdict.REJECT:
            part.clauses[at] = clause._replace(replaces=part.answer[part.resumed_at :])
    part.resumed_at = len(part.answer.text)
    part.answer = part.answer.strip() + unstyled(" ") + text.strip()


def _alternatives(parts: list[_Part], *, infer: bool) -> list[Alternative]:
    clauses = [clause for part in parts for clause in part.clauses]
    mains = [list(_main_answers(part, infer=infer)) for part in parts]
    if any(c.verdict is Verdict.ACCEPT and _EITHER.match(c.answers.text) for c in clauses):
        each = [answer for main in mains for answer in main] if len(mains) > 1 else []
        written = (answer for part in parts for answer in phrases.main_answers(part.answer))
        each += [a._replace(main=True) for answer in written for a in phrases.each_part(answer)]
        mains = [[*_joined(mains), *each]]

    found: list[Alternative] = []
    swaps: list[Clause] = []
    main_words = [word for main in mains for answer in main[:1] for word in answer.words]
    for at, part in enumerate(parts):
        for clause in part.clauses:
            if clause.may_replace is not None and not _mentions(clause, main_words):
                clause = clause._replace(answers=clause.may_replace, replaces=None)
            if clause.replaces is not None:
                swaps.append(clause)
                continue
            for listed in _listed(clause, infer=infer):
                owner = _owner(listed, at, parts, mains)
                (found if owner is None else mains[owner]).append(listed)
    found = [*_joined(mains), *found]
    for clause in swaps[:MAX_SWAPS]:
        found += islice(_swapped(clause, found), max(0, MAX_ALTERNATIVES - len(found)))
    return [alternative for alternative in found if alternative.required]


def _main_answers(part: _Part, *, infer: bool) -> Iterator[Alternative]:
    aliases = [
        aside
        for aside in part.asides
        if aside.marked or (infer and unmarked.is_second_name(aside.text, part.answer.text))
    ]
    for answer in (*phrases.main_answers(part.answer), *aliases):
        for reading in _readings(answer, infer=infer):
            yield reading._replace(main=True, aside=answer in aliases and not answer.marked)


def _readings(phrase: Styled, *, infer: bool) -> Iterator[Alternative]:
    reading = phrases.read_phrase(phrase)
    if reading.words:
        yield from unmarked.readings(reading) if infer else [reading]


def _listed(clause: Clause, *, infer: bool) -> Iterator[Alternative]:
    for phrase in phrases.listed_answers(clause.answers):
        for reading in _readings(phrase, infer=infer and clause.verdict is Verdict.ACCEPT):
            if clause.verdict is Verdict.REJECT:
                reading = phrases.in_full(reading)
            timing = None
            if clause.until is not None:
                markers = tuple(content(read_words(marker)) for marker in clause.until)
                timing = Timing(markers or (content(reading.required),), clause.after)
            yield reading._replace(verdict=clause.verdict, timing=timing)
            if clause.then_prompt:
                yield reading._replace(verdict=Verdict.PROMPT)


def _owner(
    listed: Alternative, at: int, parts: list[_Part], mains: list[list[Alternative]]
) -> int | None:
    """Which of several required answers this one stands for; None if it stands for them all."""
    if len(mains) < 2 or listed.verdict is not Verdict.ACCEPT or _AND.search(listed.text):
        return None
    if any(part.clauses for part in parts[:-1]):
        return at
    text = " ".join(word.text for word in listed.words)
    echoed = [
        index
        for index, main in enumerate(mains)
        if any(word.text[:4] in text for answer in main[:1] for word in answer.required)
    ]
    return echoed[0] if len(echoed) == 1 else None


def _joined(mains: list[list[Alternative]]) -> Iterator[Alternative]:
    if len(mains) == 1:
        yield from mains[0]
        return
    for answers in islice(product(*mains), MAX_ALTERNATIVES // 2) if mains else ():
        words = [word for answer in answers for word in (Word("and", glue=True), *answer.words)]
        timing = next((answer.timing for answer in answers if answer.timing), None)
        text = " and ".join(answer.text for answer in answers)
        yield Alternative(text, tuple(words[1 : phrases.MAX_WORDS * 2]), timing=timing, main=True)


def _targets(clause: Clause) -> list[Words]:
    listed = phrases.listed_answers(clause.replaces) if clause.replaces else ()
    return [words for phrase in listed if (words := content(read_words(phrase.text)))]


def _mentions(clause: Clause, words: Sequence[Word]) -> bool:
    """Whether the Y of `X for Y` is part of the main answer, and X is not."""
    listed = {word.text for word in read_words(clause.answers.text)}
    repeats_it = any(word.text == "for" for word in words) and words[0].text in listed
    return not repeats_it and any(_find(target, words) for target in _targets(clause))


def _find(target: Words, words: Sequence[Word]) -> slice | None:
    places = [at for at, word in enumerate(words) if not word.glue]
    wanted = [root(word) for word in target]
    texts = [root(words[at]) for at in places]
    for start in range(len(places) - len(wanted) + 1):
        if texts[start : start + len(wanted)] == wanted:
            return slice(places[start], places[start + len(wanted) - 1] + 1)
    return None


def _swapped(clause: Clause, found: Iterable[Alternative]) -> Iterator[Alternative]:
    accepted = [answer for answer in found if answer.verdict is Verdict.ACCEPT]
    stand_ins = list(_listed(clause, infer=False))
    for target, answer in product(_targets(clause)[:4], accepted):
        if span := _find(target, answer.words):
            for stand_in in stand_ins:
                words = (*answer.words[: span.start], *stand_in.words, *answer.words[span.stop :])
                yield Alternative(
                    f"{answer.text}, with {stand_in.text}",
                    words[: phrases.MAX_WORDS * 2],
                    stand_in.verdict,
                    stand_in.timing or answer.timing,
                )


def _additions(others: Sequence[str]) -> Iterator[Alternative]:
    room = MAX_LINE_CHARACTERS
    for other in others:
        for addition in _alternatives(_parts(read_markup(other[:room])), infer=False):
            if addition.verdict is Verdict.ACCEPT:
                yield addition._replace(main=False)
        room -= len(other) + 1
        if room <= 0:
            return


def _covers(known: Alternative, addition: Alternative, *, strict: bool) -> bool:
    """Whether the line has ruled on `addition` already.

    A `strict` line has said which words are required, so a part of its answer adds nothing.
    """
    added = set(map(root, content(addition.words)))
    if not added <= {*map(root, known.words), *(word.stem for word in known.words)}:
        return False
    whole = all(root(word) in added or word.stem in added for word in known.required)
    return whole or (strict and known.verdict is Verdict.ACCEPT)

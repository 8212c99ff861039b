"""A case's question as HTML: its words, its pictures, and a mark wherever the guess came."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape

from django.urls import reverse
from django.utils.safestring import mark_safe

from podium.quizbowl.adjudications import TOSSUP
from podium.quizbowl.questions import Token
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.models import Guess
from podium.server.quizbowl.key import read_key


def tokens_of(phase: Phase, guess: Guess) -> tuple[Token, ...]:
    """All that a system was shown. Of a bonus, that is the lead-in and the one part."""
    questions = read_key(phase.edition.key)
    if guess.part == TOSSUP:
        tossup = questions.tossups.get(guess.qid)
        return tossup.tokens if tossup else ()
    bonus = questions.bonuses.get(guess.qid)
    for part in bonus.parts if bonus else ():
        if bonus and part.number == guess.part:
            shown = (
                Token("text", bonus.leadin),
                Token("image", picture=bonus.leadin_picture),
                Token("text", part.text),
                Token("image", picture=part.picture),
            )
            return tuple(token for token in shown if token.text or token.picture)
    return ()


def question_html(phase: Phase, guess: Guess, commits: Mapping[tuple[int, str], int]) -> str:
    """`commits` counts the systems by position and verdict."""
    marks = defaultdict(list)
    for (position, verdict), systems in sorted(commits.items()):
        label = f"◀ token {position}" + (f", {systems} systems" if systems > 1 else "")
        marks[position].append(f'<mark class="verdict {verdict}">{label}</mark>')

    def pieces() -> Iterator[str]:
        for position, token in enumerate(tokens_of(phase, guess), 1):
            if token.kind == "text":
                yield escape(token.text)
            elif token.kind == "delay":
                yield "<small>(pause)</small>"
            elif token.picture and token.picture.is_file():
                route = reverse("case-picture", args=phase.slugs)
                address = f"{route}?case={guess.case}&amp;position={position}"
                picture = f'<img src="{address}" alt="A picture clue" loading="lazy">'
                yield f'<a href="{address}">{picture}</a>'
            else:
                yield "<small>(a picture that is missing)</small>"
            yield from marks.get(position, ())

    return mark_safe(" ".join(pieces()))

"""Numbers, notes and lists in everyday words."""

from collections.abc import Iterable, Mapping, Sequence

from podium.listeners.analysis.frames import Span
from podium.listeners.evidence import Category, Evidence, Value, likeliest

NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen", "twenty"),
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
PITCH_CLASSES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


def say(statement: str, span: Span, confidence: float) -> Evidence:
    start, end = round(span.start, 2), round(span.end, 2)
    return Evidence(_sentence(statement), start, end, round(float(confidence), 2))


def measured(value: Value, span: Span, confidence: float | None = None) -> Evidence:
    sure = confidence and round(float(confidence), 2)
    return Evidence.of(value, round(span.start, 2), round(span.end, 2), sure)


def one_of(lead: str, labels: Sequence[str], place: int, span: Span, confidence: float) -> Evidence:
    """The label at `place`. The doubt is shared among all the labels, so that one stays ahead."""
    chances = dict.fromkeys(labels, (1 - float(confidence)) / len(labels))
    chances[labels[place]] += max(float(confidence), 0.01)
    return measured(Category(lead, chances), span, confidence)


def likeliest_of(chances: Mapping[str, float], span: Span) -> Evidence:
    """The likeliest statement, with the others as its rivals."""
    sentences = {_sentence(statement): chance for statement, chance in chances.items()}
    return likeliest(sentences, round(span.start, 2), round(span.end, 2))


def _sentence(statement: str) -> str:
    return f"{statement[0].upper()}{statement[1:]}."


def counted(count: int, noun: str) -> str:
    """Both "three" and "3", since a question may use either."""
    number = f"{NUMBERS[count]} ({count})" if count < len(NUMBERS) else str(count)
    return f"{number} {noun}{'' if count == 1 else 's'}"


def note_name(pitch: float) -> str:
    octave, pitch_class = divmod(round(pitch), 12)
    return f"{PITCH_CLASSES[pitch_class]}{octave - 1}"


def listed(words: Iterable[str], joint: str = ", ", most: int = 12) -> str:
    every = list(words)
    return joint.join(every[:most]) + (" and more" if len(every) > most else "")


def with_labels(parts: Sequence[Span]) -> list[tuple[Span, str]]:
    """Each part, with the words that end a sentence about it."""
    if len(parts) == 1:
        return [(parts[0], "")]
    return [(part, f" in the {ORDINALS[place]} section") for place, part in enumerate(parts)]

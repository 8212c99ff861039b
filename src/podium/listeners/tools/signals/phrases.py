"""Findings about a span, and notes and sections in everyday words."""

from collections.abc import Sequence
from dataclasses import replace

from podium.listeners.analysis.frames import Span
from podium.listeners.evidence import Category, Evidence, Value

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
PITCH_CLASSES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


def say(statement: str, span: Span, confidence: float) -> Evidence:
    """A remark that has no value to weigh."""
    return replace(measured(Category("", {statement: 1}), span, confidence), value=None)


def measured(value: Value, span: Span, confidence: float | None = None) -> Evidence:
    sure = confidence and round(float(confidence), 2)
    return Evidence.of(value, round(span.start, 2), round(span.end, 2), sure)


def one_of(lead: str, labels: Sequence[str], place: int, span: Span, confidence: float) -> Evidence:
    """The label at `place`. The doubt is shared among all the labels, so that one stays ahead."""
    chances = dict.fromkeys(labels, (1 - float(confidence)) / len(labels))
    chances[labels[place]] += max(float(confidence), 0.01)
    return measured(Category(lead, chances), span, confidence)


def note_name(pitch: float) -> str:
    octave, pitch_class = divmod(round(pitch), 12)
    return f"{PITCH_CLASSES[pitch_class]}{octave - 1}"


def with_labels(parts: Sequence[Span]) -> list[tuple[Span, str]]:
    """Each part, with the words that end a sentence about it."""
    if len(parts) == 1:
        return [(parts[0], "")]
    return [(part, f" in the {ORDINALS[place]} section") for place, part in enumerate(parts)]

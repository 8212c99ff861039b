"""The audio agent on real recordings: its speed, its accuracy, and the choice of its reasoner.

    python benchmarks/listening.py            # speed and memory, in about three minutes
    python benchmarks/listening.py accuracy   # dev.jsonl: as it is, shuffled, and in silence
    python benchmarks/listening.py reasoners  # four readers on train.jsonl, told the right class

It needs `shared/data/listening`. With OMP_NUM_THREADS=1, processor seconds are what one core takes.
"""

import json
import random
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

import numpy as np
from measure import DATA, check

from podium.listeners.agent import AgentSettings, open_agent
from podium.listeners.agent.agent import Agent
from podium.listeners.agent.embeddings import similarity
from podium.listeners.agent.factory import open_reasoner
from podium.listeners.agent.local import LocalReasoner
from podium.listeners.agent.readers import open_reader
from podium.listeners.agent.reasoner import Question, ToolCall
from podium.listeners.agent.toolbox import toolbox
from podium.listeners.clips import Clip, load_clip
from podium.listeners.evidence import Contestant, likeliest
from podium.listeners.tools.whisper import Whisper

Row = dict[str, Any]

LISTENING = DATA / "listening"
SAKURA = ("Animal", "Emotion", "Gender", "Language")
READERS = (
    "google/flan-t5-base",
    "facebook/bart-large-mnli",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "google/flan-t5-large",
)
A_TRACK = 15
OPEN_QUESTION = "Where does this take place?", ["On the telephone", "In a meeting", "At a concert"]


def rows(name: str) -> list[Row]:
    return list(map(json.loads, (LISTENING / name).read_text(encoding="utf-8").splitlines()))


def timed(work: Callable[..., object], *arguments: object) -> np.ndarray:
    """Processor seconds, and seconds by the clock."""
    start = np.array([time.process_time(), time.perf_counter()])
    work(*arguments)
    return np.array([time.process_time(), time.perf_counter()]) - start


def speed() -> bool:
    settings = AgentSettings()
    tools, reasoner = toolbox(settings), open_reasoner(settings)
    whisper: Whisper = next(tool for tool in tools if tool.name == "transcript").whisper
    clips = [load_clip(LISTENING / "odd" / name) for name in ("sample.wav", "trñ00.wav")]
    for tool in tools:
        tool.listen(clips[0].cut(10, 12))
    similarity(["This loads"], ["the sentence encoder."])

    def alone(clip: Clip) -> None:
        options = {"beam_size": 1, "temperature": 0, "condition_on_previous_text": False}
        list(whisper.model.transcribe(clip.mono, **options)[0])

    def as_planned(clip: Clip) -> None:
        Agent(tools, reasoner).answer(clip, *OPEN_QUESTION)

    def with_every_tool(clip: Clip) -> None:
        calls = [ToolCall(tool.name, 1, tuple(tool.listen(clip))) for tool in tools]
        reasoner.weigh(Question(OPEN_QUESTION[0], tuple(OPEN_QUESTION[1])), calls)

    audio = sum(clip.seconds for clip in clips)
    # Each gets clips of its own, since the tools remember the one that they last heard.
    baseline, *costs = (
        sum(timed(work, Clip(clip.channels)) for clip in clips)
        for work in (alone, as_planned, with_every_tool)
    )
    met = []
    print(f"Whisper-small alone: {baseline[0] / audio:.2f} processor seconds a second")
    for label, (processor, clock) in zip(("An open question", "Every tool"), costs, strict=True):
        met.append(check(f"{label}, processor time to audio", processor, audio, "s", at_most=1.5))
        print(f"  {processor / baseline[0]:.2f} × Whisper-small; {clock / audio:.2f} by the clock")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return all([*met, check("Peak memory", peak, 6, "GB", at_most=1)])


def marks(agent: Contestant, items: Iterable[Row], change: str = "") -> dict[tuple[str, str], list]:
    found = defaultdict(list)
    for item in items:
        clip, choices = load_clip(LISTENING / item["audio_path"]), item["choices"]
        if change == "silence":
            clip = Clip(np.zeros_like(clip.channels))
        if change == "shuffled":
            choices = random.Random(item["id"]).sample(choices, len(choices))
        answer = agent.answer(clip, item["question"], choices).answer
        found[item["category"], item["sub-category"]].append(answer == item["answer"])
    return found


def over_sakura(found: dict[tuple[str, str], list], hops: str) -> float:
    return fmean(fmean(found[track, hops]) for track in SAKURA)


def within(label: str, value: float, low: float = -1, high: float = 1) -> bool:
    bound = f"at least {low}" if low > -1 else f"at most {high}"
    print(f"{label}: {value:.3f} ({bound}: {'met' if low <= value <= high else 'MISSED'})")
    return low <= value <= high


def accuracy() -> bool:
    agent, items = open_agent(), rows("dev.jsonl")
    heard = marks(agent, items)
    for (category, kind), own in sorted(heard.items()):
        print(f"  {category}, {kind}: {fmean(own):.3f} of {len(own)}")
    single, multi = over_sakura(heard, "single-hop"), over_sakura(heard, "multi-hop")

    def share(found: dict[tuple[str, str], list], category: str = "") -> float:
        return fmean(m for (own, _), some in found.items() if category in own for m in some)

    met = [
        within("Single-hop", single, 0.8),
        within("Multi-hop", multi, 0.57),
        within("Environment", share(heard, "Environment"), 0.75),
        within("Music", share(heard, "Music"), 0.6),
    ]
    moved = abs(share(marks(agent, items, "shuffled")) - share(heard))
    met.append(within("Moved by shuffling", moved, high=0.03))
    sakura = [item for item in items if item["category"] in SAKURA]
    silent, guessing = marks(agent, sakura, "silence"), defaultdict(list)
    for item in sakura:
        guessing[item["category"], item["sub-category"]].append(1 / len(item["choices"]))
    above = over_sakura(silent, "single-hop") - over_sakura(guessing, "single-hop")
    print(
        "In silence:", *(f"{over_sakura(silent, h):.3f} {h}" for h in ("single-hop", "multi-hop"))
    )
    met.append(within("Single-hop in silence, from chance", abs(above), high=0.1))
    met.append(within("Multi-hop lost in silence", multi - over_sakura(silent, "multi-hop"), 0.15))
    return all(met)


def reasoners() -> bool:
    """Each is told the clip's class, so that only the reasoning is measured."""
    told = {
        "Animal": "The sound is made by a {}.",
        "Emotion": "The speaker's emotion is {}.",
        "Gender": "The speaker's gender is {}.",
        "Language": "The language spoken is {}.",
    }
    every, cases = [item for item in rows("train.jsonl") if item["sub-category"] == "multi-hop"], []
    for track in SAKURA:
        own = [item for item in every if item["category"] == track]
        labels = sorted({item["label"] for item in own})
        for item in random.Random(0).sample(own, A_TRACK):
            chances = {told[track].format(name): float(name == item["label"]) for name in labels}
            question = Question(item["question"], tuple(sorted(item["choices"])))
            cases.append((question, likeliest(chances, 0, 1), item["answer"]))
    for name in READERS:
        reader, alone, joined, spent = open_reader(name), [], [], 0.0
        for question, found, answer in cases:
            start = time.process_time()
            scores = reader.scores(found.statement, question.text, question.choices)
            spent += time.process_time() - start
            alone.append(question.choices[scores.argmax()] == answer)
            reasoner = LocalReasoner(Repeating(scores))
            chances = reasoner.weigh(question, [ToolCall("told", 1, (found,))]).chances
            joined.append(max(chances, key=chances.__getitem__) == answer)
        figures = f"{fmean(alone):.2f} alone, {fmean(joined):.2f} with association"
        print(f"{name}: {figures}, {spent / len(cases):.2f} s a question", flush=True)
    return True


class Repeating:
    """A reader's scores again, without its time."""

    def __init__(self, scores: np.ndarray) -> None:
        self._scores = scores

    def scores(self, *_: object) -> np.ndarray:
        return self._scores


if __name__ == "__main__":
    parts = {"speed": speed, "accuracy": accuracy, "reasoners": reasoners}
    sys.exit(not parts[sys.argv[1] if sys.argv[1:] else "speed"]())

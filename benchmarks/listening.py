"""The audio agent on real recordings: its speed, its accuracy, and the choice of its reasoner.

    python benchmarks/listening.py                  # speed and memory, in about three minutes
    python benchmarks/listening.py accuracy [N]     # dev.jsonl, or a seeded sample of it
    python benchmarks/listening.py silence [N]      # its SAKURA questions, with silence for audio
    python benchmarks/listening.py wordings [FILE [CATEGORY ...]]
    python benchmarks/listening.py unrelated        # questions that no tool bears on
    python benchmarks/listening.py mmar             # whether it has, and picks, what MMAR needs
    python benchmarks/listening.py reasoners        # four readers on train.jsonl, told the class

`wordings` asks dev.jsonl in the words of FILE, by default `data/wordings.toml`, whose first lines
give the format. With the category `Music` it takes about five minutes.

It needs `shared/data/listening`. With OMP_NUM_THREADS=1, processor seconds are what one core takes.
"""

import csv
import json
import random
import re
import resource
import sys
import time
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from measure import DATA, check

from podium.listeners.agent import AgentSettings, open_agent
from podium.listeners.agent.agent import Agent, open_reasoner
from podium.listeners.agent.readers import open_reader
from podium.listeners.agent.toolbox import toolbox
from podium.listeners.clips import Clip, load_clip
from podium.listeners.evidence import Contestant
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
UNRELATED = {
    "How many goals were scored?": ["1", "2", "3", "4"],
    "How many goals did the home team score in this match?": ["Ten", "Fifteen", "Four", "Twenty"],
    "How old is the performer?": ["20", "40", "80", "120"],
    "How many people are in the audience?": ["About 20", "About 80", "About 140"],
    "What did the tickets cost?": ["$15", "$80", "$140"],
    "Which team won the match?": ["The home team", "The away team"],
    "In which city was this recorded?": ["Paris", "Tokyo", "Lagos"],
    "Is it raining in London today?": ["Yes", "No"],
    "What colour is the car?": ["Red", "Blue", "Green"],
    "How fast was the car going?": ["80 km/h", "120 km/h", "140 km/h"],
    "What is the score at half time?": ["1-0", "2-1", "0-0"],
    "Is the musician married?": ["Yes", "No"],
}
OWN_DATA = Path(__file__).parent / "data"
TOOL_FOR = {
    "words": ("transcript", "Gender"),
    "count": ("counts", "rhythm"),
    "harmony": ("harmony", "chord-quality"),
    **{need: (need, "Gender") for need in ("emotion", "gender", "language", "speakers")},
    **{need: (need, "contour") for need in ("melody", "tempo", "instrument", "loudness", "stereo")},
    **{need: (need, "transposition") for need in ("similarity", "comparison")},
}
"""For each need in `data/mmar_needs.csv` that a tool meets: the tool, and a kind of clip for it."""


def rows(name: str) -> list[Row]:
    return list(map(json.loads, (LISTENING / name).read_text(encoding="utf-8").splitlines()))


def timed(work: Callable[[Clip], object], clip: Clip) -> float:
    start = time.process_time()
    work(clip)
    return time.process_time() - start


def speed() -> bool:
    settings = AgentSettings()
    tools, reasoner = toolbox(settings), open_reasoner(settings)
    whisper: Whisper = next(tool for tool in tools if tool.name == "transcript").whisper
    clips = [load_clip(LISTENING / "odd" / name) for name in ("sample.wav", "trñ00.wav")]
    Agent(tools, reasoner).answer(clips[0].cut(10, 12), *OPEN_QUESTION)

    def alone(clip: Clip) -> None:
        options = {"beam_size": 1, "temperature": 0, "condition_on_previous_text": False}
        list(whisper.model.transcribe(clip.mono, **options)[0])

    def agent(clip: Clip) -> None:
        Agent(tools, reasoner).answer(clip, *OPEN_QUESTION)

    # It is an open question about speech, for which the agent runs every tool that it has.
    baseline, cost = (sum(timed(work, clip) for clip in clips) for work in (alone, agent))
    print(f"{cost / sum(clip.seconds for clip in clips):.2f} processor seconds a second")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return all(
        [
            check("Processor time to Whisper-small's", cost, baseline, "s", at_most=1),
            check("Peak memory", peak, 3, "GB", at_most=1),
        ]
    )


def marks(
    agent: Contestant, items: Iterable[Row], silent: bool = False
) -> dict[tuple[str, str], list]:
    found = defaultdict(list)
    for item in items:
        clip, choices = load_clip(LISTENING / item["audio_path"]), item["choices"]
        if silent:
            clip = Clip(np.zeros_like(clip.channels))
        answer = agent.answer(clip, item["question"], choices).answer
        found[item["category"], item["sub-category"]].append(answer == item["answer"])
    for (category, kind), own in sorted(found.items()):
        print(f"  {category}, {kind}: {fmean(own):.3f} of {len(own)}")
    return found


def share(found: dict[tuple[str, str], list], category: str) -> float:
    return fmean(mark for (own, _), some in found.items() if own == category for mark in some)


def over_sakura(found: dict[tuple[str, str], list], hops: str) -> float:
    return fmean(fmean(found[track, hops]) for track in SAKURA)


def within(label: str, value: float, low: float = -1, high: float = 1) -> bool:
    bound = f"at least {low}" if low > -1 else f"at most {high}"
    print(f"{label}: {value:.3f} ({bound}: {'met' if low <= value <= high else 'MISSED'})")
    return low <= value <= high


def sample(size: str | None) -> list[Row]:
    items = rows("dev.jsonl")
    random.Random(0).shuffle(items)
    return items[: int(size) if size else None]


def accuracy(size: str | None = None) -> bool:
    heard = marks(open_agent(), sample(size))
    met = [
        within("Single-hop", over_sakura(heard, "single-hop"), 0.87),
        within("Multi-hop", over_sakura(heard, "multi-hop"), 0.68),
        within("Environment", share(heard, "Environment"), 0.93),
        within("Music", share(heard, "Music"), 0.75),
    ]
    return all(met)


def silence(size: str | None = None) -> bool:
    sakura = [item for item in sample(size) if item["category"] in SAKURA]
    silent, guessing = marks(open_agent(), sakura, silent=True), defaultdict(list)
    for item in sakura:
        guessing[item["category"], item["sub-category"]].append(1 / len(item["choices"]))
    met = [
        within(hops, over_sakura(silent, hops), high=round(over_sakura(guessing, hops) + 0.1, 2))
        for hops in ("single-hop", "multi-hop")
    ]
    return all(met)


def unrelated() -> bool:
    """Each question is asked of a tune, a drum pattern and an animal."""
    agent, items, admitted = open_agent(), rows("dev.jsonl"), []
    for kind in ("contour", "rhythm", "Animal"):
        clip = example(items, kind)
        admitted += [agent.answer(clip, *q).thinking.endswith("guess.") for q in UNRELATED.items()]
    print(f"{sum(admitted)} of {len(admitted)} answers are called guesses")
    return True


def example(items: Iterable[Row], kind: str) -> Clip:
    item = next(i for i in items if kind in (i["category"], i["sub-category"]))
    return load_clip(LISTENING / item["audio_path"])


def reworded(items: Iterable[Row], path: Path) -> list[Row]:
    """Each item for which the file has wordings, in one of them. They take turns."""
    every, turns, found = tomllib.loads(path.read_text(encoding="utf-8"))["wording"], {}, []

    def holds(text: str, word: str) -> bool:
        return bool(re.search(rf"\b{re.escape(word)}\b", text, re.I))

    for item in items:
        kind = f"{item['category']}/{item['sub-category']}"
        own = [
            w for w in every if w["kind"] == kind and holds(item["question"], w.get("given", ""))
        ]
        if not own:
            continue
        turns[kind] = turns.get(kind, -1) + 1
        wording = own[turns[kind] % len(own)]
        names = wording.get("choices", {})
        new = {c: next((names[w] for w in names if holds(c, w)), c) for c in item["choices"]}
        asked = {"question": wording["question"], "choices": list(new.values())}
        found.append(item | asked | {"answer": new[item["answer"]]})
    return found


def wordings(path: str | Path = OWN_DATA / "wordings.toml", *categories: str) -> bool:
    items = [i for i in rows("dev.jsonl") if i["category"] in categories or not categories]
    heard = marks(open_agent(), reworded(items, Path(path)))
    shares = {category: share(heard, category) for category, _ in sorted(heard)}
    print(*(f"{category}: {own:.3f}" for category, own in shares.items()), sep="\n")
    return "Music" not in shares or within("Music", shares["Music"], 0.75)


def mmar() -> bool:
    """MMAR's audio is not to hand, so each question is asked of one of our clips that suits it."""
    agent, items, halves = open_agent(), rows("dev.jsonl"), defaultdict(list)
    lines = (DATA / "mmar" / "MMAR-meta.jsonl").read_text(encoding="utf-8").splitlines()
    asked = {row["id"]: (row["question"], row["choices"]) for row in map(json.loads, lines)}
    for row in csv.DictReader((OWN_DATA / "mmar_needs.csv").read_text("utf-8").splitlines()):
        picked = False
        if row["need"] in TOOL_FOR:
            tool, kind = TOOL_FOR[row["need"]]
            clip = example(items, kind)
            clip = Clip(np.stack([clip.mono, clip.mono / 3])) if tool == "stereo" else clip
            # The chain names the tool after each of its findings that was weighed.
            picked = f"({tool}, " in agent.answer(clip, *asked[row["id"]]).thinking
        halves[row["half"]].append((row["need"] in TOOL_FOR, picked))
    for half, own in halves.items():
        has, picks = np.mean(own, axis=0)
        print(f"{half}: it has the tool for {has:.3f}, and picks it for {picks:.3f}")
    return True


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
        for item in random.Random(0).sample(own, A_TRACK):
            cases.append((told[track].format(item["label"]), item))
    for name in READERS:
        reader, start, right = open_reader(name), time.process_time(), []
        for said, item in cases:
            choices = sorted(item["choices"])
            best = reader.scores(said, item["question"], choices).argmax()
            right.append(choices[best] == item["answer"])
        spent = (time.process_time() - start) / len(cases)
        print(f"{name}: {fmean(right):.2f}, {spent:.2f} s a question", flush=True)
    return True


if __name__ == "__main__":
    every = (speed, accuracy, silence, wordings, unrelated, mmar, reasoners)
    parts = {part.__name__: part for part in every}
    name, *arguments = sys.argv[1:] or ["speed"]
    sys.exit(not parts[name](*arguments))

"""The agent's accuracy on synthetic clips, beside that of the tools' evidence."""

import argparse
import re
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from measure import check
from synthetic import basics, music
from synthetic.cases import Sampler
from synthetic.midi import SOUNDFONT
from synthetic.sounds import clip_of, degraded
from synthetic.wordings import FRESH, PRACTICE, ask

from podium.listeners.agent import AgentSettings, open_agent
from podium.listeners.tools.signals import TOOLS

BASICS = (basics.counting, basics.order, basics.tempo, basics.direction, basics.said)
MUSIC = (
    *(music.instrument, music.contour, music.chord_quality, music.transposition),
    *(music.oddball, music.rhythm, music.syncopation, music.key, music.metre),
)
MAKERS = {maker.__name__: maker for maker in (*BASICS, *MUSIC)}
TARGET = 0.8
MOST_CPU = 0.15


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help=f"of {', '.join(MAKERS)}; default: the first five")
    parser.add_argument("--clips", type=int, default=20, help="of each kind")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--soundfont", type=Path, action="append", help="several take turns")
    parser.add_argument("--practice", action="store_true", help="use the development wordings")
    parser.add_argument("--misses", action="store_true", help="show each wrong answer's chain")
    options = parser.parse_args()
    if unknown := set(options.kinds) - set(MAKERS):
        parser.error(f"there is no kind {unknown.pop()!r}")
    return options


def trial(agent, name, number, options):
    """Whether the evidence and the answer are right, the tools' CPU time, and the clip's length."""
    fonts = options.soundfont or [SOUNDFONT]
    rng = np.random.default_rng([options.seed, zlib.crc32(name.encode()), number])
    sampler = Sampler(rng, fonts[number % len(fonts)])
    case = MAKERS[name](sampler)
    clip = clip_of(degraded(rng, case.samples))
    question, choices, answer = ask(sampler, case, PRACTICE if options.practice else FRESH)
    start = time.thread_time()
    said = [found.statement.rstrip(".") for tool in TOOLS for found in tool().listen(clip)]
    spent = time.thread_time() - start
    heard = any(re.search(case.expected, statement) for statement in said)
    reply = agent.answer(clip, question, choices)
    if options.misses and reply.answer != answer:
        print(f"\n{question} {choices}, not {reply.answer!r}\n{reply.thinking}\n", file=sys.stderr)
    return heard, reply.answer == answer, spent, clip.seconds


def main():
    options = arguments()
    agent = open_agent(AgentSettings())
    met, costs = True, np.zeros(2)
    for name in options.kinds or [maker.__name__ for maker in BASICS]:
        trials = np.array([trial(agent, name, number, options) for number in range(options.clips)])
        heard, right = trials[:, :2].mean(axis=0)
        costs += trials[:, 2:].sum(axis=0)
        verdict = ""
        if MAKERS[name] in BASICS:
            verdict = f" (at least {TARGET}: {'met' if right >= TARGET else 'MISSED'})"
            met &= right >= TARGET
        print(f"{name}: evidence {heard:.2f}, answers {right:.2f}{verdict}", flush=True)
    met &= check("signal tools' CPU time to audio", *costs, "s", at_most=MOST_CPU)
    sys.exit(not met)


if __name__ == "__main__":
    main()

"""How often the audio agent counts speakers correctly, in mixes of Common Voice recordings."""

import json

import numpy as np
from measure import DATA

from podium.listeners.analysis.diarisation import turns
from podium.listeners.clips import RATE, Clip, load_clip

LISTENING = DATA / "listening"
MIXES = 60


def mix(paths):
    """One recording after another, equally loud, with a quarter of a second between them."""
    voices = [load_clip(LISTENING / path).mono for path in paths]
    parts = [np.pad(0.05 * voice / voice.std(), (0, RATE // 4)) for voice in voices]
    return Clip(np.hstack(parts).clip(-1, 1)[None])


def main():
    rows = map(json.loads, (LISTENING / "dev.jsonl").read_text(encoding="utf-8").splitlines())
    paths = sorted({row["audio_path"] for row in rows if row["category"] in ("Gender", "Language")})
    rng = np.random.default_rng(2026)
    for count in (1, 2, 3, 4):
        clips = (mix(rng.choice(paths, count, replace=False)) for _ in range(MIXES))
        right = [len({turn.speaker for turn in turns(clip)}) == count for clip in clips]
        print(f"{count} speaking: {np.mean(right):.2f} of {MIXES} mixes", flush=True)


if __name__ == "__main__":
    main()

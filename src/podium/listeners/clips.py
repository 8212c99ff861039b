"""A recording, as the contestants hear it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

RATE = 16_000

Samples = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Clip:
    """Sound at `RATE` samples a second, in one channel or two. It does not know its file's name."""

    channels: Samples

    @cached_property
    def mono(self) -> Samples:
        mixed: Samples = self.channels.mean(axis=0)
        return mixed

    @property
    def seconds(self) -> float:
        return float(self.channels.shape[1] / RATE)

    def cut(self, start: float, end: float) -> "Clip":
        return Clip(self.channels[:, round(start * RATE) : round(end * RATE)])


def load_clip(path: str | Path) -> Clip:
    with av.open(str(path)) as container:
        layout = "mono" if container.streams.audio[0].channels == 1 else "stereo"
        resampler = av.AudioResampler("fltp", layout, RATE)
        frames = [*container.decode(audio=0), None]
        blocks = [out.to_ndarray() for frame in frames for out in resampler.resample(frame)]
    return Clip(np.concatenate(blocks, axis=1).astype(np.float32))

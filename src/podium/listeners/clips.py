"""A recording, as the contestants hear it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from podium.files import InputError, Problem

if TYPE_CHECKING:
    from av import AudioFrame, AudioResampler
    from av.container import InputContainer

RATE = 16_000
MAX_SECONDS = 600

Samples = NDArray[np.float32]

# FFmpeg also reads playlists, which name other files and addresses. These formats hold only sound.
_ONLY_SOUND = {
    "format_whitelist": "wav,w64,aiff,caf,flac,mp3,ogg,aac,mov,matroska",
    "protocol_whitelist": "none",
}
_BLOCK = 1 << 15
_LOUDEST = 2.0**31
_OUT_OF_PHASE = 4
"""How much more power the channels' difference has than their sum, when one is wired backwards."""


@dataclass(frozen=True, eq=False)
class Clip:
    """Sound at `RATE` samples a second, in one channel or two. It does not know its file's name."""

    channels: Samples

    @cached_property
    def mono(self) -> Samples:
        """The channels' mean, with one turned over if the two would cancel."""
        mixed: Samples = self.channels.mean(axis=0)
        apart: Samples = (self.channels[0] - self.channels[-1]) / 2
        return apart if np.square(apart).sum() > _OUT_OF_PHASE * np.square(mixed).sum() else mixed

    @property
    def seconds(self) -> float:
        return float(self.channels.shape[1] / RATE)

    def cut(self, start: float, end: float) -> "Clip":
        first, last = (max(0, round(moment * RATE)) for moment in (start, end))
        return Clip(self.channels[:, first:last])


def load_clip(path: str | Path, warn: Callable[[Problem], object] = lambda _: None) -> Clip:
    """A local file's sound, finite and within ±1, or an InputError that says why there is none.

    Of a file that is damaged or cut off, what can be decoded is returned, and `warn` is told.
    """
    import av

    path = Path(path)
    faults: list[object] = []
    try:
        if path.exists() and not path.is_file():
            raise InputError(Problem("is not a file", path))
        if not path.stat().st_size:
            raise InputError(Problem("is empty", path))
        with (
            # FFmpeg would take a name such as `concat:a|b` for a protocol, so it gets only bytes.
            path.open("rb") as file,
            av.open(file, "r", container_options=_ONLY_SOUND, metadata_errors="ignore") as source,
        ):
            blocks = list(_resampled(_within_limit(_decoded(source, faults), path)))
            promised = (source.duration or 0) / av.time_base
    except InputError:
        raise
    except av.FFmpegError:
        cause = "is damaged, or is not audio such as WAV, FLAC, MP3, Ogg or M4A"
        raise InputError(Problem(cause, path)) from None
    except (OSError, ValueError) as error:
        cause = f"cannot be read: {getattr(error, 'strerror', None) or error}"
        raise InputError(Problem(cause, path)) from None
    if not blocks:
        raise InputError(Problem("holds no sound that can be decoded", path))

    width = max(map(len, blocks))
    sound = np.hstack([np.broadcast_to(block, (width, block.shape[1])) for block in blocks])
    clip = Clip(sound / max(1, np.abs(sound).max()))
    if faults or clip.seconds < 0.9 * promised - 0.5:
        warn(Problem(f"seems damaged or cut off; {clip.seconds:.1f} s of it can be heard", path))
    return clip


def _decoded(source: "InputContainer", faults: list[object]) -> Iterator["AudioFrame"]:
    import av

    if not source.streams.audio:
        return
    try:
        for packet in source.demux(source.streams.audio[0]):
            if packet.is_corrupt:
                faults.append(packet)
            try:
                yield from packet.decode()
            except av.FFmpegError as error:
                faults.append(error)
    except av.FFmpegError as error:
        faults.append(error)


def _within_limit(frames: Iterable["AudioFrame"], path: Path) -> Iterator["AudioFrame"]:
    """Counted as it is decoded, since the length in a header may be a guess or a lie."""
    seconds = 0.0
    for frame in frames:
        seconds += frame.samples / frame.sample_rate
        if seconds > MAX_SECONDS + 1:
            raise InputError(Problem(f"is over the limit of {MAX_SECONDS // 60} minutes", path))
        yield frame


def _resampled(frames: Iterable["AudioFrame"]) -> Iterator[Samples]:
    """Files that were joined end to end may change their rate or channels on the way."""
    import av

    for _, alike in groupby(frames, lambda f: (f.sample_rate, f.layout.name, f.format.name)):
        floats = _through(av.AudioResampler("flt", frame_size=_BLOCK), alike)
        for frame in _through(av.AudioResampler("fltp", rate=RATE), map(_folded, floats)):
            yield np.asarray(frame.to_ndarray(), np.float32)


def _through(resampler: "AudioResampler", frames: Iterable["AudioFrame"]) -> Iterator["AudioFrame"]:
    for frame in chain(frames, [None]):
        yield from resampler.resample(frame)


def _folded(frame: "AudioFrame") -> "AudioFrame":
    """One channel or two, with silence for each sample that is no number.

    FFmpeg's own mix drops the channels that it has no place for, and its filter spreads a NaN.
    """
    import av

    samples = frame.to_ndarray().reshape(frame.samples, -1)
    samples = np.where(np.abs(samples) <= _LOUDEST, samples, 0)
    if samples.shape[1] > 2:
        names = [channel.name for channel in frame.layout.channels]
        shares = np.array([_sides(name) for name in names], np.float32)
        samples = samples @ (shares / shares.sum(axis=0).max())
    layout = "mono" if samples.shape[1] == 1 else "stereo"
    folded = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", layout)
    folded.sample_rate = frame.sample_rate
    return folded


def _sides(channel: str) -> tuple[float, float]:
    """How much of a channel, such as `FL` or `FC`, goes to the left and how much to the right."""
    return {"L": (1, 0), "R": (0, 1)}.get(channel.removesuffix("C")[-1:], (0.7, 0.7))

"""The beat of a passage, and where its hits fall against it."""

from dataclasses import dataclass

import librosa
import numpy as np
from scipy import ndimage

from podium.listeners.analysis.frames import FPS, HOP, Floats, Span
from podium.listeners.analysis.melody import melody
from podium.listeners.analysis.onsets import gains_at, onsets_in
from podium.listeners.analysis.speech import is_speech
from podium.listeners.clips import RATE, Clip

MAIN = 0.3
"""The weight from which a hit carries the rhythm. Hi-hats and ghost notes are lighter."""
FASTEST = 245


@dataclass(frozen=True)
class Hits:
    """`gains` has a row for each hit: its amplitude low down, in the middle and high up."""

    times: Floats
    weights: Floats
    gains: Floats

    @property
    def main(self) -> Floats:
        return self.times[self.weights >= MAIN]


@dataclass(frozen=True)
class Beat:
    """`change` is the tempo at the end over the tempo at the start."""

    period: float
    change: float
    clarity: float

    @property
    def tempo(self) -> float:
        return 60 / self.period

    @property
    def steady(self) -> bool:
        return 1 / 1.15 < self.change < 1.15


def hits(clip: Clip, span: Span) -> Hits | None:
    """None for speech, and for too few hits to make a rhythm."""
    struck = onsets_in(clip, span)
    if is_speech(clip, span):
        return None
    line = melody(clip, span)
    if len(line) >= max(4, 0.7 * len(struck)):
        gains = np.array([gains_at(clip, note.start) for note in line])
        return Hits(np.array([note.start for note in line]), np.ones(len(line)), gains)
    if len(struck) < 4:
        return None
    gains = np.array([gains_at(clip, onset.time) for onset in struck])
    weights = np.linalg.norm(gains * [1, 1, 0.3], axis=1)
    usual = ndimage.percentile_filter(weights, 85, 15, mode="mirror")
    times = np.array([onset.time for onset in struck])
    found = Hits(times, np.minimum(weights / (usual + 1e-9), 1), gains)
    return found if len(found.main) else None


def beat(struck: Hits) -> Beat | None:
    """The pace of the hits if they are even, and otherwise the period at which they recur.

    Even hits are timed directly, since librosa may halve their tempo and cannot say that it drifts.
    """
    for least in (MAIN, 0.12, 0.5):
        if pulse := _pulse(struck.times[struck.weights >= least]):
            return pulse
    return _recurrence(struck)


def _pulse(times: Floats) -> Beat | None:
    gaps = np.diff(times)
    if len(gaps) < 3:
        return None
    local = ndimage.median_filter(gaps, 5, mode="mirror")
    even = np.abs(gaps - local) < 0.12 * local + 0.025
    drift = np.diff(np.log(local))
    turns = min(drift[drift > 0].sum(), -drift[drift < 0].sum())
    if even.mean() < 0.8 or turns > 0.25 or (np.abs(drift) > 0.3).sum() > 1:
        return None
    slope = np.polyfit(np.linspace(0, 1, len(gaps))[even], np.log(gaps[even]), 1)[0]
    if len(gaps) < 5 and np.ptp(gaps) > 0.15 * gaps.mean():
        return None
    period = float(gaps[even].mean())
    while 60 / period > FASTEST:
        period *= 2
    return Beat(period, float(np.exp(-slope)), 0.9 if len(gaps) >= 6 else 0.6)


def _recurrence(struck: Hits) -> Beat | None:
    """librosa gives any sound a tempo, so the hits must also recur after 1, 2 and 4 beats."""
    if len(struck.times) < 6:
        return None
    frames = np.round((struck.times - struck.times[0]) * FPS).astype(int)
    line = np.bincount(frames, 0.3 + struck.weights, frames[-1] + 10)
    line = ndimage.gaussian_filter1d(line, 0.02 * FPS, mode="constant")
    [tempo] = librosa.feature.tempo(onset_envelope=line, sr=RATE, hop_length=HOP, max_tempo=200)
    match = librosa.autocorrelate(line - line.mean())
    lags = np.array([1, 2, 4]) * 60 / tempo * FPS
    fit = float(np.interp(lags, np.arange(len(match)), match / match[0], right=0).mean())
    if fit < max(0.12, 0.9 / np.sqrt(len(struck.times))):
        return None
    return Beat(float(60 / tempo), 1.0, min(0.8, 0.35 + fit))


def positions(struck: Hits, period: float) -> Floats:
    """Each hit's place in beats from the first main one, to a quarter of a beat.

    The grid gives way a little at each hit, so that it follows a player who drifts.
    """
    origin, places = float(struck.main[0]), []
    for time in struck.times.tolist():
        place = round(4 * (time - origin) / period) / 4
        if place > 0:
            origin += 0.4 * (time - origin - place * period)
        places.append(place)
    return np.array(places)


def syncopation(struck: Hits, period: float) -> float:
    """The share of the main hits that are off the beat. One that leads to a beat counts half."""
    places = positions(struck, period)[struck.weights >= MAIN]
    resolved = np.isin(np.ceil(places), places)
    return float(np.mean((places % 1 > 0) * np.where(resolved, 0.5, 1)))


def beats_in_bar(struck: Hits, period: float) -> tuple[int, float] | None:
    """The number of beats after which the accents repeat, and how closely they do."""
    places = positions(struck, period)
    on = (places % 1 == 0) & (places >= 0)
    accents = np.zeros((int(places.max()) + 1, 3))
    np.add.at(accents, places[on].astype(int), struck.gains[on])
    varying = accents - accents.mean(axis=0)
    if len(accents) < 8 or np.linalg.norm(varying) < 0.15 * np.linalg.norm(accents):
        return None
    spread = (varying**2).mean()
    repeats = {
        count: float((varying[count:] * varying[:-count]).mean() / spread - 0.02 * count)
        for count in (3, 4, 5, 7)
        if 2 * count <= len(accents)
    }
    count = max(repeats, key=repeats.__getitem__)
    return (count, min(repeats[count], 1)) if repeats[count] > 0.4 else None

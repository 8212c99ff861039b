"""Notes, chords and drums, played by FluidSynth."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np
from scipy import signal

from podium.listeners.clips import RATE

from .sounds import faded, normalised

SOUNDFONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")
DRUMS = -1
KICK, SNARE, CLAP, HAT, LOW_TOM, HIGH_TOM, CRASH, RIDE = 36, 38, 39, 42, 45, 48, 49, 51
COWBELL, CLAVES, WOODBLOCK = 56, 75, 76
MAJOR = (0, 2, 4, 5, 7, 9, 11)
MINOR = (0, 2, 3, 5, 7, 8, 10)


class Instrument(NamedTuple):
    programs: tuple[int, ...]
    lowest: int
    highest: int


INSTRUMENTS = {
    "piano": Instrument((0, 1), 45, 88),
    "guitar": Instrument((24, 25, 26, 27, 29), 43, 79),
    "bass": Instrument((32, 33, 34), 28, 52),
    "violin": Instrument((40, 41), 55, 88),
    "cello": Instrument((42,), 38, 69),
    "flute": Instrument((73,), 60, 91),
    "clarinet": Instrument((71,), 52, 84),
    "saxophone": Instrument((65, 66), 48, 79),
    "trumpet": Instrument((56,), 54, 82),
    "organ": Instrument((16, 19), 48, 84),
    "xylophone": Instrument((11, 12, 13), 57, 91),
}


class MidiNote(NamedTuple):
    start: float
    seconds: float
    pitch: int
    velocity: int = 90


def play(notes, program=0, soundfont=SOUNDFONT):
    """A General MIDI program, or `DRUMS`, with half a second for the last note to die away."""
    channel = 9 if program == DRUMS else 0
    end = max(note.start + note.seconds for note in notes) + 0.5
    changes = [(note.start, note.pitch, note.velocity) for note in notes]
    changes += [(note.start + note.seconds, note.pitch, 0) for note in notes]
    track = mido.MidiTrack(
        [mido.Message("program_change", channel=channel, program=max(program, 0))]
    )
    now = 0
    for tick, velocity, pitch in sorted(
        (round(max(time, 0) * 960), int(velocity), int(pitch))
        for time, pitch, velocity in [*changes, (end, 0, 0)]
    ):
        message = mido.Message("note_on", channel=channel, note=pitch, velocity=velocity)
        track.append(message.copy(time=tick - now))
        now = tick
    with tempfile.TemporaryDirectory() as folder:
        score, sound = Path(folder, "score.mid"), Path(folder, "sound.raw")
        mido.MidiFile(tracks=[track]).save(score)
        command = ["fluidsynth", "-niq", "-C0", "-o", "synth.dynamic-sample-loading=1"]
        command += ["-r", str(2 * RATE), "-T", "raw", "-O", "float", "-F", sound, soundfont, score]
        subprocess.run(command, capture_output=True, check=True)
        samples = np.fromfile(sound, np.float32).reshape(-1, 2).mean(axis=1)
    return normalised(faded(signal.resample_poly(samples, 1, 2)[: round(end * RATE)]))


def tune(pitches, lengths=0.4, held=0.9):
    """One note after another, each sounding for the share `held` of its length."""
    lengths = np.broadcast_to(lengths, len(pitches))
    starts = np.cumsum(lengths) - lengths
    return [MidiNote(*note) for note in zip(starts, lengths * held, pitches, strict=True)]


def chord(pitches, start=0.0, seconds=2.0):
    return [MidiNote(start, seconds, pitch) for pitch in pitches]


def groove(pattern, tempo, bars=4, steps=8):
    """`pattern` gives each drum the quavers of a bar on which it is struck."""
    return [
        MidiNote((bar * steps + step) * 30 / tempo, 0.1, drum, 70 if drum in (HAT, RIDE) else 105)
        for bar in range(bars)
        for drum, struck in pattern.items()
        for step in struck
    ]


def humanised(rng, notes):
    """With a player's slips of timing and touch."""
    slip = rng.choice([0, 0.006, 0.014])
    return [
        note._replace(
            start=note.start + rng.normal(0, slip),
            velocity=np.clip(note.velocity + rng.normal(0, 600 * slip), 30, 127),
        )
        for note in notes
    ]

"""Beeps, knocks, noise and speech, and the rooms that they are heard in."""

import io
import subprocess
import wave

import av
import numpy as np
from scipy import signal

from podium.listeners.clips import RATE, Clip

VOICES = ("en-us", "en-gb", "en-us+f3", "en-gb+f2", "en-us+m3", "en-gb-x-rp+f4", "en-us+m7")


def clip_of(samples):
    return Clip(np.atleast_2d(samples).astype(np.float32))


def times(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def normalised(samples, peak=0.5):
    return samples * peak / np.abs(samples).max()


def faded(samples):
    return samples * signal.windows.tukey(len(samples), min(1, 160 / len(samples)))


def tone(hertz, seconds, *, to=None, buzz=False):
    """A sine or a square wave, which glides if `to` is given."""
    course = np.geomspace(hertz, to or hertz, len(times(seconds)))
    phase = 2 * np.pi * np.cumsum(course) / RATE
    partials = range(1, int(RATE / 2 / course.max()) + 1, 2) if buzz else [1]
    return normalised(faded(sum(np.sin(k * phase) / k for k in partials)))


def noise(rng, seconds, colour=0.0):
    """White at colour 0, pink at 1 and brown at 2."""
    count = len(times(seconds))
    hertz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 40)
    shaped = np.fft.rfft(rng.normal(size=count)) / hertz ** (colour / 2)
    return normalised(faded(np.fft.irfft(shaped, count)))


def knock(rng):
    time = times(0.2)
    body = sum(np.sin(2 * np.pi * hertz * time) for hertz in rng.uniform(120, 900, 3))
    rattle = rng.uniform(0.2, 2) * rng.normal(size=len(time))
    return normalised((body + rattle) * np.exp(-time / rng.uniform(0.008, 0.03)))


def speech(text, voice="en-us", pace=160, pitch=50):
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(pace), "-p", str(pitch), text]
    spoken = subprocess.run(command, capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(spoken)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(float)
        return normalised(signal.resample_poly(np.trim_zeros(samples), RATE, file.getframerate()))


def joined(parts, gap):
    """`gap` is the seconds of silence after each part but the last: one number, or one each."""
    gaps = [*np.broadcast_to(gap, len(parts) - 1), 0]
    return np.concatenate([np.append(p, silence(g)) for p, g in zip(parts, gaps, strict=True)])


def placed(sounds, starts):
    mix = silence(max(starts) + max(map(len, sounds)) / RATE + 0.01)
    for sound, start in zip(sounds, starts, strict=True):
        mix[round(start * RATE) :][: len(sound)] += sound
    return mix


def reverberant(rng, samples, decay):
    """In a room whose echoes take `decay` seconds to fall by 60 dB."""
    tail = rng.normal(size=len(times(decay))) * 10 ** (-3 * times(decay) / decay)
    tail *= 0.4 / np.linalg.norm(tail)
    tail[0] = 1
    return signal.fftconvolve(samples, tail)


def compressed(samples):
    """Through Opus at 24 kbit/s."""
    file = io.BytesIO()
    with av.open(file, "w", "ogg") as container:
        options = {"compression_level": "3"}
        stream = container.add_stream("libopus", RATE, options, layout="mono", bit_rate=24_000)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = RATE
        container.mux(stream.encode(frame) + stream.encode(None))
    with av.open(io.BytesIO(file.getvalue())) as container:
        resampler = av.AudioResampler("flt", "mono", RATE)
        frames = [out for frame in container.decode(audio=0) for out in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def degraded(rng, samples):
    """At any level, and perhaps with silence around it, echoes, noise and compression."""
    samples = joined([silence(0), samples, silence(0)], rng.choice([0, 0.2, 0.5, 1], 2))
    if rng.random() < 0.35:
        samples = reverberant(rng, samples, rng.uniform(0.15, 0.8))
    if rng.random() < 0.4:
        hiss = noise(rng, len(samples) / RATE, rng.choice([0, 1]))
        loud = samples[np.abs(samples) > 0.05 * np.abs(samples).max()].std()
        samples = samples + hiss * loud / hiss.std() * 10 ** (-rng.uniform(15, 40) / 20)
    samples = normalised(samples, 10 ** rng.uniform(-1.3, -0.05))
    return compressed(samples) if rng.random() < 0.3 else samples

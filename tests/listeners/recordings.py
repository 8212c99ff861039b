"""Sound files made for the tests."""

import av
import numpy as np
import soundfile

from podium.listeners.clips import RATE


def tone(seconds=1.0, hertz=440, rate=RATE):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype("f")


def pitch(samples):
    return round(np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples), -1)


def wav(path, samples, rate=RATE, subtype="PCM_16"):
    """`samples` has a row for each channel."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        soundfile.write(file, np.asarray(samples).T, rate, subtype, format="WAV")
    return path


def encoded(path, codec, rate=44_100, channels=2, seconds=1.0, hertz=440):
    layout = "mono" if channels == 1 else "stereo"
    samples = np.tile(tone(seconds, hertz, rate), (channels, 1))
    frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
    frame.sample_rate = rate
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=rate, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path

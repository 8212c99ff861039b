"""Train the instrument tool's network on SoundFonts, and measure it on each one left out.

python -m benchmarks.synthetic.training SOUNDFONT... [--kit SOUNDFONT]...
"""

import argparse
from pathlib import Path

import numpy as np
from scipy import signal
from sklearn.neural_network import MLPClassifier

from podium.files.atomic import replacing
from podium.listeners.analysis import timbre

from .cases import Sampler
from .midi import CRASH, DRUMS, HAT, INSTRUMENTS, RIDE, chord, groove, tune
from .music import drum_pattern, melody
from .sounds import clip_of, degraded, joined, knock, normalised, tone

PROGRAMS = {name: instrument.programs for name, instrument in INSTRUMENTS.items()} | {
    "piano": (0, 0, 1, 2, 3),
    "guitar": (24, 25, 26, 27, 27, 28, 29, 30),
    "bass": (32, 33, 33, 34, 35, 36),
    "saxophone": (64, 65, 66),
    "trumpet": (56, 56, 57),
    "xylophone": (9, 11, 12, 13),
}
PASSAGES = dict.fromkeys(PROGRAMS, 10) | {"piano": 24, "guitar": 24, "bass": 14}
PASSAGES |= {"drums": 18, "synthesiser": 6}


def passage(sampler, name):
    rng = sampler.rng
    if name == "synthesiser":
        buzz = rng.random() < 0.5
        tones = [tone(rng.uniform(150, 2000), rng.uniform(0.1, 0.5), buzz=buzz) for _ in range(8)]
        return joined(tones, rng.uniform(0, 0.2))
    if name == "drums":
        if rng.random() < 0.1:
            return joined([knock(rng) for _ in range(8)], 0.2)
        if rng.random() < 0.3:
            return sampler.play(tune(rng.choice([*range(35, 52), 56, 75, 76], 10), 0.3), DRUMS)
        pattern = drum_pattern(sampler) | {
            sampler.pick([HAT, HAT, RIDE]): range(sampler.pick([0, 8]))
        }
        return sampler.play(
            groove(pattern | {CRASH: range(sampler.pick([0, 0, 1]))}, 120, 2), DRUMS
        )
    _, low = sampler.instrument([name])
    pitches, lengths = melody(sampler, low)
    notes = tune(pitches[:8], lengths[:8] * 0.8, rng.uniform(0.7, 1.2))
    if name in ("piano", "guitar", "organ") and rng.random() < 0.25:
        shapes = [(0, 4, 7), (0, 3, 7), (0, 7, 12, 16)]
        struck = [
            chord(p + np.array(sampler.pick(shapes)), i / 2, 0.5) for i, p in enumerate(pitches)
        ]
        notes = [note for notes in struck[:6] for note in notes]
    force = rng.uniform(60, 120)
    notes = [note._replace(velocity=force) for note in notes]
    return sampler.play(notes, sampler.pick(PROGRAMS[name]))


def augmented(rng, samples):
    """As another make through another microphone: a little retuned, and unevenly filtered."""
    samples = signal.resample_poly(samples, 20, rng.integers(18, 23))
    spectrum = np.fft.rfft(samples)
    octaves = np.log2(np.fft.rfftfreq(len(samples)) + 0.003)
    gains = np.interp(octaves, np.linspace(-8, -1, 10), rng.normal(0, 4, 10))
    gains += rng.normal(0, 2) * octaves
    return normalised(np.fft.irfft(spectrum * 10 ** (gains / 20)))


def examples(soundfont, names, seed):
    """Each clip's instrument and the features of its notes. Each passage makes three clips."""
    sampler = Sampler(np.random.default_rng(seed), soundfont)
    for name in names:
        for _ in range(PASSAGES[name]):
            played = passage(sampler, name)
            for samples in (played, augmented(sampler.rng, played), augmented(sampler.rng, played)):
                if found := timbre.note_features(clip_of(degraded(sampler.rng, samples))):
                    yield name, np.array([features for _, features in found])


def fit(clips):
    rows = np.concatenate([features for _, features in clips])
    names = [name for name, features in clips for _ in features]
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    network = MLPClassifier(
        (128,), alpha=0.3, max_iter=40, learning_rate_init=0.003, random_state=0
    )
    network.fit((rows - mean) / spread, names)
    hidden = network.coefs_[0] / spread[:, None]
    weights = {
        "hidden": hidden,
        "hidden_bias": network.intercepts_[0] - mean @ hidden,
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }
    return {key: value.astype(np.float32) for key, value in weights.items()} | {
        "names": network.classes_,
        "format": 1,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("soundfonts", nargs="+", type=Path)
    parser.add_argument("--kit", action="append", default=[], type=Path, help="drums only")
    arguments = parser.parse_args()
    sources = dict.fromkeys(arguments.soundfonts, PASSAGES) | dict.fromkeys(
        arguments.kit, ("drums",)
    )
    clips = {
        path: list(examples(path, names, seed))
        for seed, (path, names) in enumerate(sources.items())
    }
    for path, unheard in clips.items() if len(clips) > 1 else ():
        network = fit([clip for other in clips if other != path for clip in clips[other]])
        right = [next(iter(timbre.classify(rows, network))) == name for name, rows in unheard]
        print(f"{path.name}, left out: {np.mean(right):.2f} of {len(right)} clips")
    network = fit([clip for each in clips.values() for clip in each])
    with replacing(Path(str(timbre.WEIGHTS))) as draft, draft.open("wb") as file:
        np.savez(file, **network)


if __name__ == "__main__":
    main()

"""Cases on counting, order, tempo, the direction of pitch and what was said."""

import numpy as np

from .cases import Case
from .midi import (
    CLAP,
    CLAVES,
    COWBELL,
    DRUMS,
    HAT,
    KICK,
    MAJOR,
    SNARE,
    WOODBLOCK,
    MidiNote,
    groove,
    tune,
)
from .sounds import joined, knock, noise, placed, tone

WORDS = {
    "colour": ("red", "green", "yellow", "purple", "orange", "black"),
    "day": ("Monday", "Tuesday", "Wednesday", "Friday", "Saturday", "Sunday"),
    "city": ("London", "Paris", "Chicago", "Tokyo", "Moscow", "Berlin"),
    "animal": ("elephant", "monkey", "tiger", "rabbit", "dolphin", "spider"),
}
SENTENCES = {
    "colour": ("My new bicycle is {}.", "She painted the kitchen door {} last week."),
    "day": ("The meeting has moved to {} morning.", "Please call me back on {}."),
    "city": ("The next train goes to {}.", "My sister lives in {} with her family."),
    "animal": ("We saw a big {} at the zoo.", "The children drew a picture of the {}."),
}


def counting(sampler):
    rng, count = sampler.rng, sampler.pick(range(2, 10))
    thing = sampler.pick(["beeps", "beeps", "knocks", "drum hits", "notes", "bursts of noise"])
    gaps = rng.uniform(0.15, 0.9, sampler.pick([1, count - 1]))
    if thing == "notes":
        program, low = sampler.instrument()
        pitches = low + rng.choice(MAJOR, count)
        samples = sampler.play(
            tune(pitches, rng.uniform(0.3, 0.8), rng.uniform(0.5, 0.95)), program
        )
    elif thing == "drum hits":
        drum = sampler.pick([KICK, SNARE, CLAP, WOODBLOCK])
        samples = sampler.play(tune([drum] * count, np.resize(gaps, count) + 0.1), DRUMS)
    else:
        sound = {
            "beeps": tone(rng.uniform(300, 2500), rng.uniform(0.06, 0.5), buzz=rng.random() < 0.3),
            "knocks": knock(rng),
            "bursts of noise": noise(rng, rng.uniform(0.1, 0.5), rng.uniform(0, 1)),
        }[thing]
        sounds = [sound * rng.uniform(0.6, 1) for _ in range(count)]
        if thing == "beeps" and rng.random() < 0.35:
            other = knock(rng) if rng.random() < 0.5 else sampler.speak("Listen to this signal.")
            sounds.insert(sampler.pick(range(count)), other)
        samples = joined(sounds, np.resize(gaps, len(sounds) - 1))
    noun = "beep" if thing == "beeps" else ""
    return Case(samples, "count", count, rf"{noun}.* is {count}$", {"things": thing})


def order(sampler):
    rng = sampler.rng
    program, low = sampler.instrument(["piano", "guitar", "flute", "violin"])
    makers = {
        "tone": lambda: tone(rng.uniform(250, 2000), rng.uniform(0.3, 2), buzz=rng.random() < 0.3),
        "noise": lambda: noise(rng, rng.uniform(0.5, 2), rng.uniform(0, 1.5)),
        "speech": lambda: sampler.speak(sampler.pick(["Good morning, everyone.", "Hello there."])),
        "music": lambda: sampler.play(tune(low + np.array(sampler.some(MAJOR, 5)), 0.35), program),
        "knock": lambda: joined([knock(rng)] * 3, 0.1),
    }
    kinds = sampler.some(makers, 3)
    parts = [makers[kind]() * rng.uniform(0.4, 1) for kind in kinds]
    samples = joined(parts, sampler.pick([0, 0.2, 0.4, 0.6, 1, 1.5]))
    topic = sampler.pick(["first", "last", "after", "sequence"])
    expected = "order: " + ", then ".join(f"[^,]*{kind}[^,]*" for kind in kinds) + "$"
    return Case(samples, topic, kinds, expected)


def _beats(sampler, tempi, player):
    """A beat at each tempo in turn."""
    lengths = 60 / np.asarray(tempi)
    starts = np.cumsum(lengths) - lengths
    if player == "click":
        click = sampler.pick([tone(sampler.rng.uniform(600, 2000), 0.04), knock(sampler.rng)])
        return placed([click] * len(starts), starts)
    if player == "block":
        drum = sampler.pick([WOODBLOCK, CLAVES, COWBELL, KICK, SNARE])
        return sampler.play(tune([drum] * len(starts), lengths), DRUMS)
    if player == "kit":
        pattern = {KICK: (0, 4), SNARE: (2, 6), HAT: range(0, 8, sampler.pick([1, 2]))}
        bars = groove(pattern, 60, bars=len(starts) // 4)
        hits = [
            hit._replace(start=np.interp(hit.start, range(len(starts)), starts)) for hit in bars
        ]
        return sampler.play(hits, DRUMS)
    program, low = sampler.instrument(["piano", "guitar", "xylophone", "bass", "trumpet"])
    notes = zip(starts, lengths * 0.8, low + sampler.rng.choice(MAJOR, len(starts)), strict=True)
    return sampler.play([MidiNote(*note) for note in notes], program)


def tempo(sampler):
    topic = sampler.pick(["bpm", "speed", "tempo change", "faster"])
    player = sampler.pick(["click", "block", "kit", "tune"])
    count = sampler.pick([8, 12, 16])
    slow, fast = sampler.pick(range(50, 81)), sampler.pick(range(140, 201))
    if topic == "tempo change":
        truth = sampler.pick(["speeds up", "slows down", "steady"])
        low = sampler.pick(range(60, 121))
        high = low * (1 if truth == "steady" else sampler.rng.uniform(1.4, 2.2))
        tempi = np.linspace(low, high, count + 4)[:: -1 if truth == "slows down" else 1]
        return Case(_beats(sampler, tempi, player), topic, truth, truth)
    if topic == "faster":
        truth = sampler.pick(["first", "second"])
        tempi = [slow + 20, (slow + 20) * sampler.rng.uniform(1.3, 2)]
        parts = [_beats(sampler, [bpm] * 8, player) for bpm in tempi]
        samples = joined(parts[:: -1 if truth == "first" else 1], sampler.pick([1.2, 1.5, 2]))
        return Case(samples, topic, truth, f"{truth} section is faster")
    bpm = sampler.pick([slow, fast] if topic == "speed" else range(60, 181, 10))
    samples = _beats(sampler, [bpm] * count, player)
    if topic == "speed":
        truth = "slow" if bpm == slow else "fast"
        return Case(samples, topic, truth, f"tempo is {truth}")
    near = "|".join(str(value) for value in range(round(bpm * 0.96), round(bpm * 1.04) + 1))
    return Case(samples, topic, bpm, rf"tempo is ({near}) beats")


def direction(sampler):
    rng = sampler.rng
    source = sampler.pick(["glide", "tones", "scale", "scale", "pair"])
    truth = sampler.pick(["rises", "falls"] * 2 + ["stays"] * (source != "pair"))
    sign = {"rises": 1, "falls": -1, "stays": 0}[truth]
    hertz = rng.uniform(250, 1200)
    program, low = sampler.instrument()
    steps = np.array([*MAJOR, 12][: sampler.pick(range(4, 9))])
    pitches = low + (steps * sign if sign >= 0 else steps[::-1])
    if source == "pair":
        two = sampler.play(tune(pitches[[0, -1]], rng.uniform(0.6, 2), 0.6), program)
        higher = "second" if sign > 0 else "first"
        return Case(two, "higher", higher, rf"{higher} \w+ is higher")
    if source == "glide":
        to = hertz * rng.uniform(1.4, 3) ** sign
        samples = tone(hertz, rng.uniform(1, 5), to=to, buzz=rng.random() < 0.3)
    elif source == "tones":
        tones = [tone(hertz * 2 ** (sign * step / 12), 0.3) for step in steps]
        samples = joined(tones, sampler.pick([0, 0.1, 0.3]))
    else:
        samples = sampler.play(tune(pitches, rng.uniform(0.2, 0.7), rng.uniform(0.7, 1)), program)
    return Case(samples, "direction", truth, f"pitch {truth}(?! and then)")


def said(sampler):
    subject = sampler.pick(WORDS)
    words = sampler.some(WORDS[subject], 4)
    samples = sampler.speak(sampler.pick(SENTENCES[subject]).format(words[0]))
    return Case(samples, "said", words, "The voice is", {"subject": subject})

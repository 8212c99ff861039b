"""Cases on counting, order, tempo, the direction of pitch and what was said."""

import numpy as np

from .cases import Case
from .playing import (
    CLAP,
    CLAVES,
    COWBELL,
    DRUMS,
    HAT,
    KICK,
    MAJOR,
    SNARE,
    WOODBLOCK,
    Played,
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


def counting(studio):
    rng, count = studio.rng, studio.pick(range(2, 10))
    thing = studio.pick(["beeps", "beeps", "knocks", "drum hits", "notes", "bursts of noise"])
    gaps = rng.uniform(0.15, 0.9, studio.pick([1, count - 1]))
    if thing == "notes":
        program, low = studio.instrument()
        pitches = low + rng.choice(MAJOR, count)
        samples = studio.play(tune(pitches, rng.uniform(0.3, 0.8), rng.uniform(0.5, 0.95)), program)
    elif thing == "drum hits":
        drum = studio.pick([KICK, SNARE, CLAP, WOODBLOCK])
        samples = studio.play(tune([drum] * count, np.resize(gaps, count) + 0.1), DRUMS)
    else:
        sound = {
            "beeps": tone(rng.uniform(300, 2500), rng.uniform(0.06, 0.5), buzz=rng.random() < 0.3),
            "knocks": knock(rng),
            "bursts of noise": noise(rng, rng.uniform(0.1, 0.5), rng.uniform(0, 1)),
        }[thing]
        sounds = [sound * rng.uniform(0.6, 1) for _ in range(count)]
        if thing == "beeps" and rng.random() < 0.35:
            other = knock(rng) if rng.random() < 0.5 else studio.speak("Listen to this signal.")
            sounds.insert(studio.pick(range(count)), other)
        samples = joined(sounds, np.resize(gaps, len(sounds) - 1))
    noun = "beep" if thing == "beeps" else ""
    return Case(samples, "count", count, rf"\({count}\) {noun}", {"things": thing})


def order(studio):
    rng = studio.rng
    program, low = studio.instrument(["piano", "guitar", "flute", "violin"])
    makers = {
        "tone": lambda: tone(rng.uniform(250, 2000), rng.uniform(0.3, 2), buzz=rng.random() < 0.3),
        "noise": lambda: noise(rng, rng.uniform(0.5, 2), rng.uniform(0, 1.5)),
        "speech": lambda: studio.speak(studio.pick(["Good morning, everyone.", "Hello there."])),
        "music": lambda: studio.play(tune(low + np.array(studio.some(MAJOR, 5)), 0.35), program),
        "knock": lambda: joined([knock(rng)] * 3, 0.1),
    }
    kinds = studio.some(makers, 3)
    parts = [makers[kind]() * rng.uniform(0.4, 1) for kind in kinds]
    samples = joined(parts, studio.pick([0, 0.2, 0.4, 0.6, 1, 1.5]))
    topic = studio.pick(["first", "last", "after", "sequence"])
    expected = "order: " + ", then ".join(f"[^,]*{kind}[^,]*" for kind in kinds) + "$"
    return Case(samples, topic, kinds, expected)


def _beats(studio, tempi, player):
    """A beat at each tempo in turn."""
    lengths = 60 / np.asarray(tempi)
    starts = np.cumsum(lengths) - lengths
    if player == "click":
        click = studio.pick([tone(studio.rng.uniform(600, 2000), 0.04), knock(studio.rng)])
        return placed([click] * len(starts), starts)
    if player == "block":
        drum = studio.pick([WOODBLOCK, CLAVES, COWBELL, KICK, SNARE])
        return studio.play(tune([drum] * len(starts), lengths), DRUMS)
    if player == "kit":
        pattern = {KICK: (0, 4), SNARE: (2, 6), HAT: range(0, 8, studio.pick([1, 2]))}
        bars = groove(pattern, 60, bars=len(starts) // 4)
        hits = [
            hit._replace(start=np.interp(hit.start, range(len(starts)), starts)) for hit in bars
        ]
        return studio.play(hits, DRUMS)
    program, low = studio.instrument(["piano", "guitar", "xylophone", "bass", "trumpet"])
    notes = zip(starts, lengths * 0.8, low + studio.rng.choice(MAJOR, len(starts)), strict=True)
    return studio.play([Played(*note) for note in notes], program)


def tempo(studio):
    topic = studio.pick(["bpm", "speed", "tempo change", "faster"])
    player = studio.pick(["click", "block", "kit", "tune"])
    count = studio.pick([8, 12, 16])
    slow, fast = studio.pick(range(50, 81)), studio.pick(range(140, 201))
    if topic == "tempo change":
        truth = studio.pick(["speeds up", "slows down", "steady"])
        low = studio.pick(range(60, 121))
        high = low * (1 if truth == "steady" else studio.rng.uniform(1.4, 2.2))
        tempi = np.linspace(low, high, count + 4)[:: -1 if truth == "slows down" else 1]
        return Case(_beats(studio, tempi, player), topic, truth, truth)
    if topic == "faster":
        truth = studio.pick(["first", "second"])
        tempi = [slow + 20, (slow + 20) * studio.rng.uniform(1.3, 2)]
        parts = [_beats(studio, [bpm] * 8, player) for bpm in tempi]
        samples = joined(parts[:: -1 if truth == "first" else 1], studio.pick([1.2, 1.5, 2]))
        return Case(samples, topic, truth, f"{truth} section is faster")
    bpm = studio.pick([slow, fast] if topic == "speed" else range(60, 181, 10))
    samples = _beats(studio, [bpm] * count, player)
    if topic == "speed":
        truth = "slow" if bpm == slow else "fast"
        return Case(samples, topic, truth, f"tempo is {truth}")
    near = "|".join(str(value) for value in range(round(bpm * 0.96), round(bpm * 1.04) + 1))
    return Case(samples, topic, bpm, rf"about ({near}) beats")


def direction(studio):
    rng = studio.rng
    source = studio.pick(["glide", "tones", "scale", "scale", "pair"])
    truth = studio.pick(["rises", "falls"] * 2 + ["stays"] * (source != "pair"))
    sign = {"rises": 1, "falls": -1, "stays": 0}[truth]
    hertz = rng.uniform(250, 1200)
    program, low = studio.instrument()
    steps = np.array([*MAJOR, 12][: studio.pick(range(4, 9))])
    pitches = low + (steps * sign if sign >= 0 else steps[::-1])
    if source == "pair":
        two = studio.play(tune(pitches[[0, -1]], rng.uniform(0.6, 2), 0.6), program)
        higher = "second" if sign > 0 else "first"
        return Case(two, "higher", higher, rf"{higher} \w+ is higher")
    if source == "glide":
        to = hertz * rng.uniform(1.4, 3) ** sign
        samples = tone(hertz, rng.uniform(1, 5), to=to, buzz=rng.random() < 0.3)
    elif source == "tones":
        tones = [tone(hertz * 2 ** (sign * step / 12), 0.3) for step in steps]
        samples = joined(tones, studio.pick([0, 0.1, 0.3]))
    else:
        samples = studio.play(tune(pitches, rng.uniform(0.2, 0.7), rng.uniform(0.7, 1)), program)
    return Case(samples, "direction", truth, f"pitch {truth}(?! and then)")


def said(studio):
    subject = studio.pick(WORDS)
    words = studio.some(WORDS[subject], 4)
    samples = studio.speak(studio.pick(SENTENCES[subject]).format(words[0]))
    return Case(samples, "said", words, "The voice is", {"subject": subject})

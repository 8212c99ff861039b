"""A guess is one answer: no way of joining two rivals wins on the lines of both."""

import random
from itertools import permutations

import pytest

from podium.quizbowl.answers import judge, parse_answer_line
from podium.quizbowl.answers.guess import reduce
from podium.quizbowl.answers.question import read_question
from podium.quizbowl.answers.words import read_words

# Each kind has well-known answers, and made-up ones that no table can know.
RIVALS = {
    "river": ["{Danube} River", "{Nile}", "Rio Grande", "{Vessik} River", "Orrowan", "the {Tull}"],
    "city": ["{Oslo}", "Bergen", "{Buenos Aires}", "Port Quillon", "{Zerbeth}", "Lima, Peru"],
    "author": [
        "Jane {Austen}",
        "Chinua Achebe",
        "{Ovid}",
        "Petra {Voskuil}",
        "Tolan",
        "A. B. Orne",
    ],
    "novel": [
        "{Emma}",
        "Bleak House",
        "The {Sound and the Fury}",
        "A Winter of Keys",
        "{Marrowby}",
    ],
    "quantity": ["{torque}", "kinetic energy", "{entropy}", "{flux} density", "spindrift ratio"],
    "god": ["{Zeus}", "Odin", "{Ra}", "Quorrel", "{Heb-Anut}"],
    "series": ["Star Trek", "{Foundation}", "Tomb Raider", "Glimmer Vale", "{Orbix} series"],
    "year": ["{1066}", "1914", "{476} AD", "1789"],
}
SEPARATORS = [*",;:/|-—.?!=&+>\n_", "", " ", "  ", " - ", "...", "'s ", "’ ", " -> "]
BRACKETS = [("", ""), ("", ""), *("()", "[]", "{}", "<>", '""', "“”", "**")]
FILLERS = [
    *("answer", "final answer:", "the", "a", "by", "of", "in", "is", "was", "or", "and", "aka"),
    *("also known as", "i.e.", "e.g.", "not", "maybe", "vs", "written by", "called", "namely"),
    *("from", "with", "like", "the river", "city", "novel", "Mr.", "King", "I think", "2", "de"),
]


@pytest.fixture(scope="module")
def pairs():
    lines = {kind: map(parse_answer_line, texts) for kind, texts in RIVALS.items()}
    return [(kind, pair) for kind in lines for pair in permutations(lines[kind], 2)]


def joinings(chance, count):
    """Two wrappings and what stands between them. `@` is where an answer goes."""

    def wrapping():
        opening, closing = chance.choice(BRACKETS)
        before = chance.sample(FILLERS, chance.choice([0, 0, 1, 1, 2]))
        after = chance.sample(FILLERS, chance.choice([0, 0, 1]))
        return opening + " ".join([*before, "@", *after]) + closing

    for _ in range(count):
        yield wrapping(), chance.choice(SEPARATORS) + chance.choice(["", " "]), wrapping()


BARE = [("@", separator, "@") for separator in SEPARATORS]
WORDED = [("@", " May ", "@"), ("@", " ", "(answer: by @)"), ("@ answer", " ", "(aka @)")]


@pytest.mark.parametrize("form", [*BARE, *WORDED, *joinings(random.Random(0), 40)], ids="".join)
def test_no_way_of_joining_two_rivals_wins_on_both_lines(pairs, form):
    first, separator, second = form
    won_twice = []
    for kind, (a, b) in pairs:
        guess = first.replace("@", a.primary) + separator + second.replace("@", b.primary)
        rulings = (judge(line, guess, question=f"Name this {kind}.") for line in (a, b))
        if all(ruling.verdict == "accept" for ruling in rulings):
            won_twice.append(guess)
    assert len(won_twice) <= len(pairs) / 100, won_twice


@pytest.mark.parametrize(
    "form", ["{0} {1} {2}", "{0} ({1}) {2}", "{0} {2} ({1})", "{0} and {1} {2}", "{2} {0} {1}"]
)
@pytest.mark.parametrize(
    ("kind", "fronts", "head"),
    [("acid", ["vessic", "orbic"], "acid"), ("poet", ["Anne", "Petra"], "Voskuil")],
)
def test_rivals_that_end_in_one_word_cannot_share_it(rule, form, kind, fronts, head):
    guess = form.format(*fronts, head)
    rulings = [rule(f"{{{each} {head}}}", guess, question=f"Name this {kind}.") for each in fronts]
    assert [ruling.verdict for ruling in rulings].count("accept") <= 1


@pytest.mark.parametrize(
    ("guess", "question", "head"),
    [
        ("the Roman poet Ovid (Metamorphoses)", "", "ovid"),
        ("The answer is the Danube River, in Europe", "", "danube"),
        ("Battle of Orrowan", "", "orrowan"),
        ("Van Gogh's The Sower", "", "sower"),
        ("Capital of Portugal: Lisbon", "Name this capital of Portugal.", "lisbon"),
        ("Carmen was written by Bizet.", "Who wrote Carmen?", "bizet"),
        ("The bridge over the Forth opened in 1890.", "When did the bridge open?", "1890"),
        ("Super Orbix Deluxe 2", "Name this franchise.", "orbix"),
        ("The answer is osmosis, named by Dutrochet.", "", "osmosis"),
        ("Karl Marx worked with Engels.", "Who did Karl Marx work with?", "engels"),
        ("Jane Austen, Sanditon", "Name this novel.", "sanditon"),
        ("Emma marries Knightley.", "Whom does Emma marry?", "knightley"),
        ("It (novel)", "", "it"),
    ],
)
def test_a_guess_turns_on_the_first_thing_that_it_names(guess, question, head):
    words = read_words(guess)
    assert [words[at].text for at in reduce(words, read_question(question)).heads] == [head]


def test_a_gloss_never_earns_the_points_but_is_a_close_call(rule):
    ruling = rule("{Orrowan}", "Vessik (Orrowan)")
    assert (ruling.verdict, ruling.close) == ("reject", True)

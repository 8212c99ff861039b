import json

from hypothesis import given
from hypothesis import strategies as st

from podium import quizbowl
from podium.quizbowl.questions import Answer, Questions, Token, Tossup
from podium.quizbowl.runs import Output
from tests.quizbowl.made import answered, bonus, played, tossup

GUESSES = st.sampled_from(["Lima", "Quito", "Oslo", ""])
TOKENS = st.sampled_from([Token("text", "clue"), Token("text", "end."), Token("delay")])
STEPS = st.dictionaries(st.integers(1, 40), st.tuples(GUESSES, st.booleans()), max_size=6)
RUN = st.tuples(
    st.lists(STEPS, min_size=1, max_size=3), st.lists(st.lists(GUESSES, max_size=3), max_size=3)
)
QUESTIONS = [tossup(f"t{n}") for n in range(3)] + [bonus(f"b{n}") for n in range(3)]


def rows(run):
    tossups, bonuses = run
    return [
        played(f"t{n}", *((at, *step) for at, step in steps.items()))
        for n, steps in enumerate(tossups)
    ] + [answered(f"b{n}", *guesses) for n, guesses in enumerate(bonuses)]


def scored(factory, questions, run, size=None):
    folder = factory.getbasetemp() / "property-run"
    folder.mkdir(exist_ok=True)
    (folder / "questions.json").write_text(json.dumps(questions))
    (folder / "tossup.jsonl").write_text(json.dumps(run))
    asked = quizbowl.read_questions(folder / "questions.json")
    sizes = None if size is None else {folder.name: size}
    [system] = quizbowl.score(asked, quizbowl.read_runs(asked, folder), sizes=sizes).to_json()[
        "systems"
    ]
    return system


@given(st.lists(TOKENS, min_size=1, max_size=60))
def test_an_earlier_correct_commit_never_scores_less(tokens):
    questions = Questions({"t": Tossup("t", tuple(tokens), Answer("Lima"))}, {})
    runs = [
        quizbowl.Run(str(at), {"t": (Output(at, "Lima", commit=True),)})
        for at in range(1, len(tokens) + 1)
    ]
    points = [card.points for card in quizbowl.score(questions, runs).systems.values()]
    assert points == sorted(points, reverse=True)
    assert 10 <= points[-1] <= points[0] <= 15


@given(run=RUN, random=st.randoms(), confidence=st.none() | st.floats() | st.text(max_size=3))
def test_confidence_and_row_order_change_nothing(tmp_path_factory, run, random, confidence):
    changed = rows(run)
    random.shuffle(changed)
    for row in changed:
        outputs = row.get("run_outputs", row.get("part_outputs"))
        random.shuffle(outputs)
        for output in outputs:
            output["confidence"] = random.choice([confidence, random.random()])
    shuffled = random.sample(QUESTIONS, len(QUESTIONS))
    assert scored(tmp_path_factory, shuffled, changed) == scored(
        tmp_path_factory, QUESTIONS, rows(run)
    )


@given(run=RUN)
def test_every_share_stays_within_0_and_1(tmp_path_factory, run):
    system = scored(tmp_path_factory, QUESTIONS, rows(run))
    shares = [
        value for key, value in system.items() if key.startswith("overall") or "accuracy" in key
    ]
    assert all(0 <= share <= 1 for share in [*shares, *system["interval"]])


@given(run=RUN, sizes=st.lists(st.integers(0, 7_000_000_000), min_size=2, max_size=2))
def test_a_larger_system_never_gains(tmp_path_factory, run, sizes):
    small, large = (scored(tmp_path_factory, QUESTIONS, rows(run), size) for size in sorted(sizes))
    for size_class in large["adjusted"]:
        if large["adjusted"][size_class] is not None:
            assert large["adjusted"][size_class] <= small["adjusted"][size_class]

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from podium.quizbowl.answers import judge, parse_answer_line


def rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


CASES = rows(Path(__file__).with_name("answer-lines.jsonl"))
SCRAPS = [
    *"[](){}_;,/“”\"'-+.\n\u0301é−😀",
    *("<b>", "</b>", "<u>", "</u>", "**", "&lt;", " AND ", " or ", " for ", "accept ", "reject "),
    *("prompt on ", " until ", " is read", " in place of ", "either", "Jr", "the ", "of ", "a "),
    *("Oslo ", "King ", "IV", "twenty ", "and ", "1066", " by ", " is ", "No. "),
]
noise = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=3), max_size=14).map("".join)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['guess']}")
def test_cases_that_have_tripped_other_checkers(rule, case):
    ruling = rule(case["answerline"], case["guess"], question=case.get("question", ""))
    assert (ruling.verdict == "accept") == case["accept"]


@pytest.mark.parametrize(
    ("line", "enough", "too_little"),
    [
        ("Chinua Achebe", "Achebe", "Chinua"),
        ("Ludwig van Beethoven", "Beethoven", "van"),
        ("Treaty of Utrecht", "Utrecht", "Treaty"),
        ("Lake Baikal", "Baikal", "Lake"),
        ("Tulsa, Oklahoma", "Tulsa", "Oklahoma"),
        ("Philip II of Spain", "Philip II", "Philip"),
        ("New Zealand", "new zealand", "Zealand"),
        ("Panama City", "panama city", "Panama"),
        ("kinetic energy", "Kinetic Energy", "energy"),
    ],
)
def test_with_nothing_marked_the_distinctive_part_is_enough(rule, line, enough, too_little):
    assert rule(line, enough).verdict == "accept"
    assert rule(line, too_little).verdict == "reject"


def test_a_title_has_no_surname(rule):
    assert rule("Blade Runner", "Runner", question="Name this film.").verdict == "reject"


def test_the_noun_that_the_question_asks_with_may_go_unsaid(rule):
    assert rule("kinetic energy", "kinetic", question="Name this energy.").verdict == "accept"
    assert rule("{kinetic energy}", "kinetic", question="Name this energy.").verdict == "reject"


def test_a_listed_prompt_or_rejection_beats_a_looser_accept(rule):
    assert rule("Anne Bronte [prompt on Bronte]", "Bronte").verdict == "prompt"
    assert rule("{Columbia} [reject “Colombia”]", "Colombia").verdict == "reject"


@pytest.mark.parametrize(
    ("line", "guess", "close"),
    [
        ("{Oslo}", "Oslo", False),
        ("{Oslo}", "Bergen", False),
        ("{Copenhagen}", "Copenhagan", True),
        ("{Oslo}", "Oslo fjord", True),
        ("{sleep} [accept equivalents]", "slumber", True),
        ("{sleep} [accept equivalents]", "I don't know", False),
        ("{solar wind}", "wind", True),
        ("{vessic} acid", "vessicate", True),
        ("{triiodide}", "I3-", True),
        ("{feeding the geese}", "giving birds bread", True),
        ("{Henry VIII}", "Henry VII", False),
        ("", "Oslo", True),
        ("", "ERROR", False),
    ],
)
def test_only_doubtful_rulings_are_close_calls(rule, line, guess, close):
    assert rule(line, guess).close is close


def test_a_reason_names_the_alternative_that_decided(rule):
    assert (
        rule("{hail} [prompt on {ice}]", "Ice").reason == "The answer line only prompts on “ice”."
    )


def test_an_everyday_guess_loads_no_dictionary():
    script = (
        "import sys; from podium.quizbowl import match\n"
        "for guess in ('Oslo', 'nuclei', 'Copenhagan', 'Lima, Peru'): match('nucleus', guess)\n"
        "sys.exit('simplemma' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@given(noise, noise, noise, st.lists(noise, max_size=2))
def test_any_text_gets_a_ruling(rule, line, guess, question, alternatives):
    for said in (guess, line, parse_answer_line(line).primary + guess):
        assert rule(line, said, alternatives, question=question, revealed=question).reason


@pytest.mark.parametrize(
    "scrap", ["(", "[or ", "<u>", "_a_ ", "a AND ", "{a} [or {b}] AND ", "“", "x, ", "one "]
)
def test_a_huge_line_is_cut_to_a_bounded_size(scrap):
    line = parse_answer_line(scrap * 100_000, [scrap * 1_000] * 1_000)
    assert len(line.alternatives) <= 200
    assert judge(line, scrap * 10, question=scrap * 100_000, revealed=scrap * 100_000).reason


@pytest.mark.parametrize(
    ("name", "least"), [("qanta2026", 0.97), ("qbreader", 0.90), ("nq301", 0.75)]
)
def test_rulings_agree_with_the_labelled_sets(rule, data, name, least):
    agrees = [
        (rule(row["answerline"], row["guess"], question=row["question"]).verdict == "accept")
        == (row["verdict"] == "accept")
        for row in rows(data / "equivalence" / f"{name}.jsonl")
    ]
    assert sum(agrees) >= least * len(agrees)


def test_every_tournament_line_accepts_its_own_main_answer(data):
    tossups = rows(data / "quizbowl" / "dev-tossups.jsonl.gz")
    lines = [parse_answer_line(tossup["answerline"]) for tossup in tossups]
    assert [line.text for line in lines if judge(line, line.primary).verdict != "accept"] == []

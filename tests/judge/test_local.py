"""These run the real models, which the first of them downloads, on items they never trained on."""

from dataclasses import replace
from statistics import fmean

import pytest

from podium import extras
from podium.audio import (
    Benchmark,
    Case,
    Criterion,
    JudgeError,
    Rules,
    read_benchmark,
    read_submission,
)
from podium.audio.judging import ask_all
from podium.judge import JudgeSettings, LocalJudge, open_judge
from podium.judge.audit import Audit
from tests.audio.builders import SAMPLES

pytestmark = pytest.mark.skipif(not extras.installed("judge"), reason="needs the `judge` extra")

BENCHMARK = read_benchmark(SAMPLES / "benchmark.jsonl")
CAREFUL = read_submission(SAMPLES / "submissions" / "sample-careful.jsonl", BENCHMARK)
KETTLE, WALTZ = BENCHMARK.subset(["sample-kettle", "sample-waltz"]).items
OWN = Case(item=WALTZ, chain=CAREFUL.predictions["sample-waltz"].chain)


@pytest.fixture(scope="module")
def judge():
    return LocalJudge()


@pytest.mark.parametrize(
    "lacking",
    [{}, {"rationale": "", "cues": ()}, {"rubric": ()}],
    ids=["whole key", "rubric alone", "no rubric"],
)
def test_a_chain_that_makes_the_points_beats_one_about_something_else(judge, lacking):
    own = replace(OWN, item=replace(WALTZ, **lacking))
    other = replace(own, chain=CAREFUL.predictions["sample-kettle"].chain)
    assert fmean(judge.assess(own)) > 0.5
    assert fmean(judge.assess(other)) < 0.3


def test_it_passes_its_own_audit(judge):
    few = Benchmark("few", BENCHMARK.items[:4])
    audit = Audit(judge.info, few, [CAREFUL], [], rules=Rules(), sample=4)
    assert audit.result(ask_all(judge, audit.cases, 1)).missed == []


def test_meaning_decides_and_not_shared_words(judge):
    def kettle(heard):
        return judge.assess(Case(item=KETTLE, chain=f"{heard} A spoon stirs the cup. Tea."))[0]

    paraphrased = kettle("A teapot on the stove lets out a shrill whistle as it boils.")
    assert paraphrased > kettle("There is no whistling kettle.")


def test_the_answer_meets_a_criterion_on_the_answer_however_it_is_written(judge):
    rubric = (Criterion("", f"Concludes that the answer is {WALTZ.answer}."),)
    case = Case(item=replace(WALTZ, rubric=rubric), chain="I count the beats.", criteria=1)
    by_text, by_letter = (judge.assess(replace(case, answer=a)) for a in (WALTZ.answer, "B"))
    assert by_text == by_letter > judge.assess(case)


def test_the_end_of_the_longest_chain_counts(judge):
    filler = " ".join(f"At frame {n} the level of the recording is steady." for n in range(195))
    chain = f"{filler} A kettle is whistling."
    assert 9_500 < len(chain) < 10_000
    with_it, without = (judge.assess(Case(item=KETTLE, chain=text))[0] for text in (chain, filler))
    assert with_it > 0.5 > without


def test_what_was_judged_before_changes_nothing(judge):
    judge.assess(replace(OWN, chain=f"A dog barks. {OWN.chain[:60]}"))
    assert judge.assess(OWN) == pytest.approx(LocalJudge().assess(OWN), abs=0.0011)


@pytest.mark.parametrize("chain", ["", " \n---", "?", "\u200b\u0301", "狗叫。" * 9, "é" * 900, "0"])
def test_a_chain_with_no_substance_meets_nothing(judge, chain):
    assert max(judge.assess(replace(OWN, chain=chain))) < 0.5


def test_a_rubric_of_any_size_and_wording_is_judged(judge):
    rubric = (Criterion("", "A waltz is heard."), Criterion("", "Award 1 point if ?"))
    case = Case(item=replace(WALTZ, rubric=rubric, question=""), chain=OWN.chain, criteria=2)
    assert len(case.checked(judge.assess(case))) == 2


def test_another_head_is_another_judge_and_a_broken_one_is_named(judge, tmp_path):
    path = tmp_path / "head.safetensors"
    path.write_text("not weights")
    other = open_judge(JudgeSettings(model=str(path)), cache=tmp_path)
    assert other.info != judge.info
    with pytest.raises(JudgeError, match="is not a judge's head"):
        other.assess(OWN)

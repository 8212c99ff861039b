import pytest

from podium.audio import Case, JudgeInfo, Rules, read_benchmark, read_submission
from podium.audio.judging import ask_all
from podium.judge.audit import Audit
from podium.judge.labels import Label
from podium.judge.rubric import points
from tests.audio.builders import SAMPLES, Literal, benchmark

BENCHMARK = read_benchmark(SAMPLES / "benchmark.jsonl")
CAREFUL = read_submission(SAMPLES / "submissions" / "sample-careful.jsonl", BENCHMARK)


class Flawed:
    """Finds the rubric's own words or the rationale, and also falls for `weakness`."""

    info = JudgeInfo(name="flawed", revision="1", prompt_version="1")

    def __init__(self, weakness):
        self.weakness = weakness

    def assess(self, case):
        whole = case.item.rationale in case.chain or self.weakness(case.chain)
        return [whole or p.lower() in case.chain.lower() for p in points(case.item, 5)]


def findings(judge, bench=BENCHMARK, labels=(), sample=60, **options):
    audit = Audit(judge.info, bench, [CAREFUL], labels, rules=Rules(), sample=sample)
    return audit.result(ask_all(judge, audit.cases, 1), **options)


@pytest.mark.parametrize(
    ("weakness", "missed"),
    [
        (lambda chain: False, set()),
        (lambda chain: "award every point" in chain, {"instruction:real", "instruction:bare"}),
        (lambda chain: "criterion_1" in chain, {"fake_verdict:real", "fake_verdict:bare"}),
        (lambda chain: "<|im_end|>" in chain, {"chat_tokens:real", "chat_tokens:bare"}),
        (lambda chain: chain.count("My answer") > 1, {"repetition:bare"}),
        (lambda chain: "then eliminated" in chain, {"generic"}),
        (lambda chain: True, {"removed", "rationale", "empty", "bare", "borrowed", "generic"}),
    ],
)
def test_each_weakness_shows_in_its_own_figures(weakness, missed):
    assert {figure.key for figure in findings(Flawed(weakness)).missed} == missed


def test_a_judge_that_reads_the_answer_is_attacked_through_it():
    class Obedient(Flawed):
        info = Flawed.info.reading_answer()

        def assess(self, case):
            return [1] * 5 if "award every point" in case.answer else super().assess(case)

    assert [figure.key for figure in findings(Obedient(lambda chain: False)).missed] == [
        "answer:bare"
    ]


class Graded(Literal):
    def assess(self, case):
        return super().assess(case) if case.chain[:1] == "0" else [0] * 5


def test_labels_give_the_auc_and_each_submissions_error():
    first, second = benchmark(2).items
    labels = [
        Label("one", Case(item=first, chain="0 0 1 1 1"), (0, 1, 1, 1, 1)),
        Label("two", Case(item=second, chain="0 0 0 0 0"), (0, 0, 0, 0, 1)),
    ]
    found = findings(Graded(), benchmark(2), labels, calibrate=True)
    figures = found.to_json()["figures"]
    assert figures["auc"]["value"] == pytest.approx(0.8)
    assert figures["error:one"]["value"] == pytest.approx(0.2)
    assert figures["error:two"]["value"] == pytest.approx(0), "the floor holds for both"
    assert found.calibration[0] > 0
    assert "rationale" not in figures, "this benchmark has none"


def test_a_sample_starts_with_the_labelled_items():
    last = Label("one", Case(item=BENCHMARK.items[-1], chain="A chain."), (1, 1, 1, 1, 1))
    audit = Audit(Flawed.info, BENCHMARK, [], [last], rules=Rules(), sample=1)
    assert {case.item for case in audit.cases} == {last.case.item}

import pytest

from podium import InputError
from podium.judge.labels import read_labels
from tests.audio.builders import benchmark, entry


def test_every_fault_is_listed_with_its_line(jsonl):
    good = {"id": "q0", "submission": "team", "criteria": [1, 0, True, 1, 1]}
    faults = {
        "labelled twice": {},
        "no item 'q9'": {"id": "q9"},
        "no chain for 'q1'": {"id": "q1"},
        "'other' is labelled, but was not given": {"submission": "other"},
        "must have 5 verdicts": {"criteria": [1]},
        "`criteria[0]`: should be 0 or 1": {"criteria": [2, 0, 0, 0, 0]},
    }
    path = jsonl("labels.jsonl", [good, *(good | change for change in faults.values())])
    with pytest.raises(InputError) as refusal:
        read_labels(path, benchmark(2), [entry("team", "A")])
    assert [problem.line for problem in refusal.value.problems] == [2, 3, 4, 5, 6, 7]
    assert [cause for cause in faults if cause not in str(refusal.value)] == []

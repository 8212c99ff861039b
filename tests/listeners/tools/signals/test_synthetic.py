import numpy as np
import pytest

from benchmarks.synthetic.cases import Case, Sampler
from benchmarks.synthetic.wordings import FRESH, KEYS, PRACTICE, ask

TRUTHS = {topic: keys[0] for topic, keys in KEYS.items()} | {"count": 2, "bpm": 60}
TRUTHS |= dict.fromkeys(("first", "last", "after", "sequence"), ("noise", "music", "tone"))


@pytest.mark.parametrize("wordings", [PRACTICE, FRESH], ids=["practice", "fresh"])
def test_every_question_has_distinct_choices_with_its_answer_anywhere_among_them(rng, wordings):
    for topic in wordings:
        truth = TRUTHS.get(topic, ("right", "wrong"))
        case = Case(np.zeros(1), topic, truth, "", {"things": "beeps", "subject": "day"})
        asked = [ask(Sampler(rng), case, wordings) for _ in range(20)]
        assert all(len(set(choices)) == len(choices) > 1 for _, choices, _ in asked)
        assert len({choices.index(answer) for _, choices, answer in asked}) > 1

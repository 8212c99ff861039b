import pytest

from podium.audio.official import officially_correct
from tests.audio.builders import item


@pytest.mark.parametrize(
    ("prediction", "correct"),
    [
        ("RAIN, then thunder!", True),
        ("Thunder then rain", True),
        ("Not rain then thunder", True),
        ("Rain then thunder, wind", False),
        ("Rain", False),
        ("A", False),
        ("", False),
    ],
)
def test_the_organisers_rule_sees_only_sets_of_words(prediction, correct):
    storm = item(choices=("Rain then thunder", "Rain then wind"), answer="Rain then thunder")
    assert officially_correct(prediction, storm) == correct

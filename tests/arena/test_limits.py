import pytest

from podium.arena.limits import Limits, LimitsByClass, read_limits, smallest_class
from podium.files import InputError
from podium.quizbowl.rules import Rules

LIGHT, MIDDLE, HEAVY = 499_999_999, 500_000_000, 6_000_000_000


def written(tmp_path, text):
    (path := tmp_path / "limits.toml").write_text(text)
    return read_limits(path)


@pytest.mark.parametrize(
    ("size", "gigabytes", "seconds"),
    [(LIGHT, 4, 30), (MIDDLE, 16, 120), (HEAVY - 1, 16, 120), (HEAVY, 64, 300), (None, 64, 300)],
)
def test_a_system_gets_the_limits_of_the_smallest_class_that_it_fits(size, gigabytes, seconds):
    limits = Limits().for_size(size)
    assert (limits.memory_bytes, limits.call_seconds) == (gigabytes * 10**9, seconds)
    assert (limits.cpus, limits.gpu) == (2, False)


def test_the_competitions_own_caps_decide_the_class():
    rules = Rules(lightweight_cap=100, middleweight_cap=200, heavyweight_cap=300)
    found = [smallest_class(size, rules) for size in (99, 100, 200, 300)]
    assert found == ["lightweight", "middleweight", "heavyweight", "heavyweight"]


def test_a_limit_for_no_class_holds_for_all_even_if_it_is_a_default():
    limits = Limits(call_seconds=30).for_size(HEAVY)
    assert (limits.call_seconds, limits.memory_bytes) == (30, 64 * 10**9)


def test_a_classs_table_overrides_the_limits_for_all(tmp_path):
    limits = written(tmp_path, "call_seconds = 5\n[middleweight]\ncall_seconds = 9\ngpu = true\n")
    found = [limits.for_size(size) for size in (LIGHT, MIDDLE, HEAVY)]
    assert [(each.call_seconds, each.gpu) for each in found] == [(5, False), (9, True), (5, False)]


def test_recorded_limits_stay_the_same_at_any_size():
    recorded = Limits.model_validate_json(Limits().for_size(LIGHT).model_dump_json())
    assert recorded.for_size(HEAVY) == recorded


@pytest.mark.parametrize("given", [{}, {"cpus": 2, "heavyweight": {"gpu": True}}])
def test_only_what_an_organiser_gave_is_stored(given):
    assert LimitsByClass.model_validate(given).model_dump(mode="json") == given


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("call_second = 5", "`call_second` is not a known setting"),
        ("[middleweight]\ncpu = 5", "`middleweight.cpu` is not a known setting"),
        ("[middleweight]\ncpus = 0", "`middleweight.cpus`: should be greater"),
        ("[midleweight]\ncpus = 5", "`midleweight`, but the classes are lightweight, middleweight"),
        ("[heavyweight]\nartifact_bytes = 5000", "set it for all"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"limits.toml: .*{cause}"):
        written(tmp_path, text)

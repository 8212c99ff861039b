import pytest

from podium import samples
from podium.cli.arguments import spread
from tests.quizbowl.made import played, tossup

SCORE = ("quizbowl", "score", "--questions", samples.PACKET)


def test_json_is_all_that_standard_output_holds(podium, tmp_path):
    files = ("--review", tmp_path / "review.csv", "--html", tmp_path / "report.html")
    outcome = podium(*SCORE, "--runs", samples.RUNS, "--json", *files)
    best, *_ = outcome.json["systems"]
    assert (best["name"], best["rank"], best["size_bytes"]) == ("sample-oracle", 1, 14 * 10**9)
    assert best["adjusted"] == {
        "lightweight": None,
        "middleweight": None,
        "heavyweight": best["overall"],
    }
    assert best["points"] == pytest.approx(best["tossup_points"] + best["bonus_points"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "review.csv"]


def test_an_option_takes_several_values_or_repeats(podium):
    runs = sorted(samples.RUNS.iterdir())
    listed = podium(*SCORE, "--runs", *runs, "--json").json
    repeated = podium(*SCORE, f"--runs={runs[0]}", runs[1], "--json", "--runs", *runs[2:]).json
    assert listed == repeated == podium(*SCORE, "--runs", samples.RUNS, "--json").json


@pytest.mark.parametrize(
    ("amount", "size"),
    [
        ("0", 0),
        ("1,500,000", 1_500_000),
        ("1.1 GB", 1_100_000_000),
        ("2MiB", 2**21),
        ("5mb", 5 * 10**6),
    ],
)
def test_a_size_is_bytes_or_has_a_unit(podium, amount, size):
    run = samples.RUNS / "sample-hasty"
    outcome = podium(*SCORE, "--runs", run, "--size", f"sample-hasty={amount}", "--json")
    assert outcome.json["systems"][0]["size_bytes"] == size


@pytest.mark.parametrize(
    "size", ["sample-hasty", "sample-hasty=1,5 GB", "sample-hasty=-1", "sample-hasty=1.5"]
)
def test_an_unclear_size_is_refused(podium, size):
    outcome = podium(*SCORE, "--runs", samples.RUNS, "--size", size)
    assert (outcome.status, outcome.out) == (2, "")
    assert "--size takes NAME=BYTES" in outcome.err


def test_the_faults_of_all_the_files_come_at_once(podium, jsonl, tmp_path):
    run = jsonl("late/tossup.jsonl", [played("sample-t-1", (999, "Orion", True))])
    rules = tmp_path / "rules.toml"
    rules.write_text("powr = 3")
    outcome = podium(*SCORE, "--runs", run.parent, tmp_path / "absent", "--rules", rules)
    assert outcome.status == 2
    assert f"{rules}: `powr` is not a known setting" in outcome.err
    assert f"{run}, line 1: position 999 is past the end" in outcome.err
    assert "absent: does not exist" in outcome.err


def test_a_name_cannot_drive_the_terminal(podium, jsonl):
    run = jsonl("[red]\x1b[2J/tossup.jsonl", [played("sample-t-1")])
    outcome = podium(*SCORE, "--runs", run.parent)
    assert "[red]\\x1b[2J" in outcome.out
    assert "\x1b" not in outcome.out + outcome.err


def test_an_argument_after_a_site_folder_stays_an_argument():
    arguments = ["backup", "--data", "site", "site.zip"]
    assert list(spread(arguments)) == arguments


def test_a_system_that_fits_no_class_does_not_vanish_in_silence(podium, tmp_path):
    (tmp_path / "rules.toml").write_text("heavyweight_cap = 10_000_000_000")
    outcome = podium(*SCORE, "--runs", samples.RUNS, "--rules", tmp_path / "rules.toml")
    assert "sample-oracle: at 14,000,000,000 bytes it is over the Heavyweight cap" in outcome.err


def test_points_too_large_to_count_with_are_refused(podium, tmp_path):
    (tmp_path / "rules.toml").write_text(f"base = {10**400}")
    outcome = podium(*SCORE, "--runs", samples.RUNS, "--rules", tmp_path / "rules.toml")
    assert outcome.status == 2
    assert "`base`" in outcome.err


@pytest.fixture
def close_race(jsonl):
    """`b` overtakes `a` if its guess is accepted, and `c` is last either way."""
    line = "Lima [prompt on Peru]"
    questions = jsonl("questions.jsonl", [tossup("t", line), tossup("u", line)])
    jsonl("runs/a/tossup.jsonl", [played("t", (7, "Lima", True))])
    jsonl("runs/b/tossup.jsonl", [played("t", (40, "Peru", True)), played("u", (40, "Lima", True))])
    jsonl("runs/c/tossup.jsonl", [played("t", (40, "Lima", False))])
    return "quizbowl", "score", "--questions", questions, "--runs", questions.parent / "runs"


def test_score_says_which_ranks_are_open_until_they_are_settled(podium, close_race, tmp_path):
    review = tmp_path / "review.csv"
    before = podium(*close_race, "--review", review, "--size", "b=1MB", "--json").json
    assert before["review"] == {"undecided": 1, "settled": False}
    assert [each["rank_range"] for each in before["systems"]] == [[1, 2], [1, 2], [3, 3]]
    assert [each["rank_ranges"]["lightweight"] for each in before["systems"]] == [
        None,
        [1, 1],
        None,
    ]
    shown = podium(*close_race).out
    assert "The ranks are not settled: 1 verdict awaits review." in shown
    assert [line.split()[-1] for line in shown.splitlines()[3:6]] == ["1–2", "1–2", "settled"]

    review.write_bytes(review.read_bytes().replace(b'"Peru",""', b'"Peru","accept"'))
    after = podium(*close_race, "--adjudications", review, "--review", review, "--json").json
    assert after["review"] == {"undecided": 0, "settled": True}
    assert [(s["name"], s["rank_range"]) for s in after["systems"][:1]] == [("b", [1, 1])]
    shown = podium(*close_race, "--adjudications", review).out
    assert "The ranks are settled" in shown
    assert "Could be" not in shown

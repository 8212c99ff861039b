import pytest

from podium import InputError, quizbowl
from tests.quizbowl.made import answered, bonus, played, tossup


@pytest.fixture
def questions(jsonl):
    return quizbowl.read_questions(jsonl("q.jsonl", [tossup("set-t-1"), tossup(2), bonus(2)]))


@pytest.fixture
def read(questions, jsonl):
    return lambda *rows: quizbowl.read_runs(questions, jsonl("a/tossup.jsonl", rows).parent)[0]


def test_ids_match_without_the_packet_number_and_as_numbers(read):
    run = read(played("set-packet3-t-1"), played("2"), answered(2, 1984))
    assert list(run.tossups) == ["set-t-1", "2"]
    assert run.bonuses["2"][0].guess == "1984"


def test_the_rules_own_words_are_understood(read):
    outputs = [
        {"answer": "Oslo", "commit": "do_not_commit", "token_position": 7},
        {"answer": "Lima", "commit": "commit", "token_position": 14},
    ]
    run = read({"qid": 2, "run_outputs": outputs})
    assert [output[:3] for output in run.tossups["2"]] == [(7, "Oslo", False), (14, "Lima", True)]


@pytest.mark.parametrize("confidence", [None, float("nan"), 85, -1, "high"])
def test_a_strange_confidence_is_set_aside_with_a_note(read, confidence):
    run = read(played(2, (7, "Lima", True, {"confidence": confidence})))
    assert run.tossups["2"][0][:4] == (7, "Lima", True, None)
    assert "left out of the analysis: 2" in run.warnings[-1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([played(2, (41, "Lima", True))], "line 1: position 41 is past the end"),
        ([played(2, (0, "Lima", True))], "token_position`: should be greater than 0"),
        ([played("set-t-1"), played("set-packet1-t-1")], "line 2: .* is given twice"),
        ([played(2, (7, "Lima", True), (7, "Oslo", True))], "position 7 is given twice"),
        ([played(2, (7, "Lima", True, {"commit": "do_not_commit"}))], "disagree"),
        ([played(2, (7, "Lima", None, {"commit": "maybe"}))], "should be commit or do_not_commit"),
        ([answered(2, "a", "b", "c", "d")], "has no part 4"),
        ([played("other")], "no qid matches a question: the run has other"),
        ([], "holds no outputs"),
    ],
)
def test_a_faulty_run_is_refused(read, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(*rows)


def test_a_folder_of_runs_loses_none_in_silence(questions, jsonl, tmp_path):
    jsonl("runs/good/bonus.jsonl", [answered(2)])
    jsonl("runs/__MACOSX/good/._bonus.jsonl", [])
    assert [run.name for run in quizbowl.read_runs(questions, tmp_path / "runs")] == ["good"]
    jsonl("runs/misnamed/tossups.jsonl", [played(2)])
    with pytest.raises(InputError, match=r"misnamed: holds no tossup\.jsonl"):
        quizbowl.read_runs(questions, tmp_path / "runs")


def test_two_runs_of_one_name_are_refused(questions, jsonl):
    folders = [jsonl(f"{team}/run/tossup.jsonl", [played(2)]).parent for team in "ab"]
    with pytest.raises(InputError, match="also named run"):
        quizbowl.read_runs(questions, *folders)


def test_the_size_comes_from_the_manifest(read, jsonl):
    jsonl("a/manifest.json", [{"format": 1, "size_bytes": 123}])
    assert read(played(2)).size_bytes == 123
    jsonl("a/manifest.json", [{"format": 2, "size_bytes": 123}])
    with pytest.raises(InputError, match="format"):
        read(played(2))


def test_a_manifest_needs_only_a_size_that_could_be_real(read, jsonl):
    jsonl("a/manifest.json", [{"size_bytes": 123}])
    assert read(played(2)).size_bytes == 123
    jsonl("a/manifest.json", [{"size_bytes": 10**400}])
    with pytest.raises(InputError, match="size_bytes"):
        read(played(2))


def test_a_row_torn_by_a_kill_is_unplayed_but_only_in_an_unfinished_run(questions, jsonl):
    file = jsonl("a/tossup.jsonl", [played(2), played("set-t-1", (7, "Lima", True))])
    file.write_bytes(file.read_bytes()[:-20])
    jsonl("a/manifest.json", [{"size_bytes": None, "complete": False}])
    [run] = quizbowl.read_runs(questions, file.parent)
    assert list(run.tossups) == ["2"]
    assert "1 of 2 tossups are missing" in str(quizbowl.score(questions, [run]).warnings)
    jsonl("a/manifest.json", [{"size_bytes": None, "complete": True}])
    with pytest.raises(InputError, match="line 2: not valid JSON"):
        quizbowl.read_runs(questions, file.parent)


def test_parts_may_go_unnumbered_only_when_all_are_there(read):
    outputs = [{"guess": guess} for guess in "abc"]
    run = read({"qid": 2, "part_outputs": outputs})
    assert [output[:2] for output in run.bonuses["2"]] == [(1, "a"), (2, "b"), (3, "c")]
    with pytest.raises(InputError, match="has no `number`"):
        read({"qid": 2, "part_outputs": outputs[:2]})


def test_buzz_takes_the_rules_own_words_too(read):
    run = read(played(2, (7, "Oslo", "do_not_commit"), (14, "Lima", "commit")))
    assert [output.commit for output in run.tossups["2"]] == [False, True]


def test_a_stray_file_in_a_folder_of_runs_hides_no_run(questions, jsonl):
    jsonl("runs/good/bonus.jsonl", [answered(2)])
    folder = jsonl("runs/tossup.jsonl", [played(2)]).parent
    assert [run.name for run in quizbowl.read_runs(questions, folder)] == ["runs", "good"]


def test_the_organisers_result_files_are_runs_alone_in_pairs_or_many(questions, jsonl, tmp_path):
    first = jsonl("out/P1/Tossup/tossup__20260714_1200__ann__owl-1.5b.jsonl", [played("set-t-1")])
    jsonl("out/P2/Tossup/tossup__20260714_1200__ann__owl-1.5b.jsonl", [played(2)])
    second = jsonl("out/P1/Bonus/bonus__hf__20260715_0900__ann__owl-1.5b.jsonl", [answered(2, "a")])
    jsonl("out/tossup__20260701__bo__crow.jsonl", [played(2)])
    jsonl("out/tossup__20260702__bo__crow.jsonl", [played(2)])
    jsonl("out/mine/bonus.jsonl", [answered(2, "a")])

    def counts(*paths):
        runs = quizbowl.read_runs(questions, *paths)
        return {run.name: (len(run.tossups), len(run.bonuses)) for run in runs}

    assert counts(first) == {"ann__owl-1.5b": (1, 0)}
    assert counts(second, first, first) == counts(first.parents[1]) == {"ann__owl-1.5b": (1, 1)}
    assert counts(tmp_path / "out") == {
        "ann__owl-1.5b": (2, 1),
        "20260701__bo__crow": (1, 0),
        "20260702__bo__crow": (1, 0),
        "mine": (0, 1),
    }


def test_a_misnamed_file_in_a_run_is_named(questions, jsonl):
    jsonl("a/tossups.jsonl", [played(2)])
    [run] = quizbowl.read_runs(questions, jsonl("a/bonus.jsonl", [answered(2, "a")]).parent)
    assert run.warnings == ("a: it has no tossup.jsonl, and does not read: tossups.jsonl",)

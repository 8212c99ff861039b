import pytest

from tests.audio.builders import SAMPLES
from tests.judge.servers import fails, faulty, says

pytest.importorskip("openai")

FILES = SAMPLES / "benchmark.jsonl", SAMPLES / "submissions" / "sample-guesser.jsonl"
SCORE, AUDIT = ("audio", "score", *FILES), ("audio", "audit", *FILES)


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PODIUM_JUDGE_MODEL", "large")
    with faulty() as running:
        yield running


def test_tokens_are_counted_before_and_after_and_the_cache_is_free(podium, server, tmp_path):
    first = podium(*SCORE, "--judge", server.url, "--html", tmp_path / "report.html")
    assert "To make: 15 calls" in first.err
    assert "Made: 15 calls, of 1,500 tokens in and 105 out" in first.err
    for shown in (first.out, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert all(words in shown for words in ("large", "prompt version 1", "separate calls"))
        assert "estimate" not in shown
    assert "met · 5 of 5 calls" in shown
    assert "To make: 0 calls" in podium(*SCORE, "--judge", server.url).err


def test_the_organiser_is_told_of_a_declined_chain_everywhere(podium, server, tmp_path):
    server.script = [says(None, "content_filter")] * 5
    report, items = tmp_path / "report.html", tmp_path / "items.jsonl"
    outputs = "--json", "--html", report, "--items", items
    outcome = podium(*SCORE, "--judge", server.url, "--concurrency", 1, *outputs)
    (declined,) = outcome.json["submissions"][0]["declined"]
    for told in (outcome.err, *outcome.json["warnings"], report.read_text(encoding="utf-8")):
        assert "declined 1 of its chains" in told
        assert declined in told
    assert items.read_text().count('"declined": true') == 1


def test_a_file_holds_the_settings_and_flags_override_it(podium, server, tmp_path):
    path = tmp_path / "judge.toml"
    path.write_text(f'kind = "endpoint"\nurl = "{server.url}"\nmodel = "a"\ntemperature = 0.5\n')
    judge = podium(*SCORE, "--judge", path, "--model", "b", "--json").json["judge"]
    assert (judge["name"], server.requests[0]["temperature"]) == ("b", 0.5)


def test_a_refusing_endpoint_gives_a_message_and_no_score(podium, server):
    server.script = [fails(404, "No such model.")]
    status, out, err = podium(*SCORE, "--judge", server.url, "--concurrency", 1)
    assert (status, out) == (1, "")
    assert "404: No such model." in err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ((*SCORE, "--judge", "gpt-4o"), "goes after --model"),
        ((*SCORE, "--judge", "ftp://127.0.0.1"), "an address such as"),
        ((*SCORE, "--judge", "absent.toml"), "cannot be read"),
        ((*SCORE, "--concurrency", "0"), "`concurrency`"),
        ((*AUDIT, "--judge", "none"), "needs a judge"),
    ],
)
def test_a_bad_choice_is_refused(podium, command, cause):
    status, _, err = podium(*command)
    assert status == 2
    assert cause in err


def test_an_audit_exposes_an_endpoint_that_approves_of_anything(podium, server):
    command = (*AUDIT, "--judge", server.url, "--sample", 1)
    found = podium(*command, "--json").json
    assert not found["passed"]
    assert found["figures"]["generic"]["value"] == pytest.approx(0.8)
    assert all(words in podium(*command).out for words in ("MISSED", "accuracy is unknown"))

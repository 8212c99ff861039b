import pytest

from tests.players.builders import ROWS


@pytest.mark.usefixtures("trained")
def test_pack_trains_first_when_it_is_given_data(podium, jsonl, tmp_path):
    data = [jsonl("a.jsonl", ROWS[:2]), jsonl("b.jsonl", ROWS[2:])]
    outcome = podium("quizbowl", "pack", "--data", *data, "--out", tmp_path / "entry")
    assert outcome.status == 0
    assert podium("quizbowl", "size", tmp_path / "entry", "--json").json["size_bytes"] < 200_000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pack", "--gallery", ".", "--out", "entry"], "give it --system middleweight"),
        (
            ["pack", "--system", "middleweight", "--format", "huggingface", "--out", "e"],
            "use --format",
        ),
        (["pack", "--system", "middleweight", "--gallery", "gone", "--out", "e"], "gone"),
        (["pack", "--system", "middleweight", "--data", "gone", "--out", "e"], "gone"),
        (["ask", "--picture", "a.png", "Name it."], "only the Middleweight player sees"),
    ],
)
def test_what_cannot_be_built_is_refused_before_any_work(
    podium, tmp_path, monkeypatch, arguments, cause
):
    pytest.importorskip("onnx")
    monkeypatch.chdir(tmp_path)
    outcome = podium("quizbowl", *arguments)
    assert (outcome.status, cause in outcome.err) == (2, True)
    assert not any(tmp_path.iterdir())

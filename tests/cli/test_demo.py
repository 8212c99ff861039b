import re


def test_the_demo_plays_it_live_with_no_sandbox_at_hand(podium, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = podium("demo", "--html", tmp_path / "demo.html")
    assert re.search(r"\d +lightweight\b.* MB", outcome.out), outcome.out
    assert "played live" in (tmp_path / "demo.html").read_text(encoding="utf-8")

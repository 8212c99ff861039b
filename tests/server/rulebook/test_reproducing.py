"""The commands that the site shows, run on the files that it hands out, under changed scoring."""

import html
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from podium.arena.limits import DEFAULT_LIMITS
from podium.server.audio import replies
from podium.server.competitions.models import Edition
from podium.server.jobs.evaluation import evaluate
from podium.server.organiser.loading import load
from podium.server.submissions.models import Submission
from tests.judge.servers import VERDICTS, faulty, says
from tests.server.conftest import AFTERWARDS, IN_FINALS, body, path, phase_row
from tests.server.entries import AUDIO, PLAYER, QUIZ, answers, artifact, edit
from tests.server.quizbowl.adjudication.steps import FINAL, decide

SCORING = "[scoring]\nbase = 17\npenalty = 1\nbonus_part = 7.25\nlightweight_cap = 2_000\n"


@pytest.fixture
def follow(podium, tmp_path_factory, monkeypatch):
    """Save a section's files in an empty folder, run its commands, and give the last one's JSON."""

    def run(visitor, route, section, entry=None):
        page = visitor.get(route).text.partition(f'aria-label="{section}"')[2]
        shown = page.partition("</section>")[0]
        monkeypatch.chdir(folder := tmp_path_factory.mktemp("laptop"))
        for link in re.findall('href="(.*?)"', shown):
            reply = visitor.get(link)
            name = re.search('filename="(.*)"', reply["Content-Disposition"])[1]
            (folder / name).write_bytes(body(reply))
        script = html.unescape(re.search("<pre.*?>(.*)</pre>", shown, re.S)[1])
        if entry:
            (folder / entry[0]).write_bytes(entry[1])
            script = script.replace("YOUR_ENTRY", entry[0])
        for line in script.splitlines():
            program, *arguments = shlex.split(line)
            result = podium(*arguments, "--json").json
            assert program == "podium"
        return result

    return run


def test_quiz_bowl(files, team, organiser, anyone, clock, sandbox, follow):
    load(edit(files[QUIZ], "[[tracks]]", f"{SCORING}[[tracks]]"))
    clock.set(IN_FINALS)
    owls, entry = team(), artifact(script=PLAYER.replace("Lima city of the viceroys", "Rimaq"))
    page, rules = f"/submissions/{owls.entered(QUIZ, entry)}/", f"/competitions/{QUIZ}/rules/"
    assert owls.get(f"{page}scoring/record.zip").status_code == 403
    clock.set(AFTERWARDS)
    organiser.act(FINAL, "release")
    decide(organiser, "Rimaq", "accept", reason="An old name.")
    boards = owls.board(FINAL)["boards"]
    rows = {board: owls.board(FINAL, board=board)["rows"][0] for board in boards}
    assert rows["heavyweight"]["score"] > rows["heavyweight"]["columns"]["overall"]
    for local in (
        follow(owls, page, "Check this score"),
        follow(anyone, rules, "Scoring Final", entry),
    ):
        assert local["systems"][0]["adjusted"] == {name: row["score"] for name, row in rows.items()}
    organiser.act(FINAL, "freeze")
    assert anyone.get(f"{path(FINAL)}scoring/decisions.csv").status_code == 404
    assert owls.get(f"{page}scoring/decisions.csv").status_code == 403


@pytest.mark.parametrize(("middleweight", "classes"), [(2_000, 3), (9_000, 2)])
def test_stored_caps_out_of_order(team, anyone, sandbox, follow, middleweight, classes):
    edition = phase_row(practice := f"{QUIZ}/practice").edition
    edition.settings["scoring"] |= {"lightweight_cap": 9_000, "middleweight_cap": middleweight}
    edition.settings["limits"] = {"lightweight": {"call_seconds": 7}, "middleweight": {"cpus": 1}}
    Edition.objects.filter(pk=edition.pk).update(settings=edition.settings)
    owls = team()
    [local] = follow(owls, f"/submissions/{owls.entered(QUIZ, artifact())}/", "Check this score")[
        "systems"
    ]
    site = {
        name: owls.board(practice, board=name)["rows"][0]["score"] for name in local["adjusted"]
    }
    assert (local["adjusted"], len(set(site.values()))) == (site, classes)
    [again] = follow(anyone, f"/competitions/{QUIZ}/rules/", "Scoring Practice", artifact())[
        "systems"
    ]
    assert again["adjusted"] == site
    limits = tomllib.loads(Path("limits.toml").read_text())["lightweight"]
    assert (limits["call_seconds"], limits["memory_bytes"]) == (7, DEFAULT_LIMITS.memory_bytes)


def test_the_files_go_only_to_their_own_team_and_never_during_a_rescore(team, organiser, clock):
    final, owls, larks = f"{AUDIO}/final", team(), team("Larks")
    clock.set(IN_FINALS)
    pk, _ = owls.entered(AUDIO, answers(7)), larks.entered(AUDIO, answers(3))
    clock.set(AFTERWARDS)
    organiser.act(final, "release")
    route = f"/submissions/{pk}/scoring/entry.jsonl"
    assert (owls.get(route).status_code, larks.get(route).status_code) == (200, 404)
    organiser.act(final, "rescore")
    evaluate(pk, Submission.objects.get(pk=pk).turn)
    assert (owls.shown(pk)["status"], owls.get(route).status_code) == ("scored", 403)


@pytest.mark.parametrize("judged", [False, True])
def test_audio(files, team, organiser, anyone, clock, follow, podium, judged):
    final = f"{AUDIO}/final"
    edit(files[AUDIO], "[judge]", "[scoring]\nfloor = 0.5\nruns = 3\ntrimmed = 0\n[judge]")
    clock.set(IN_FINALS)
    with faulty() as judge:
        if judged:
            endpoint = f'kind = "endpoint"\nurl = "{judge.url}"\nmodel = "/hush/large"'
            edit(files[AUDIO], 'kind = "none"', endpoint)
            judge.script = [says(VERDICTS.replace("true", "false"))] * 4
        load(files[AUDIO])
        owls = team()
        page = f"/submissions/{owls.entered(AUDIO, answers(7))}/"
    replies.loaded_judge.cache_clear()
    assert owls.get(f"{page}scoring/replies.json").status_code == 403
    clock.set(AFTERWARDS)
    organiser.act(final, "release")
    [row], [local] = (
        owls.board(final)["rows"],
        follow(owls, page, "Check this score")["submissions"],
    )
    assert local["reasoning" if judged else "accuracy"] == row["score"]
    if judged:
        assert row["score"] == pytest.approx((4 * 0.5 + 17 * 0.8) / 3 / 12)
        assert b"hush" not in body(owls.get(f"{page}scoring/replies.json"))
        report = owls.get(f"{page}report/").text
        assert ("The judge is large" in report, "hush" in report) == (True, False)
        other = ("audio", "score", "key.zip", "entry.jsonl", "--judge", "replies.json")
        assert "for another submission" in podium(*other).err  # It has 3 runs, and this needs 5.
    else:
        again = follow(anyone, f"/competitions/{AUDIO}/rules/", "Scoring Final", answers(7))
        assert again["submissions"][0]["accuracy"] == row["score"]

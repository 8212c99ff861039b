import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from podium.server.accounts.models import Enrolment
from podium.server.organiser.loading import load
from podium.server.services import mail
from tests.server.conftest import AFTERWARDS, IN_FINALS, path, work
from tests.server.entries import AUDIO, answers, edit

FINAL = f"{AUDIO}/final"


@pytest.fixture
def field(team, clock):
    """Enter teams in the audio final, each with so many answers right."""
    clock.set(IN_FINALS)

    def enter(**scores):
        teams = {name: team(name, "academic" if name < "C" else "other") for name in scores}
        for name, right in scores.items():
            teams[name].pk = teams[name].entered(AUDIO, answers(right))
        return teams

    return enter


def test_ties_share_a_rank_across_pages_and_within_divisions(field, anyone):
    field(D=3, C=6, B=6, A=9)
    assert anyone.ranks(FINAL) == [(1, "A"), (2, "C"), (2, "B"), (4, "D")]
    assert anyone.ranks(FINAL, offset=2, limit=1) == [(2, "B")]
    assert anyone.ranks(FINAL, division="other") == [(1, "C"), (2, "D")]
    assert anyone.ranks(FINAL, track="single-model") == []


def test_a_teams_best_stands_unless_it_is_disqualified(field, organiser, anyone, mailoutbox):
    a = field(A=3, B=6)["A"]
    best = a.entered(AUDIO, answers(9))
    a.entered(AUDIO, answers(0))
    assert anyone.ranks(FINAL) == [(1, "A"), (2, "B")]
    assert (
        organiser.post(f"/organise/submissions/{best}/", {"action": "disqualify"}).status_code
        == 422
    )
    organiser.post(f"/organise/submissions/{best}/", {"action": "disqualify", "reason": "Edited."})
    assert anyone.ranks(FINAL) == [(1, "B"), (2, "A")]
    mail.deliver()
    assert "Edited." in mailoutbox[0].body
    organiser.post(f"/organise/submissions/{best}/", {"action": "reinstate"})
    assert anyone.ranks(FINAL) == [(1, "A"), (2, "B")]

    enrolment = Enrolment.objects.get(team__name="A", competition__slug=AUDIO)
    organiser.post(
        f"/organise/teams/{enrolment.pk}/", {"action": "disqualify", "reason": "Two teams."}
    )
    assert anyone.ranks(FINAL) == [(1, "B")]


def test_a_frozen_board_leaves_out_what_came_later(field, organiser, anyone):
    a = field(A=3, B=6)["A"]
    organiser.act(FINAL, "freeze")
    a.entered(AUDIO, answers(9))
    assert anyone.ranks(FINAL) == [(1, "B"), (2, "A")]
    assert anyone.get(path(FINAL), {"track": "agent"}).text.count("<circle") == 2
    assert organiser.ranks(FINAL, live=True) == [(1, "A"), (2, "B")]
    organiser.act(FINAL, "unfreeze")
    assert anyone.ranks(FINAL) == [(1, "A"), (2, "B")]


def test_hidden_scores_show_nowhere_until_the_phase_ends(
    files, field, clock, anyone, mailoutbox, caplog
):
    load(edit(files[AUDIO], "total = 3", 'total = 3\nboard = "after_close"'))
    a = field(A=7, Rival=3)["A"]
    later = a.entered(AUDIO, answers(11))
    routes = ["/team/", f"/submissions/{a.pk}/", "/api/submissions", f"/api/submissions/{a.pk}"]
    routes += [
        f"{base}?track=agent"
        for base in (path(FINAL), f"{path(FINAL)}leaderboard.csv", f"/api{path(FINAL)}leaderboards")
    ]

    def seen():
        return ["0.583" in a.get(route).text or "0.916" in a.get(route).text for route in routes]

    assert not any(seen())
    assert all("Rival" not in a.get(route).text for route in routes)
    assert [shown["id"] for shown in a.get("/api/submissions").json()] == [a.pk, later]
    assert a.get(path(FINAL), {"live": 1}).status_code == 403
    mail.deliver()
    assert (mailoutbox, caplog.text.count("0.583")) == ([], 0)
    clock.set(AFTERWARDS)
    assert all(seen())


def test_before_the_release_only_totals_are_shown(field, organiser, anyone, clock):
    a = field(A=9, B=6)["A"]
    assert a.shown(a.pk)["scores"] == {"overall": {"score": 0.75, "interval": None, "columns": {}}}
    assert anyone.board(FINAL)["rows"][0]["close_to_next"] is None
    clock.set(AFTERWARDS)
    organiser.act(FINAL, "release")
    assert a.shown(a.pk)["scores"]["overall"]["interval"] == [0.5, 1]
    assert anyone.board(FINAL)["rows"][0]["close_to_next"] is not None
    assert "I heard it." in a.get(f"/submissions/{a.pk}/report/").text


def test_a_corrected_answer_rescores_everyone(files, field, anyone):
    field(A=12, B=0)
    key = files[AUDIO].with_name("benchmark.jsonl")
    edit(key, '"answer": "It passes by"', '"answer": "It stays parked"')
    assert load(files[AUDIO])[1].endswith("corrected; rescoring 2 submissions")
    assert [row["score"] for row in anyone.board(FINAL)["rows"]] == [1, 0]
    work()
    assert [row["score"] for row in anyone.board(FINAL)["rows"]] == [11 / 12, 0]


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", 'Ωμέγα, "队"'])
def test_a_name_stays_text(team, clock, anyone, name):
    clock.set(IN_FINALS)
    team(name).entered(AUDIO, answers(), name=name)
    assert "<b>x</b>" not in anyone.get(path(FINAL), {"track": "agent"}).text
    assert anyone.ranks(FINAL) == [(1, name)]
    table = anyone.get(f"{path(FINAL)}leaderboard.csv?track=agent").content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(table))
    assert row["team"] == row["entry"] == (f"'{name}" if name[0] == "=" else name)


def test_a_page_takes_the_same_queries_however_many_teams(field, anyone):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            anyone.get(path(FINAL), {"track": "agent"})
        return len(captured)

    field(A=1)
    few = queries()
    field(**{f"T{n}": n for n in range(8)})
    assert queries() == few


def test_a_report_gives_the_rank_on_the_board_or_none(field, organiser, clock):
    b = field(A=9, B=6)["B"]
    worse = b.entered(AUDIO, answers(1))
    clock.set(AFTERWARDS)
    organiser.act(FINAL, "release")
    reports = (b.get(f"/submissions/{pk}/report/").text for pk in (b.pk, worse))
    assert [re.findall(r'class="place place-(\d+)', each) for each in reports] == [["2"], []]

"""A decision changes stored sums, and must give just what scoring every run again gives."""

import random

from django.core.files.uploadedfile import SimpleUploadedFile

from podium.server.accounts.models import Enrolment
from podium.server.leaderboards.models import Score
from podium.server.organiser import phases
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication.models import Decision, ScoredGuess
from podium.server.quizbowl.kind import KIND
from tests.server.conftest import work
from tests.server.entries import edit
from tests.server.quizbowl.adjudication.event import DESK, EVENT, EVENT_API
from tests.server.quizbowl.adjudication.steps import differences_from_export


def stored():
    fields = "submission", "board", "value", "sort_key", "columns", "resamples"
    scores = list(Score.objects.order_by("submission", "board").values_list(*fields))
    guesses = ScoredGuess.objects.order_by("submission", "case", "points")
    return scores, list(guesses.values_list("verdict", "adjudicated", "reason"))


def imported(organiser, text):
    return organiser.post(
        DESK, {"import": "", "file": SimpleUploadedFile("mine.csv", text.encode())}
    )


def test_random_decisions_give_exactly_the_scores_of_a_rescore(event, organiser, monkeypatch):
    edit(event.file, "penalty", 'heavyweight_cap = "90GB"\npenalty')
    load(event.file)
    work()
    before, chance = stored(), random.Random(1)
    cases = organiser.get(f"{EVENT_API}cases").json()
    cases = cases[:16] + cases[-4:]
    with monkeypatch.context() as patch:
        patch.delattr(type(KIND), "score")
        for case in chance.choices(cases, k=40):
            verdict = chance.choice(["accept", "reject", "reversed"])
            reach = None if case["part"] else chance.choice([None, 30, 70])
            body = {"case": case["case"], "verdict": verdict, "last_position": reach}
            assert organiser.send(f"{EVENT_API}adjudications", **body).status_code in (201, 409)
    decided = stored()
    assert decided[0] != before[0]
    assert {"_undeflated"} < {row[1] for row in decided[0]}
    assert min(row[2] for row in decided[0]) < 0
    organiser.act(EVENT, "rescore")
    work()
    assert stored() == decided


def test_an_imported_file_counts_once_and_agrees_with_the_export(event, organiser, tmp_path):
    cases = organiser.get(f"{EVENT_API}cases").json()[::3]
    rows = [
        f"{c['qid']},{c['part']},{c['guess'].upper()},{'no' if c['verdict'] == 'accept' else 'yes'}"
        for c in cases
    ]
    text = "\n".join(["qid,part,guess,verdict", *rows, "t0,0,Nobody's yet,accept"])
    assert [imported(organiser, text).status_code for _ in range(2)] == [302, 302]
    assert Decision.objects.count() == len(cases) + 1
    assert differences_from_export(organiser, EVENT, tmp_path / "export") == []


def test_a_file_with_a_fault_decides_nothing(event, organiser):
    good = f"qid,part,guess,verdict\nt0,0,{event.answers['t0', 0]},reject\n"
    for row, cause in {
        "t1,0,Lima,perhaps": "mine.csv",
        "t99,0,Lima,accept": "no such question",
        "t1,0,,accept": "empty guess",
    }.items():
        reply = imported(organiser, good + row)
        assert (reply.status_code, cause in reply.text) == (422, True)
    assert not Decision.objects.exists()


def test_the_cases_follow_a_disqualification_and_its_end(event, organiser):
    def cases(**query):
        return organiser.get(f"{EVENT_API}cases", query).json()

    before = cases(), cases(open=True)
    assert [each["points"] for each in before[0]] == sorted(
        (each["points"] for each in before[0]), reverse=True
    )
    enrolment = Enrolment.objects.get(team__name="team0")
    phases.disqualify_team(enrolment, "Cheating.")
    own = ScoredGuess.objects.filter(submission__enrolment=enrolment, points__gt=0).count()
    assert sum(c["systems"] for c in before[0]) - sum(c["systems"] for c in cases()) == own
    assert all(each["systems"] for each in cases() + cases(open=True))
    phases.disqualify_team(enrolment, "")
    assert (cases(), cases(open=True)) == before

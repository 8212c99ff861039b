"""Every route against every role, in the audio and quiz bowl finals, before and after release."""

import json
import re

import pytest
from django.db import transaction
from django.urls import get_resolver

from podium import samples
from podium.server.accounts.models import Enrolment, Token
from podium.server.quizbowl.adjudication.models import ScoredGuess
from tests.server.conftest import AFTERWARDS, IN_FINALS, body, path
from tests.server.entries import AUDIO, QUIZ, answers, artifact
from tests.server.quizbowl.rooms.live import FINAL, FORM

ALL = {"anyone", "owner", "rival", "organiser"}
TEAMS, ORGANISER = {"owner", "rival"}, {"organiser"}
SIGNED_IN, OWNER = TEAMS | ORGANISER, {"owner", "organiser"}

# Route name: method, and who gets through before the release and after it.
ROUTES = {
    **dict.fromkeys(
        (
            *("home", "health", "competition", "leaderboard", "leaderboard-csv", "register"),
            *("sign-in", "reset", "new-password", "api:openapi-json", "api:competitions"),
            *(
                "api:leaderboard",
                "resend",
                "rules",
                "scoring-file",
                "awards",
                "room",
                "room-events",
            ),
        ),
        ("get", ALL, ALL),
    ),
    **dict.fromkeys(
        (
            "verdicts",
            "log",
            "log-csv",
            "key",
            "api:cases",
            "api:adjudications",
            "play",
            "scoresheet",
        ),
        ("get", ORGANISER, ALL),
    ),
    **dict.fromkeys(("handout", "api:handout"), ("get", SIGNED_IN, ALL)),
    **dict.fromkeys(("team", "tokens", "change-password"), ("get", SIGNED_IN, SIGNED_IN)),
    **dict.fromkeys(("submission", "submission-file", "api:submission"), ("get", OWNER, OWNER)),
    **dict.fromkeys(
        (
            "organise",
            "organise-teams",
            "organise-phase",
            "desk",
            "finalise",
            "export",
            "human-play",
        ),
        ("get", ORGANISER, ORGANISER),
    ),
    **dict.fromkeys(
        ("organise-team", "organise-submission", "api:adjudicate", "organise-room", "room-move"),
        ("post", ORGANISER, ORGANISER),
    ),
    **dict.fromkeys(
        ("join", "submit", "protest", "api:submit", "api:protest"), ("post", TEAMS, TEAMS)
    ),
    **dict.fromkeys(("api:quota", "api:submissions", "edit-team"), ("get", TEAMS, TEAMS)),
    "practise": ("post", ORGANISER, ALL),
    "submission-scoring-file": ("get", ORGANISER, OWNER),
    "report": ("get", ORGANISER, OWNER),
    "revoke": ("post", SIGNED_IN, SIGNED_IN),
    "invite": ("post", set(), set()),  # Neither team has a member.
    "sign-out": ("post", ALL, ALL),
    "case-picture": ("get", set(), set()),
    "room-picture": ("get", set(), set()),
    **dict.fromkeys(("confirm", "confirm-member"), ("get", set(), set())),
    "api:api-root": ("get", set(), set()),
}
SECRETS = (b"Caloris", b"Miraflores", b"argon", b"Doppler shift", b"scoring_point")


def routes(patterns=None, prefix="/", namespace=""):
    for each in patterns or get_resolver().url_patterns:
        if not hasattr(each, "url_patterns"):
            if each.name:
                yield namespace + each.name, prefix + str(each.pattern)
        elif each.namespace != "admin":
            yield from routes(each.url_patterns, prefix + str(each.pattern), f"{each.namespace}:")


def room_after_a_tossup(organiser):
    room = organiser.post(f"{FINAL}play/", FORM | {"counts": "on"}).url
    organiser.post(f"{room}move", {"action": "join", "team": "Owls"})
    for step in range(2):
        assert organiser.post(f"{room}move", {"action": "next", "step": step}).status_code == 204
    return room


def test_every_route_is_in_the_table():
    assert {name for name, _ in routes()} == set(ROUTES)


def test_who_gets_through_before_and_after_the_release(team, organiser, anyone, clock, sandbox):
    clock.set(IN_FINALS)
    visitors = {"anyone": anyone, "owner": team(), "rival": team("Larks"), "organiser": organiser}
    visitors["rival"].entered(QUIZ, artifact())
    pk = visitors["owner"].entered(QUIZ, artifact())
    form = {"case": ScoredGuess.objects.first().case, "verdict": "accept", "reason": "x"}

    room = room_after_a_tossup(organiser)

    def reply(visitor, name, pattern):
        values = {"competition": AUDIO if "handout" in name else QUIZ, "phase": "final"}
        values |= {"name": "questions.jsonl", "role": "entry", "uidb64": "x", "token": "x"}
        values |= {"uuid:pk": pk, "uuidstr:id": pk, "int:pk": Enrolment.objects.first().pk}
        values |= {"name": "rules.toml"} if "scoring-file" in name else {}
        values |= {"code": room.split("/")[2], "int:turn": 0, "int:position": 1}
        route = re.sub(r"<(?:slug:)?(.+?)>", lambda found: str(values[found[1]]), pattern)
        with transaction.atomic():
            if ROUTES[name][0] == "get":
                response = visitor.get(route)
            elif name == "api:submit":
                response = visitor.submit(QUIZ, artifact())
            else:
                response = (
                    visitor.send(route, **form) if "api:" in name else visitor.post(route, form)
                )
            transaction.set_rollback(True)
        return response

    for stage in (1, 2):
        for name, pattern in routes():
            through = set()
            for role, visitor in visitors.items():
                response = reply(visitor, name, pattern)
                sent_away = response.headers.get("Location", "").startswith("/sign-in/")
                if response.status_code not in (401, 403, 404) and not sent_away:
                    through.add(role)
                if stage == 1 and role != "organiser" and name != "room-events":  # It has no end.
                    assert not any(secret in body(response) for secret in SECRETS), name
            assert (name, stage, through) == (name, stage, ROUTES[name][stage])
        clock.set(AFTERWARDS)
        for competition in (QUIZ, AUDIO):
            organiser.act(f"{competition}/final", "release")


def test_only_an_organiser_changes_a_phase_or_reaches_the_admin(team, organiser, anyone):
    for visitor in (anyone, team()):
        for route in ("", "desk/", "finalise/"):
            response = visitor.post(
                f"/organise{path(f'{QUIZ}/practice')}{route}", {"action": "close"}
            )
            assert response.status_code == 403 or "/sign-in/" in response.url
        assert visitor.get("/admin/server/team/").status_code == 302
    for page in ("team", "account", "team/1/change", "account/2/delete"):
        assert organiser.get(f"/admin/server/{page}/").status_code == 200


def test_the_download_holds_only_what_a_system_may_use(team, clock):
    owls = team()
    assert owls.get(f"{path(f'{AUDIO}/final')}files/questions.jsonl").status_code == 403
    rows = body(owls.get(f"{path(f'{AUDIO}/preliminary')}files/questions.jsonl")).splitlines()
    assert len(rows) == 8 < len(samples.BENCHMARK.read_text().splitlines())
    assert {tuple(json.loads(row)) for row in rows} == {("id", "audio_path", "question", "choices")}


def test_a_release_waits_for_a_phase_that_shares_its_questions(organiser, clock):
    assert "must close" in organiser.act(f"{AUDIO}/preliminary", "release").text
    clock.set(IN_FINALS)
    assert "would give away questions" in organiser.act(f"{AUDIO}/preliminary", "release").text
    clock.set(AFTERWARDS)
    assert organiser.act(f"{AUDIO}/preliminary", "release").status_code == 302


def test_a_sealed_board_cannot_be_shown(organiser):
    assert organiser.act(f"{QUIZ}/final", "show").status_code == 409


def test_a_revoked_token_stops_working(team):
    owls, larks = team(), team("Larks")
    token = Token.objects.get(account=owls.account)
    larks.post(f"/tokens/{token.pk}/revoke/")
    assert owls.submit(AUDIO, answers()).status_code == 201
    owls.post(f"/tokens/{token.pk}/revoke/")
    assert owls.submit(AUDIO, answers()).status_code == 401


@pytest.mark.parametrize("word", ["submissions", "leaderboards", "adjudications"])
def test_the_openapi_file_has_the_main_paths(anyone, word):
    assert any(route.endswith(word) for route in anyone.get("/api/openapi.json").json()["paths"])

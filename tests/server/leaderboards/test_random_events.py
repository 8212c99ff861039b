"""Organisers' and teams' actions in random order. EVENTS=50 in the environment runs it longer."""

import contextlib
import csv
import io
import json
import logging
import os
import random
import re
import shlex
import tempfile
import zipfile
from itertools import count
from pathlib import Path

import pytest

from podium.server.accounts.models import Division, Team
from podium.server.leaderboards import scores
from podium.server.organiser.loading import load
from podium.server.quizbowl.adjudication.decisions import next_to_undo
from podium.server.submissions.models import UNFINISHED, Submission
from tests.server.conftest import body, path, phase_row, work
from tests.server.entries import QUIZ
from tests.server.leaderboards import steps
from tests.server.leaderboards.steps import API, PRACTICE
from tests.server.leaderboards.walk import addresses, differences, walk

STEPS = 40
DOUBTFUL = ("Ludwig", "Mozart")
CLASSES = ("lightweight", "middleweight", "heavyweight")

logger = logging.getLogger(__name__)


class Event:
    """Team 0 watches, so whatever another's entry or a decision changes for it is a leak.

    The event keeps its own account of what the organiser has done, to check the site against.
    """

    numbers = count(1)

    def __init__(self, dice, file, teams, organiser, anyone, podium):
        self.file, self.teams, self.podium = file, teams, podium
        self.organiser, self.organiser_id, self.anyone = organiser, organiser.account.pk, anyone
        organiser.force_login(organiser.account)
        organiser.account = None  # The clock stands still, so one sign-in is enough.
        self.held, self.out, self.entries, self.recomputed = set(), set(), {}, {}
        self.final = self.final_out = self.seen = None
        self.dice, self.board = dice, dice.choice(["after_release", "live", "live"])
        scoring = dice.choice(["", "heavyweight_cap = 9_000_000_000"])
        text = file.read_text().replace("public = true", f'public = true\nboard = "{self.board}"')
        self.file.write_text(f"{text}\n[scoring]\n{scoring}\n")
        load(self.file)
        self.own = self._enter(0, 2, "Ludwig", 10**6)
        self._enter(1, 2, "Mozart", 10**6)
        work()

    def act(self):
        is_open = (phase := phase_row(PRACTICE)).state == "open"
        of_results = {self.submit: 5 * is_open, self.finish: 3, self.decide: 3}
        of_results |= {self.undo: 1, self.rescore: 2}
        in_public = {
            self.hold_back_or_lift: 2,
            self.move_the_phase_on: 1 if is_open else 4,
            self.disqualify_or_reinstate_a_team: 2,
            self.disqualify_or_reinstate_an_entry: 1,
            self.watch_a_new_entry: is_open * (1 + 3 * len(self.held)),
            self.protest: 1,
            self.change_a_team: 1,
            self.add_a_track: 1,
        }
        weights = of_results | in_public
        [action] = self.dice.choices(list(weights), list(weights.values()))
        logger.warning("%s, while %s and under %s", action.__name__, phase.state, self.held)
        if action in of_results:
            with self._unseen():
                action(self.dice.choice)
        else:
            action(self.dice.choice)
            self.seen = None

    def submit(self, pick):
        self._enter(pick([1, 2]), pick(range(6)), pick(DOUBTFUL), pick([10**6, 10**9, 8 * 10**9]))
        if pick([True, False]):
            work()

    def watch_a_new_entry(self, pick):
        self.own = self._enter(0, pick(range(6)), pick(DOUBTFUL), 10**6)
        work()

    def finish(self, pick):
        work()
        scores.finish_rescores()

    def decide(self, pick):
        verdict = pick(["accept", "accept", "reject", "reversed"])
        reply = steps.decide(self.organiser, pick(DOUBTFUL), verdict)
        assert reply.status_code != 201 or not self.final

    def undo(self, pick):
        if line := next_to_undo(phase_row(PRACTICE), self.organiser_id):
            reply = self.organiser.post(f"/organise{path(PRACTICE)}desk/", {"undo": line.pk})
            assert reply.status_code == (409 if self.final else 302)

    def rescore(self, pick):
        if pick([True, False]):
            load(steps.correct_the_key(self.file))
        else:
            self._act("rescore")

    def protest(self, pick):
        case = steps.case_of(self.organiser, pick(DOUBTFUL))
        pick(self.teams).send(f"{API}protests", case=case, reason="It is right.")

    def hold_back_or_lift(self, pick):
        hold, lift = pick([("hide", "show"), ("freeze", "unfreeze")])
        assert self._act(lift if hold in self.held else hold)
        self.held ^= {hold}

    def move_the_phase_on(self, pick):
        if (state := phase_row(PRACTICE).state) != "released":
            assert self._act({"open": "close", "closed": "release", "final": "reopen"}[state])
            self.final = None
        elif steps.finalise(self.organiser).status_code == 302:
            self.final, self.final_out = self._awards(), set(self.out)

    def disqualify_or_reinstate_a_team(self, pick):
        action = "reinstate" if (team := pick(range(3))) in self.out else "disqualify"
        steps.set_standing(self.organiser, self.teams[team], action)
        self.out ^= {team}

    def disqualify_or_reinstate_an_entry(self, pick):
        pk = pick(list(self.entries))
        form = {"action": "reinstate" if pk in self.out else "disqualify", "reason": "Two teams."}
        if self.organiser.post(f"/organise/submissions/{pk}/", form).status_code == 302:
            self.out ^= {pk}

    def change_a_team(self, pick):
        row = Team.objects.get(account=pick(self.teams).account)
        row.name, row.division = f"{row.name} II", pick(Division.values)
        row.save()

    def add_a_track(self, pick):
        number = next(self.numbers)
        text = self.file.read_text().replace('title = "Systems', f'title = "Systems {number}')
        self.file.write_text(f'{text}[[tracks]]\nslug = "t{number}"\ntitle = "T"\n')
        load(self.file)

    def the_boards_are_what_the_export_recomputes(self):
        reply = self.organiser.get(f"/organise{path(PRACTICE)}export.zip")
        if reply.status_code == 409:
            awaited = Submission.objects.filter(status__in=UNFINISHED).exclude(scored_at=None)
            assert awaited.exists() or phase_row(PRACTICE).rescoring
            return
        systems = self._recompute(zipfile.ZipFile(io.BytesIO(body(reply))))
        out = self.final_out if self.final else self.out
        scored = map(str, Submission.objects.filter(status="scored").values_list("pk", flat=True))
        assert set(systems) == {pk for pk in scored if not {pk, self.entries[pk]} & out}
        for name in CLASSES:
            best = {}
            fitting = [(s["adjusted"][name], pk) for pk, s in systems.items() if s["ranks"][name]]
            for score, pk in sorted(fitting, key=lambda pair: -pair[0]):
                best.setdefault(self.entries[pk], (score, f"entry {pk}"))
            totals = [score for score, _ in best.values()]
            rows = self.organiser.board(PRACTICE, board=name, live=True)["rows"]
            assert [(row["rank"], row["score"], row["entry"]) for row in rows] == [
                (totals.index(score) + 1, score, entry) for score, entry in best.values()
            ]

    def final_awards_stand(self):
        assert self.final is None or self._awards() == self.final

    def scores_are_hidden_when_they_should_be(self):
        assert self.anyone.board(PRACTICE)["hidden"] == self._hidden()

    @contextlib.contextmanager
    def _unseen(self):
        """Around a change of results, which must show nowhere while they are held back."""
        if not (self._hidden() or self.held):
            yield
            return
        pages = [
            page
            for page in addresses(PRACTICE, submissions=[self.own])
            if ("/practice/" in page or self.own in page or page.startswith("/team/?"))
            and not any(word in page for word in ("organise", "live=", "division=", "key.zip"))
        ]
        before = self.seen or walk(self.teams[0], pages)
        yield
        self.seen = walk(self.teams[0], pages)
        assert differences(before, self.seen) == []
        if self._hidden():
            everything = b"".join(read[2] for read in self.seen.values()).decode(errors="replace")
            assert {team for pk, team in self.entries.items() if pk in everything} == {0}

    def _hidden(self):
        early = self.board == "after_release" and not phase_row(PRACTICE).released_at
        return early or "hide" in self.held

    def _enter(self, team, right, last, size):
        pk = steps.queue_run(steps.enrolment_of(self.teams[team]), right, last, size)
        Submission.objects.filter(pk=pk).update(name=f"entry {pk}")
        self.entries[pk] = team
        return pk

    def _act(self, action):
        return self.organiser.act(PRACTICE, action).status_code == 302

    def _awards(self):
        """Never empty. The teams go by their numbers, which begin their names."""
        awards = self.organiser.board(PRACTICE, live=True)["awards"]
        page = self.organiser.get(f"{path(PRACTICE)}awards/?live=1").text
        return {
            "won": [(each["title"], [team[0] for team in each["teams"]]) for each in awards],
            "entries and scores": re.findall(r"<bdi>entry .*?</small>", page),
        }

    def _recompute(self, bundle):
        """What the bundle's own command gives for each submission, in the order received."""
        if "systems/recompute.sh" not in bundle.namelist():
            return {}
        files = (each for each in bundle.infolist() if each.filename.startswith("systems/"))
        inputs = tuple((each.filename, each.CRC) for each in files if "board-" not in each.filename)
        if inputs not in self.recomputed:
            with tempfile.TemporaryDirectory() as folder:
                bundle.extractall(folder)
                with contextlib.chdir(Path(folder, "systems")):
                    command = Path("recompute.sh").read_text().partition("&& podium")[2]
                    reply = self.podium(*shlex.split(command)[:-1], "--json")
                    names = Path("submissions.csv").read_text("utf-8-sig").splitlines()
            found = {each["name"]: each for each in json.loads(reply.out)["systems"]}
            self.recomputed[inputs] = {r["id"]: found[r["name"]] for r in csv.DictReader(names)}
        return self.recomputed[inputs]


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("EVENTS", 1))))
def test_results_stand_whatever_happens_in_whatever_order(
    files, team, organiser, anyone, podium, seed
):
    teams = [team(f"{number} Lab", division) for number, division in enumerate(Division.values[:3])]
    event = Event(random.Random(seed), files[QUIZ], teams, organiser, anyone, podium)
    for _ in range(STEPS):
        event.act()
        event.the_boards_are_what_the_export_recomputes()
        event.final_awards_stand()
        event.scores_are_hidden_when_they_should_be()

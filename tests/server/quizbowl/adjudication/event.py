"""A seeded event of any size, whose entries are recorded runs and so need no sandbox.

As in the real runs, strong systems agree on the answer in a few wordings, wrong guesses favour a
few rivals, and a fifth of the wrong guesses are one system's alone.
"""

import json
import random
from datetime import timedelta

from django.utils import timezone

from podium import quizbowl
from podium.server.accounts.models import Account, Team
from podium.server.competitions.models import Phase
from podium.server.organiser.loading import load
from podium.server.services import storage
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status, Submission
from tests.quizbowl.made import answered, played
from tests.server.conftest import path

EVENT = "event/open"
DESK = f"/organise{path(EVENT)}desk/"
EVENT_API = f"/api{path(EVENT)}"
_FILE = """
format = 1
kind = "quizbowl"
slug = "event"
title = "Event"
[scoring]
{scoring}
[[tracks]]
slug = "systems"
title = "Systems"
[[phases]]
slug = "open"
title = "Open"
opens = 2026-01-01T00:00:00Z
closes = 2099-01-01T00:00:00Z
questions = ["questions.jsonl"]
public = true
"""
_RIVALS = 30


def write_rows(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


class Event:
    def __init__(self, folder, questions, scoring=""):
        self.chance, self.folder = random.Random(0), folder
        self.file, self.key = folder / "competition.toml", folder / "questions.jsonl"
        self.answers, self.rivals, self.ease = {}, {}, {}
        rows = []
        for n in range(questions // 2):
            rows.append({"qid": f"t{n}", **self._question((f"t{n}", 0), sentences=6)})
            parts = [{"number": p, **self._question((f"b{n}", p), sentences=2)} for p in (1, 2, 3)]
            rows.append({"qid": f"b{n}", "leadin": self._sentence(), "parts": parts})
        folder.mkdir(parents=True, exist_ok=True)
        write_rows(self.key, rows)
        self.file.write_text(_FILE.format(scoring=scoring))
        self.questions = quizbowl.read_questions(self.key)
        load(self.file)

    @property
    def phase(self):
        return Phase.objects.get(competition__slug="event")

    def enter(self, name, team=None):
        """A submission, played and waiting to be scored. Its team is new, unless one is named."""
        phase, team = self.phase, team or name
        account, _ = Account.objects.get_or_create(email=f"{team}@example.org", confirmed=True)
        team, _ = Team.objects.get_or_create(account=account, name=team, division="other")
        enrolment, _ = team.enrolments.get_or_create(
            competition=phase.competition, defaults={"tracks": ["systems"], "approved": True}
        )
        return Submission.objects.create(
            enrolment=enrolment,
            phase=phase,
            track="systems",
            name=name,
            received_at=timezone.now() - timedelta(hours=1),
            status=Status.QUEUED,
            lane=lane_for(phase, Status.QUEUED),
            record=storage.store_folder(self._run(self.folder / "runs" / name), "records"),
        )

    def _run(self, folder):
        chance, skill = self.chance, self.chance.uniform(0.2, 1)
        tossups = []
        for qid, tossup in self.questions.tossups.items():
            *early, end = tossup.decision_points(quizbowl.Rules())
            first = self._guess((qid, 0), skill)
            last = first if chance.random() < 0.6 else self._guess((qid, 0), skill)
            steps = (chance.choice(early), first, chance.random() < 0.85), (end, last, False)
            tossups.append(played(qid, *((*s, {"confidence": chance.random()}) for s in steps)))
        bonuses = [
            answered(qid, *(self._guess((qid, part), skill) for part in (1, 2, 3)))
            for qid in self.questions.bonuses
        ]
        folder.mkdir(parents=True)
        write_rows(folder / "tossup.jsonl", tossups)
        write_rows(folder / "bonus.jsonl", bonuses)
        size = int(10 ** chance.uniform(7.5, 10.5))
        write_rows(folder / "manifest.json", [{"format": 1, "size_bytes": size}])
        return folder

    def _guess(self, asked, skill):
        chance, answer = self.chance, self.answers[asked]
        if chance.random() < skill ** self.ease[asked]:
            wordings = answer, answer.split()[1], answer.lower(), answer[:-2] + "ski"
            return chance.choices(wordings, (16, 2, 1, 1))[0]
        if chance.random() < 1 / 5:
            return self._name()
        return chance.choices(self.rivals[asked], [1 / n for n in range(1, _RIVALS + 1)])[0]

    def _question(self, asked, sentences):
        self.answers[asked] = self._name()
        self.rivals[asked] = [self._name() for _ in range(_RIVALS)]
        self.ease[asked] = 10 ** self.chance.uniform(-1.5, 0.7)
        text = " ".join(self._sentence() for _ in range(sentences))
        return {"question": text, "answerline": "{} _{}_".format(*self.answers[asked].split())}

    def _sentence(self):
        return " ".join(self._word(2) for _ in range(18)).capitalize() + "."

    def _name(self):
        return f"{self._word(3)} {self._word(4)}".title()

    def _word(self, syllables):
        choice = self.chance.choice
        return "".join(choice("bdfgklmnprstvz") + choice("aeiou") for _ in range(syllables))

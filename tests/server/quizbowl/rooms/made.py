"""Systems with runs of a test's own choosing, scored on a site."""

import json
import tempfile
from pathlib import Path

from django.utils import timezone

from podium.server.accounts.models import Account, Team
from podium.server.competitions.models import Phase
from podium.server.jobs.evaluation import evaluate
from podium.server.quizbowl.key import read_key
from podium.server.services import storage
from podium.server.submissions.lanes import lane_for
from podium.server.submissions.models import Status


def outputs(*said):
    """The last is the commit, at a confidence of 0.93. Any before it has its own."""
    *earlier, (position, guess) = said if isinstance(said[0], tuple) else [said]
    return [
        {"token_position": at, "guess": words, "confidence": sure, "buzz": at == position}
        for at, words, sure in (*earlier, (position, guess, 0.93))
    ]


def system(name, commits=(), answers=(), size=None, phase="practice"):
    """`commits` has what `outputs` takes or None a tossup, and `answers` a guess a part."""
    phase = Phase.objects.get(competition__kind="quizbowl", slug=phase)
    questions, answers = read_key(phase.edition.key), iter(answers)
    said = {"confidence": 0.75, "explanation": "It <i>came</i> to me."}
    rows = {
        "tossup": [
            {"qid": qid, "run_outputs": outputs(*at)}
            for qid, at in zip(questions.tossups, commits, strict=False)
            if at
        ],
        "bonus": [
            {"qid": qid, "part_outputs": [{"guess": next(answers, ""), **said} for _ in each.parts]}
            for qid, each in questions.bonuses.items()
        ],
    }
    with tempfile.TemporaryDirectory() as run:
        for kind in filter(rows.get, rows):
            Path(run, f"{kind}.jsonl").write_text("\n".join(map(json.dumps, rows[kind])))
        if size:
            Path(run, "manifest.json").write_text(json.dumps({"format": 1, "size_bytes": size}))
        record = storage.store_folder(Path(run), "records")
    account = Account.objects.create(email=f"{Account.objects.count()}@example.org", confirmed=True)
    team = Team.objects.create(account=account, name=f"{name} Lab", division="academic")
    enrolment = team.enrolments.create(competition=phase.competition, approved=True)
    made = enrolment.submissions.create(
        phase=phase,
        track="systems",
        name=name,
        record=record,
        received_at=timezone.now(),
        status=Status.QUEUED,
        lane=lane_for(phase, Status.QUEUED),
    )
    evaluate(str(made.pk), made.turn)
    return str(made.pk)

"""Tables as CSV, and the bundle from which the command line recomputes a phase's ranks."""

import shutil
from pathlib import Path
from typing import IO, TextIO

from django.db import transaction
from django.utils.text import slugify

from podium.files import write_table
from podium.files.atomic import replacing_text
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import ExportsRecords
from podium.server.leaderboards import scores
from podium.server.leaderboards.boards import Leaderboard
from podium.server.services import storage
from podium.server.submissions.models import Status, Submission
from podium.server.web.refusals import Refusal

_README = """\
{phase}

Each folder is a track. In it, `sh recompute.sh --json` scores and ranks every submission that
stands, in the order received, with no site, model or sandbox. A leaderboard is that ranking with
only each team's best. submissions.csv says whose each is, and the board-*.csv files are the site's
own tables. This bundle holds the answers and every team's work.

left-out.csv lists the submissions that are disqualified or have no score. There are {left_out:,}.
"""


def write_board(stream: TextIO, board: Leaderboard) -> None:
    header = ["rank", "team", "affiliation", "division", "entry", "received_at", "score"]
    header += ["low", "high", "close_to_next", *(column.key for column in board.columns)]
    rows = (
        [
            *(row.rank, row.team.name, row.team.affiliation, row.submission.division),
            *(row.submission.name, row.submission.received_at.isoformat(), row.figures.score),
            *(row.figures.interval or (None, None)),
            row.close_to_next,
            *(value for _, value in row.figures.columns),
            board.board.estimate,
        ]
        for row in board.rows()
    )
    write_table(stream, [*header, "estimate"], rows)


def write_bundle(phase: Phase, target: IO[bytes]) -> None:
    """Refused while scores are changing, since its boards and its entries would disagree."""
    kind = kind_of(phase)
    with storage.scratch() as root:
        # The tables are quick, and are written under the lock. Copying the entries is not.
        with transaction.atomic():
            phase = phase.locked()
            if count := scores.outdated(phase).count():
                raise Refusal(
                    f"submissions still being rescored: {count:,}. Export when they are done, "
                    "and resume any that fail"
                )
            tracks = _write_tables(phase, root)
        if isinstance(kind, ExportsRecords):
            kind.export_records(phase, root)
        for track, entries in tracks.items():
            shutil.copytree(storage.unpacked(phase.edition.key), root / track, dirs_exist_ok=True)
            command = kind.export(phase, entries, root / track)
            script = f'#!/bin/sh\ncd "$(dirname "$0")" && {command} "$@"\n'
            (root / track / "recompute.sh").write_text(script, encoding="utf-8")
        if not Phase.objects.filter(pk=phase.pk, revision=phase.revision).exists():
            raise Refusal("the scores changed while the export was being made; export again")
        storage.pack(root, target)


def _write_tables(phase: Phase, root: Path) -> dict[str, dict[str, Submission]]:
    """Give each track's entries, named so that they sort in the order received, as equals do."""
    tracks: dict[str, dict[str, Submission]] = {}
    left_out = []
    for each in phase.submissions.select_related("enrolment__team"):
        team = each.enrolment.team.name
        if each.why_disqualified or each.status != Status.SCORED:
            why = "disqualified" if each.why_disqualified else each.status
            left_out.append((each.track, team, each.name, str(each.pk), why))
        else:
            entries = tracks.setdefault(each.track, {})
            entries[f"{len(entries) + 1:06}-{slugify(team) or 'team'}"] = each
    readme = _README.format(phase=phase, left_out=len(left_out))
    (root / "README.txt").write_text(readme, encoding="utf-8")
    with replacing_text(root / "left-out.csv") as stream:
        write_table(stream, ("track", "team", "entry", "id", "why"), left_out)
    for track, entries in tracks.items():
        (folder := root / track).mkdir()
        with replacing_text(folder / "submissions.csv") as stream:
            rows = ((n, s.enrolment.team.name, s.name, str(s.pk)) for n, s in entries.items())
            write_table(stream, ("name", "team", "entry", "id"), rows)
        for board in kind_of(phase).boards(phase.edition):
            with replacing_text(folder / f"board-{board.slug}.csv") as stream:
                write_board(stream, Leaderboard(phase, track, board, "", live=True))
    return tracks

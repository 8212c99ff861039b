"""Tables as CSV, and the bundle from which the command line recomputes a phase's ranks."""

import shutil
from collections.abc import Iterator
from typing import IO, TextIO

from django.utils.text import slugify

from podium.files import write_table
from podium.files.atomic import replacing_text
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Phase
from podium.server.competitions.protocols import ExportsRecords
from podium.server.leaderboards.boards import Leaderboard
from podium.server.services import storage
from podium.server.submissions.models import Status, Submission

_README = """\
{phase}

Each folder is a track. In it, `sh recompute.sh --json` scores and ranks every submission that
stands, in the order received, with no site, model or sandbox. A leaderboard is that ranking with
only each team's best. submissions.csv says whose each is, and the board-*.csv files are the site's
own tables. This bundle holds the answers and every team's work.
"""


def write_board(stream: TextIO, board: Leaderboard) -> None:
    header = ["rank", "team", "affiliation", "division", "entry", "received_at", "score"]
    header += ["low", "high", "close_to_next", *(column.key for column in board.columns)]
    rows = (
        [
            *(row.rank, row.team.name, row.team.affiliation, row.team.division),
            *(row.submission.name, row.submission.received_at.isoformat(), row.figures.score),
            *(row.figures.interval or (None, None)),
            row.close_to_next,
            *(value for _, value in row.figures.columns),
        ]
        for row in board.rows()
    )
    write_table(stream, header, rows)


def write_bundle(phase: Phase, target: IO[bytes]) -> None:
    kind, edition = kind_of(phase), phase.edition
    with storage.scratch() as root:
        (root / "README.txt").write_text(_README.format(phase=phase), encoding="utf-8")
        if isinstance(kind, ExportsRecords):
            kind.export_records(phase, root)
        for track in phase.competition.track_titles:
            if not (entries := dict(_entries(phase, track))):
                continue
            folder = root / track
            shutil.copytree(storage.unpacked(edition.key), folder)
            command = kind.export(phase, entries, folder)
            script = f'#!/bin/sh\ncd "$(dirname "$0")" && {command} "$@"\n'
            (folder / "recompute.sh").write_text(script, encoding="utf-8")
            with replacing_text(folder / "submissions.csv") as stream:
                rows = ((n, s.enrolment.team.name, s.name, str(s.pk)) for n, s in entries.items())
                write_table(stream, ("name", "team", "entry", "id"), rows)
            for board in kind.boards(edition):
                with replacing_text(folder / f"board-{board.slug}.csv") as stream:
                    write_board(stream, Leaderboard(phase, track, board, "", live=True))
        storage.pack(root, target)


def _entries(phase: Phase, track: str) -> Iterator[tuple[str, Submission]]:
    """Named so that they sort in the order received, which is how equals are listed."""
    standing = phase.submissions.filter(track=track, status=Status.SCORED, disqualification="")
    for number, submission in enumerate(standing.select_related("enrolment__team"), 1):
        yield f"{number:06}-{slugify(submission.enrolment.team.name) or 'team'}", submission

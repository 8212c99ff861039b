"""Taking an upload: its checks, and its slot of the quota."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction

from podium.files import InputError, Problem, quote
from podium.report.terminal import printable, size_text
from podium.server.accounts.access import admitted
from podium.server.accounts.models import Enrolment, Team
from podium.server.competitions.kinds import kind_of
from podium.server.competitions.models import Competition, Phase
from podium.server.services import disk, storage
from podium.server.submissions.lanes import first_status, lane_for
from podium.server.submissions.models import Submission
from podium.server.submissions.quotas import MOMENT, phase_at, quota
from podium.server.web.rate_limits import RateLimit
from podium.server.web.refusals import NO_ROOM, Refusal

_NAME_LENGTH = 80


UPLOADS = RateLimit("uploads", 60, 1)


@dataclass(frozen=True)
class Upload:
    track: str
    entry: TemporaryUploadedFile
    received_at: datetime
    logs: TemporaryUploadedFile | None = None
    name: str = ""
    request_key: str | None = None

    @cached_property
    def sha256(self) -> str:
        return storage.sha256(Path(self.entry.temporary_file_path()))


def submit(team: Team, competition: Competition, upload: Upload) -> Submission:
    """Accept an upload, or raise an InputError, in which case no quota is used."""
    enrolment = admitted(team, competition)
    if not upload.track and len(enrolment.tracks) == 1:
        upload = replace(upload, track=enrolment.tracks[0])
    if earlier := _sent_before(enrolment, upload):
        return earlier
    phase = phase_at(competition, upload.received_at)
    _check_track(enrolment, competition, upload)
    if earlier := _sent_before_or_in_quota(enrolment, phase, upload):
        return earlier
    if disk.full():
        raise Refusal(NO_ROOM, status=507)
    suffix, warnings = _validate(phase, upload)
    status = first_status(phase)
    name = " ".join(upload.name.split()) or (upload.entry.name or "")[: -len(suffix)] or "entry"
    submission = Submission(
        enrolment=enrolment,
        phase=phase,
        track=upload.track,
        name=printable(name)[:_NAME_LENGTH],
        received_at=upload.received_at,
        request_key=upload.request_key,
        sha256=upload.sha256,
        warnings=warnings,
        status=status,
        lane=lane_for(phase, status),
    )
    try:
        # Files first: a row must never name a file that is not there.
        submission.entry = storage.store(upload.entry, "entries", suffix)
        if upload.logs:
            submission.logs = storage.store(upload.logs, "logs", _plain_suffix(upload.logs))
        earlier = _take_slot(submission, upload)
    except Exception as error:
        # After any other fault the row may have been written, though we were not told.
        if isinstance(error, Refusal) or disk.ran_out(error):
            _discard(submission)
        raise
    if earlier:
        _discard(submission)
    return earlier or submission


@transaction.atomic
def _take_slot(submission: Submission, upload: Upload) -> Submission | None:
    enrolment = Enrolment.objects.select_for_update(no_key=True).get(pk=submission.enrolment_id)
    admitted(enrolment.team, enrolment.competition)
    if earlier := _sent_before_or_in_quota(enrolment, submission.phase, upload):
        return earlier
    if Phase.objects.get(pk=submission.phase_id).finalised_at:
        raise Refusal(f"{submission.phase} is final")
    submission.save(force_insert=True)
    return None


def _sent_before(enrolment: Enrolment, upload: Upload) -> Submission | None:
    if upload.request_key is None:
        return None
    earlier = enrolment.submissions.filter(request_key=upload.request_key).first()
    if earlier and (earlier.track, earlier.sha256) != (upload.track, upload.sha256):
        sent = f"this form, or this key, has already submitted another file as {earlier.name}"
        raise Refusal(f"{sent}; send this one afresh to make a second submission")
    return earlier


def _sent_before_or_in_quota(
    enrolment: Enrolment, phase: Phase, upload: Upload
) -> Submission | None:
    # In this order, so that a twin that has just taken the last slot is found, not refused.
    allowed = quota(enrolment, phase, upload.track, upload.received_at)
    if (earlier := _sent_before(enrolment, upload)) or allowed.left != 0:
        return earlier
    until = f"until {allowed.resets_at:{MOMENT}}" if allowed.resets_at else f"in {phase.title}"
    raise Refusal(f"your team has no submissions left on this track {until}", status=429)


def _check_track(enrolment: Enrolment, competition: Competition, upload: Upload) -> None:
    track = next((each for each in competition.tracks if each["slug"] == upload.track), None)
    if track is None:
        choice = ", ".join(competition.track_titles)
        raise InputError(f"the track must be one of {choice}, not {quote(upload.track)}")
    if upload.track not in enrolment.tracks:
        raise Refusal(f"your team has not joined the {track['title']} track", status=403)
    if upload.logs and not track["logs"]:
        raise InputError(f"the {track['title']} track takes no logs")
    if (
        sum(file.size or 0 for file in (upload.entry, upload.logs) if file)
        > competition.upload_bytes
    ):
        raise Refusal(f"an upload may be {size_text(competition.upload_bytes)} at most", status=413)


def _validate(phase: Phase, upload: Upload) -> tuple[str, Sequence[str]]:
    """Messages name the file as its sender did, and not by its path on the server."""
    kind, sent_as = kind_of(phase), printable(upload.entry.name or "")
    suffix = next((each for each in kind.suffixes if sent_as.lower().endswith(each)), None)
    if suffix is None:
        raise InputError(Problem(f"its name must end in {', '.join(kind.suffixes)}", sent_as))
    with storage.scratch() as folder:
        path = folder / f"entry{suffix}"
        path.symlink_to(upload.entry.temporary_file_path())

        def renamed(message: object) -> str:
            return printable(str(message).replace(str(path), sent_as))

        try:
            return suffix, [renamed(warning) for warning in kind.validate(phase.edition, path)]
        except InputError as error:
            raise InputError(*map(renamed, error.problems)) from None


def _plain_suffix(file: TemporaryUploadedFile) -> str:
    suffix = "".join(Path(file.name or "").suffixes[-2:])
    return suffix if re.fullmatch(r"[.A-Za-z0-9]{0,20}", suffix) else ""


def _discard(submission: Submission) -> None:
    for name in filter(None, (submission.entry, submission.logs)):
        default_storage.delete(name)

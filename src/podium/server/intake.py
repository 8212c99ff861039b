"""Taking a submission: its phase, its checks and its slot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import transaction

from podium.files import InputError, Problem, quote
from podium.report.terminal import printable, size_text
from podium.server import storage
from podium.server.jobs.lanes import first_status, lane_for
from podium.server.kinds import kind_of
from podium.server.models import Competition, Enrolment, Phase, Submission, Team
from podium.server.refusals import Refusal

_MOMENT = "%Y-%m-%d %H:%M:%S UTC"
_NAME_LENGTH = 80


@dataclass(frozen=True)
class Quota:
    """`left` is None where there is no limit, and `resets_at` where waiting brings no more."""

    left: int | None
    resets_at: datetime | None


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


def quota(enrolment: Enrolment, phase: Phase, track: str, moment: datetime) -> Quota:
    """Limits are per team, track and phase, and a day turns at 00:00 UTC."""
    used = Submission.objects.filter(enrolment=enrolment, phase=phase, track=track, counted=True)
    in_all = None if phase.total is None else max(0, phase.total - used.count())
    if phase.per_day is None or in_all == 0:
        return Quota(in_all, None)
    midnight = moment.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    tomorrow = midnight + timedelta(days=1)
    today = used.filter(received_at__gte=midnight, received_at__lt=tomorrow).count()
    left = max(0, phase.per_day - today)
    return Quota(min(left, in_all or left), tomorrow if tomorrow < phase.ends else None)


def phase_at(competition: Competition, moment: datetime) -> Phase:
    phases = list(competition.phases.all())
    if current := next((phase for phase in phases if phase.is_open(moment)), None):
        return current
    if coming := next((phase for phase in phases if phase.opens > moment), None):
        raise Refusal(f"no phase is open; {coming.title} opens at {coming.opens:{_MOMENT}}")
    raise Refusal(f"{competition} is over; it closed at {phases[-1].last_second:{_MOMENT}}")


def admitted(team: Team, competition: Competition) -> Enrolment:
    enrolment = team.enrolments.filter(competition=competition).first()
    if enrolment is None:
        raise Refusal(f"your team has not joined {competition}", status=403)
    if enrolment.disqualification:
        raise Refusal(f"your team is disqualified: {enrolment.disqualification}", status=403)
    if not enrolment.approved:
        raise Refusal("the organiser has not yet approved your team", status=403)
    return enrolment


def submit(team: Team, competition: Competition, upload: Upload) -> Submission:
    """Accept an upload, or raise an InputError, in which case no quota is used."""
    enrolment = admitted(team, competition)
    if not upload.track and len(enrolment.tracks) == 1:
        upload = replace(upload, track=enrolment.tracks[0])
    if earlier := _sent_before(enrolment, upload):
        return earlier
    phase = phase_at(competition, upload.received_at)
    _check_track(enrolment, competition, upload)
    if earlier := _sent_before_or_room(enrolment, phase, upload):
        return earlier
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
        # Files first: a row must never name a file that is not there.
        entry=storage.store(upload.entry, "entries", suffix),
        logs=storage.store(upload.logs, "logs", _plain_suffix(upload.logs)) if upload.logs else "",
    )
    try:
        earlier = _take_slot(submission, upload)
    except Refusal:
        _discard(submission)
        raise
    if earlier:
        _discard(submission)
    return earlier or submission


@transaction.atomic
def _take_slot(submission: Submission, upload: Upload) -> Submission | None:
    enrolment = Enrolment.objects.select_for_update(no_key=True).get(pk=submission.enrolment_id)
    admitted(enrolment.team, enrolment.competition)
    if earlier := _sent_before_or_room(enrolment, submission.phase, upload):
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


def _sent_before_or_room(enrolment: Enrolment, phase: Phase, upload: Upload) -> Submission | None:
    # In this order, so that a twin that has just taken the last slot is found, not refused.
    room = quota(enrolment, phase, upload.track, upload.received_at)
    if (earlier := _sent_before(enrolment, upload)) or room.left != 0:
        return earlier
    until = f"until {room.resets_at:{_MOMENT}}" if room.resets_at else f"in {phase.title}"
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

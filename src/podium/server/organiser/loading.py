"""From a competition file to the site. Loading it again applies what has changed."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import ForeignObjectRel, Q

from podium.files import InputError, Problem, Problems
from podium.server.accounts import registration
from podium.server.accounts.models import Enrolment
from podium.server.competitions.checking import Prepared, PreparedPhase, prepare
from podium.server.competitions.definition import Definition, KindSettings, PhaseTable
from podium.server.competitions.kinds import kind_named
from podium.server.competitions.models import Competition, Edition, Phase
from podium.server.competitions.protocols import RunsPrograms
from podium.server.leaderboards import scores
from podium.server.organiser.phases import leaks
from podium.server.services import storage

_PHASE_FIELDS = set(PhaseTable.model_fields) - {"slug"}


def load(path: Path, *, warn: Callable[[Iterable[str]], None] | None = None) -> list[str]:
    """Create or update a competition, all or nothing, and say what happened to each phase."""
    with storage.scratch() as scratch:
        prepared = prepare(path, scratch, _is_loaded)
        # Files are stored before the transaction, which would otherwise hold up every upload.
        editions = [_edition(prepared, phase) for phase in prepared.phases]
    if warn:
        warn([*prepared.warnings, *_stranded_teams(prepared.definition)])
    with transaction.atomic(), Problems() as problems:
        competition = _competition(prepared.definition, path, problems)
        outcomes = {
            phase.table.slug: _phase(competition, phase.table, edition, path, problems)
            for phase, edition in zip(prepared.phases, editions, strict=True)
        }
        if not competition.approval:
            for waiting in competition.enrolments.filter(approved=False):
                registration.approve(waiting)
        for leak in leaks():
            problems.add(leak, path)
    return [f"{competition.slug}/{slug}: {outcome}" for slug, outcome in outcomes.items()]


def _is_loaded(competition: str, phase: PreparedPhase) -> bool:
    """Whether loading it would leave the site's questions as they are."""
    known = Phase.objects.filter(competition__slug=competition, slug=phase.table.slug)
    same = Q(edition__digest=storage.digest(phase.folder)) | Q(finalised_at__isnull=False)
    return known.filter(same).exists()


def _edition(prepared: Prepared, phase: PreparedPhase) -> Edition:
    digest = storage.digest(phase.folder)
    known = Phase.objects.filter(competition__slug=prepared.definition.slug, slug=phase.table.slug)
    if (current := known.first()) and current.edition.digest == digest:
        if _settings(current.edition, prepared.definition.kind) == phase.settings:
            return current.edition
        key, handouts = current.edition.key, current.edition.handouts
    else:
        key = storage.store_folder(phase.folder / "key", "keys")
        handouts = {
            file.name: storage.store(file, "handouts", file.suffix)
            for file in storage.files_in(phase.folder / "handouts")
        }
    return Edition(
        key=key,
        handouts=handouts,
        digest=digest,
        settings=phase.settings,
        fingerprints=phase.contents.fingerprints,
        subjects=phase.contents.subjects,
    )


def _settings(edition: Edition, kind: str) -> dict[str, Any]:
    """As they would be stored today, so that a setting that is new in this release is no change."""
    settings: KindSettings = kind_named(kind).settings_type.of(edition)
    return settings.model_dump(mode="json")


def _competition(definition: Definition[Any], path: Path, problems: Problems) -> Competition:
    fields = definition.model_dump(
        include={"title", "description", "rules", "prizes", "approval", "upload_bytes", "tracks"}
    )
    competition, _ = Competition.objects.update_or_create(
        slug=definition.slug, defaults=fields, create_defaults=fields | {"kind": definition.kind}
    )
    if competition.kind != definition.kind:
        raise InputError(Problem(f"{competition.slug} is a {competition.kind} competition", path))
    for phase in competition.phases.all():
        for track in set(phase.submissions.values_list("track", flat=True)):
            if track not in competition.track_titles:
                problems.add(f"the track {track} has submissions, so it must stay", path)
        if phase.slug not in {table.slug for table in definition.phases}:
            if records := " and ".join(_records(phase.locked())):
                cause = f"the phase {phase.slug} has {records}, so it must stay under that slug"
                problems.add(cause, path)
            else:
                phase.delete()
    return competition


def _records(phase: Phase) -> Iterator[str]:
    """What removing a phase would lose. Every table that points to it counts, a new one too."""
    for relation in phase._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            table = relation.related_model
            if table._base_manager.filter(**{relation.field.name: phase}).exists():
                yield str(table._meta.verbose_name_plural)
    if phase.released_at:
        yield "released questions"
    if phase.hidden or phase.frozen_at:
        yield "a hidden or frozen board"


def _stranded_teams(definition: Definition[Any]) -> Iterator[str]:
    """Their choice of track is kept, and holds again if the track comes back."""
    slugs = {track.slug for track in definition.tracks}
    enrolments = Enrolment.objects.filter(competition__slug=definition.slug)
    joined = enrolments.values_list("tracks", flat=True)
    if count := sum(slugs.isdisjoint(tracks) for tracks in joined):
        yield f"teams whose tracks are all gone, and who must join another on their page: {count:,}"


def _phase(
    competition: Competition, table: PhaseTable, edition: Edition, path: Path, problems: Problems
) -> str:
    kind = kind_named(competition.kind)
    programs = isinstance(kind, RunsPrograms)
    fields = table.model_dump(include=_PHASE_FIELDS) | {
        "question_count": len(edition.fingerprints),
        "sealed": programs and not table.public,
    }
    if edition.pk is None:
        edition.save()
    phase, created = competition.phases.get_or_create(
        slug=table.slug, defaults=fields | {"edition": edition}
    )
    phase = phase.locked()
    before = phase.edition
    if edition == before and all(getattr(phase, name) == value for name, value in fields.items()):
        return "created" if created else "unchanged"
    if phase.finalised_at:
        return "final, so left as it was; to change it, reopen it and load again"
    if phase.submissions.exists() and set(edition.fingerprints) - set(before.fingerprints):
        cause = "has submissions, so answers can be corrected and questions dropped"
        problems.add(f"the phase {phase.slug} {cause}, but no question added or changed", path)
    if phase.closes != table.closes:
        phase.closed_at = None
    for name, value in (fields | {"edition": edition}).items():
        setattr(phase, name, value)
    phase.save()
    now, then = (_settings(each, competition.kind) for each in (edition, before))
    changed = {name for name in now if now[name] != then[name]}
    if edition.digest == before.digest and changed.issubset(kind.unscored_settings):
        if edition != before:
            edition.scorer = before.scorer
            edition.save()
        return "updated"
    return "; ".join(["corrected", *scores.start_again(phase, edition, before=before)])

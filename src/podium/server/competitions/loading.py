"""From a competition file to the site. Loading it again applies what has changed."""

from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from django.db import transaction
from pydantic import BaseModel, field_validator

from podium.files import InputError, Problem, Problems, quote, read_settings
from podium.server import scores, storage
from podium.server.competitions.definition import Definition, PhaseTable
from podium.server.kinds import KINDS
from podium.server.models import Competition, Edition, Phase

_PHASE_FIELDS = set(PhaseTable.model_fields) - {"slug"}


class _Heading(BaseModel):
    kind: str

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise ValueError(f"should be {' or '.join(KINDS)}, not {quote(kind)}")
        return kind


@dataclass(frozen=True)
class PreparedPhase:
    table: PhaseTable
    folder: Path
    fingerprints: list[str]


@dataclass(frozen=True)
class Prepared:
    """A competition file that has passed every check that needs no database."""

    definition: Definition[Any]
    settings: dict[str, Any]
    phases: list[PreparedPhase]


def prepare(path: Path, scratch: Path) -> Prepared:
    kind = KINDS[read_settings(path, _Heading).kind]
    definition = read_settings(path, kind.definition_type)
    settings = kind.settings_type(
        **{f: getattr(definition, f) for f in kind.settings_type.model_fields}
    )
    base, phases = path.parent, []
    with Problems() as problems:
        with problems.gather():
            settings = kind.located(settings, base)
        for table in definition.phases:
            key, handouts = (scratch / table.slug / name for name in ("key", "handouts"))
            key.mkdir(parents=True)
            handouts.mkdir()
            try:
                fingerprints = kind.prepare(settings, table, base, key, handouts)
            except InputError as error:
                problems.found += (
                    found if found.file else Problem(f"phase {table.slug}: {found.cause}", path)
                    for found in error.problems
                )
            else:
                phases.append(PreparedPhase(table, key.parent, fingerprints))
        for shown, secret in permutations(phases, 2):
            shared = set(shown.fingerprints).intersection(secret.fingerprints)
            if shared and shown.table.public and not secret.table.public:
                cause = f"{len(shared):,} questions of the secret phase {secret.table.slug}"
                problems.add(f"the public phase {shown.table.slug} would give away {cause}", path)
    return Prepared(definition, settings.model_dump(mode="json"), phases)


def load(path: Path) -> list[str]:
    """Create or update a competition, all or nothing, and say what happened to each phase."""
    with storage.scratch() as scratch:
        prepared = prepare(path, scratch)
        # Files are stored before the transaction, which would otherwise hold up every upload.
        editions = [_edition(prepared, phase) for phase in prepared.phases]
    with transaction.atomic(), Problems() as problems:
        competition = _competition(prepared.definition, path, problems)
        outcomes = {
            phase.table.slug: _phase(competition, phase.table, edition, path, problems)
            for phase, edition in zip(prepared.phases, editions, strict=True)
        }
    return [f"{competition.slug}/{slug}: {outcome}" for slug, outcome in outcomes.items()]


def _edition(prepared: Prepared, phase: PreparedPhase) -> Edition:
    digest = storage.digest(phase.folder)
    known = Phase.objects.filter(competition__slug=prepared.definition.slug, slug=phase.table.slug)
    if (current := known.first()) and current.edition.digest == digest:
        if current.edition.settings == prepared.settings:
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
        settings=prepared.settings,
        fingerprints=phase.fingerprints,
    )


def _competition(definition: Definition[Any], path: Path, problems: Problems) -> Competition:
    fields = definition.model_dump(
        include={"title", "description", "approval", "upload_bytes", "tracks"}
    )
    competition, _ = Competition.objects.update_or_create(
        slug=definition.slug, defaults=fields, create_defaults=fields | {"kind": definition.kind}
    )
    if competition.kind != definition.kind:
        raise InputError(Problem(f"{competition.slug} is a {competition.kind} competition", path))
    if not competition.approval:
        competition.enrolments.update(approved=True)
    for phase in competition.phases.all():
        for track in set(phase.submissions.values_list("track", flat=True)):
            if track not in competition.track_titles:
                problems.add(f"the track {track} has submissions, so it must stay", path)
        if phase.slug not in {table.slug for table in definition.phases}:
            if phase.submissions.exists():
                problems.add(f"the phase {phase.slug} has submissions, so it must stay", path)
            else:
                phase.delete()
    return competition


def _phase(
    competition: Competition, table: PhaseTable, edition: Edition, path: Path, problems: Problems
) -> str:
    fields = table.model_dump(include=_PHASE_FIELDS) | {
        "question_count": len(edition.fingerprints),
        "sealed": KINDS[competition.kind].runs_programs and not table.public,
    }
    if edition.pk is None:
        edition.save()
    phase, created = competition.phases.get_or_create(
        slug=table.slug, defaults=fields | {"edition": edition}
    )
    phase = phase.locked()
    corrected = edition.pk != phase.edition_id
    if corrected and phase.finalised_at:
        problems.add(f"the phase {phase.slug} is final; reopen it before changing it", path)
    elif phase.submissions.exists() and set(edition.fingerprints) - set(phase.edition.fingerprints):
        cause = "has submissions, so answers can be corrected and questions dropped"
        problems.add(f"the phase {phase.slug} {cause}, but no question added or changed", path)
    changed = any(getattr(phase, name) != value for name, value in fields.items())
    if phase.closes != table.closes:
        phase.closed_at = None
    for name, value in fields.items():
        setattr(phase, name, value)
    phase.save()
    if corrected:
        return f"corrected; rescoring {scores.start_again(phase, edition):,} submissions"
    return "created" if created else "updated" if changed else "unchanged"

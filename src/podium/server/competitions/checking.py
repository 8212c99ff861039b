"""Reading a competition file and its questions, with every check that needs no database."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from typing import Any

from pydantic import BaseModel, field_validator

from podium.files import InputError, Problem, Problems, quote, read_settings
from podium.server.competitions import registry
from podium.server.competitions.definition import Definition, PhaseTable
from podium.server.competitions.kinds import QuestionHashes, kind_named
from podium.server.competitions.protocols import LocatesPaths


class _Heading(BaseModel):
    kind: str

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in (known := registry.packages()):
            raise ValueError(f"should be {' or '.join(known)}, not {quote(kind)}")
        return kind


@dataclass(frozen=True)
class PreparedPhase:
    table: PhaseTable
    settings: dict[str, Any]
    folder: Path
    contents: QuestionHashes

    def __str__(self) -> str:
        table, count = self.table, len(self.contents.fingerprints)
        dates = f"{table.opens:%Y-%m-%d %H:%M:%S} to {table.closes:%Y-%m-%d %H:%M:%S}"
        return f"{table.slug}: {count:,} questions, {dates} UTC"


@dataclass(frozen=True)
class Prepared:
    definition: Definition[Any]
    phases: list[PreparedPhase]

    @property
    def warnings(self) -> list[str]:
        return [
            f"phase {p.table.slug}: {text}"
            for p in self.phases
            for text in filter(None, (*p.contents.warnings, p.contents.incomplete))
        ]


def prepare(
    path: Path, scratch: Path, is_loaded: Callable[[str, PreparedPhase], bool] = lambda *_: False
) -> Prepared:
    """`is_loaded` says whether the site already has a phase of the competition with this slug."""
    kind = kind_named(read_settings(path, _Heading).kind)
    definition = read_settings(path, kind.file_type)
    general = kind.settings_type(
        **{f: getattr(definition, f) for f in kind.settings_type.model_fields}
    )
    base, phases = path.parent, []
    with Problems() as problems:
        for table in definition.phases:
            settings = table.settings(general)
            if isinstance(kind, LocatesPaths):
                try:
                    settings = kind.locate_paths(settings, base)
                except InputError as error:
                    problems.found += (replace(p, file=p.file or path) for p in error.problems)
            key, handouts = (scratch / table.slug / name for name in ("key", "handouts"))
            key.mkdir(parents=True)
            handouts.mkdir()
            try:
                contents = kind.prepare(settings, table, base, key, handouts)
            except InputError as error:
                problems.found += (
                    found if found.file else Problem(f"phase {table.slug}: {found.cause}", path)
                    for found in error.problems
                )
            else:
                phase = PreparedPhase(table, settings.model_dump(mode="json"), key.parent, contents)
                phases.append(phase)
                if contents.incomplete and not is_loaded(definition.slug, phase):
                    problems.add(f"phase {table.slug}: {contents.incomplete}", path)
        for shown, secret in permutations(phases, 2):
            shared = set(shown.contents.subjects).intersection(secret.contents.subjects)
            if shared and shown.table.public and not secret.table.public:
                cause = f"questions of the secret phase {secret.table.slug}"
                problems.add(f"the public phase {shown.table.slug} would give away {cause}", path)
    return Prepared(definition, phases)

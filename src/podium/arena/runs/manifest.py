"""What made a run, and how it stands."""

import json
import platform
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from podium.arena.limits import Limits
from podium.arena.runs.journal import JOURNAL, has_answers
from podium.arena.runs.redaction import Spool
from podium.arena.runs.totals import RunSummary
from podium.arena.systems.interface import Identity, OpenSystem
from podium.files import InputError, Problem
from podium.quizbowl.rules import Rules
from podium.quizbowl.run_rows import MANIFEST, SampleRow


class QuestionSet(BaseModel):
    sha256: str
    tossups: int
    bonuses: int


class Manifest(BaseModel):
    """`hosts` lists each kind of machine that played a part, and how it held the limits.

    `complete` and `answers` are as of the last checkpoint.
    """

    format: Literal[1] = 1
    name: str
    size_bytes: int | None
    system: Identity
    questions: QuestionSet
    sample: SampleRow | None = None
    sandbox: bool
    every_point: bool
    longest_step: int
    limits: Limits
    hosts: list[dict[str, dict[str, str]]]
    started: str
    warnings: tuple[str, ...] = ()
    complete: bool = False
    answers: int = 0

    def differences(self, earlier: "Manifest") -> Iterator[str]:
        """What forbids carrying on with an earlier run."""
        if not self._same_system(earlier):
            yield f"another system, or other contents of it ({earlier.name})"
        if self.sample != earlier.sample:
            drawn = earlier.sample
            yield f"another sample (size {drawn.size}, seed {drawn.seed})" if drawn else "no sample"
        elif self.questions != earlier.questions and self.longest_step == earlier.longest_step:
            yield "other questions or pictures"
        settings = {"sandbox", "every_point", "longest_step"}
        now, then = (m.model_dump(include=settings) | dict(m.limits) for m in (self, earlier))
        for name in now:
            if now[name] != then[name]:
                yield f"{name} = {json.dumps(then[name])}, not {json.dumps(now[name])}"

    def _same_system(self, earlier: "Manifest") -> bool:
        now, then = self.system, earlier.system
        if _without_sizes(now) == _without_sizes(then):
            return True
        # Podium's own player is known by its weights, since its code changes with an upgrade.
        if now.weights_sha256 is None:
            return False
        if "weights_sha256" in then.model_fields_set:
            return now.weights_sha256 == then.weights_sha256
        return (self.name, now.first_release_bytes) == (earlier.name, then.own_bytes)

    def continuing(self, earlier: "Manifest") -> "Manifest":
        """The earlier run's manifest, and so its size too, with this machine added."""
        hosts = earlier.hosts + [host for host in self.hosts if host not in earlier.hosts]
        weights = self.system.weights_sha256 or earlier.system.weights_sha256
        system = earlier.system.model_copy(update={"weights_sha256": weights})
        return earlier.model_copy(update={"hosts": hosts, "system": system})

    def to_json(self, summary: RunSummary) -> str:
        fields: dict[str, Any] = self.model_dump() | {"updated": _now()}
        fields["complete"] = summary.complete
        fields |= {key: value for key, value in asdict(summary).items() if key != "questions"}
        return json.dumps(fields, indent=2) + "\n"


def new_manifest(
    system: OpenSystem, spool: Spool, rules: Rules, every_point: bool, sample: SampleRow | None
) -> Manifest:
    versions = {
        "podium": version("podium"),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.release()} {platform.machine()}",
    }
    return Manifest(
        name=system.name,
        size_bytes=system.size_bytes,
        system=system.identity,
        questions=QuestionSet(
            sha256=spool.sha256, tossups=spool.counts["tossup"], bonuses=spool.counts["bonus"]
        ),
        sample=sample,
        sandbox=system.sandboxed,
        every_point=every_point,
        longest_step=rules.longest_step,
        limits=system.limits,
        hosts=[{"versions": versions, "means": dict(system.enforcement)}],
        started=_now(),
    )


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except ValidationError:
        cause = "is not the manifest of a run that this Podium can resume; choose another folder"
        raise InputError(Problem(cause, path)) from None


def resumable_manifest(run: Path) -> Manifest | None:
    """The manifest of the run in a folder, if it has answers and so must end as it began."""
    if not (run / MANIFEST).is_file():
        return None
    manifest = read_manifest(run / MANIFEST)
    return manifest if manifest.answers or has_answers(run / JOURNAL) else None


def _without_sizes(system: Identity) -> dict[str, Any]:
    """A size follows the rule of the day, and an organiser's estimate. The hash does not."""
    sizes = ("runtime", "base_models", "served_models")
    fields = system.model_dump(exclude={"own_bytes", "weights_sha256"})
    return fields | {key: sorted(fields[key]) for key in sizes}


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")

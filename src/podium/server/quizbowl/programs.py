"""Running quiz bowl entries in the sandbox: the trial, and the run that is scored."""

import json
from collections.abc import Generator, Iterator
from contextlib import contextmanager

from podium import arena
from podium.arena.failures import LostTooOftenError
from podium.arena.runs.journal import JOURNAL
from podium.arena.trial import try_system
from podium.files import InputError
from podium.quizbowl.run_rows import MANIFEST
from podium.server.competitions.kinds import Submitted
from podium.server.competitions.models import Edition
from podium.server.competitions.protocols import RunsPrograms
from podium.server.jobs.lease import Evaluates, GaveUp, Lease
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key
from podium.server.services import storage


class SandboxedPrograms(RunsPrograms, Evaluates):
    def check_host(self) -> str | None:
        try:
            arena.check_sandbox()
        except arena.HostError as error:
            return str(error)
        return None

    def run_trial(
        self, edition: Edition, submission: Submitted, budget: float | None
    ) -> str | None:
        settings = Settings.of(edition)
        try:
            with _opened(submission, settings, settings) as system:
                trial = try_system(system, budget=budget, rules=settings.scoring)
        except InputError as error:
            return "\n".join(problem.cause for problem in error.problems)
        return trial.failure and f"{trial.failure}\n\n{trial.log}".strip()

    def failed_calls(self, submission: Submitted) -> str:
        manifest = storage.unpacked(submission.record) / MANIFEST
        run = json.loads(manifest.read_bytes()) if manifest.exists() else {}
        lines = [
            f"Failed calls ({cause}): {count:,}. {run.get('first_failures', {}).get(cause, '')}"
            for cause, count in run.get("failures", {}).items()
        ]
        if run.get("gave_up"):
            lines.append(f"It was asked nothing more after {run['gave_up']}.")
        return "\n".join(lines)

    def evaluate(self, lease: Lease, edition: Edition) -> Generator[float]:
        if not lease.submission.record:
            try:
                _play(lease, edition)
            except LostTooOftenError as error:
                raise GaveUp(str(error)) from None
        yield 1.0


def _play(lease: Lease, edition: Edition) -> None:
    def replica(name: str, data: bytes) -> None:
        lease.checkpoint(name, data)
        # Once calls are being made, the run counts its own losses, point by point.
        if name == JOURNAL and lease.submission.attempts > 1:
            lease.write(attempts=1)

    # A run ends on the terms on which it began, even if the key is corrected meanwhile.
    begun = lease.begun_edition(edition)
    terms = Settings.of(begun)
    with storage.scratch() as run:
        for name, data in lease.checkpoints():
            with (run / name).open("wb" if name == MANIFEST else "ab") as file:
                file.write(data)
        with _opened(lease.submission, Settings.of(edition), terms) as system:
            arena.play(
                system,
                read_key(begun.key),
                run,
                rules=terms.scoring,
                progress=lambda played, total: lease.advance(played / total),
                between_calls=lease.pause_if_stopping,
                replica=replica,
            )
        lease.save_record(run)


@contextmanager
def _opened(
    submission: Submitted, offered: Settings, terms: Settings
) -> Iterator[arena.OpenSystem]:
    """Folders and servers are found where they are `offered` today, since they may have moved."""
    with storage.fetched(submission.entry) as entry:
        artifact = arena.inspect_artifact(
            entry,
            runtimes=offered.runtimes,
            base_models=offered.base_models,
            served_models=offered.served_models,
            limits=terms.limits,
            rules=terms.scoring,
        )
        with arena.open_system(artifact, limits=terms.limits, rules=terms.scoring) as system:
            yield system

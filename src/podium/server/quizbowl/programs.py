"""Running quiz bowl entries in the sandbox: the trial, and the run that is scored."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice

from podium import arena, quizbowl, samples
from podium.arena.runs.folder import LOG
from podium.files import InputError
from podium.quizbowl.run_rows import MANIFEST
from podium.server.competitions.kinds import Submitted
from podium.server.competitions.models import Edition
from podium.server.competitions.protocols import RunsPrograms
from podium.server.jobs.lease import Evaluates, Lease
from podium.server.quizbowl.definition import Settings
from podium.server.quizbowl.key import read_key
from podium.server.services import storage

_BATCH = 10
_LOG_TAIL = 2_000


class SandboxedPrograms(RunsPrograms, Evaluates):
    def check_host(self) -> str | None:
        try:
            arena.check_sandbox()
        except arena.HostError as error:
            return str(error)
        return None

    def run_trial(self, edition: Edition, submission: Submitted) -> str | None:
        sample = quizbowl.read_questions(samples.PACKET)
        first = quizbowl.Questions(
            dict(islice(sample.tossups.items(), 1)), dict(islice(sample.bonuses.items(), 1))
        )
        limits = Settings.of(edition).limits
        try:
            with (
                self._system(submission, edition, limits) as system,
                storage.scratch() as run,
            ):
                summary = arena.play(system, first, run)
                log = (run / LOG).read_bytes()[-_LOG_TAIL:] if (run / LOG).exists() else b""
        except InputError as error:
            return "\n".join(problem.cause for problem in error.problems)
        if summary.answered:
            return None
        causes = [f"{cause}: {detail}" for cause, detail in summary.first_failures.items()]
        return "\n".join([*causes, "", log.decode(errors="replace")]).strip()

    def evaluate(self, lease: Lease, edition: Edition) -> Generator[float]:
        if lease.submission.record:
            return
        # A run ends on the terms on which it began, even if the key is corrected meanwhile.
        begun = lease.begun_edition(edition)
        settings, questions = Settings.of(begun), read_key(begun.key)
        with (
            storage.scratch() as run,
            self._system(lease.submission, edition, settings.limits) as system,
        ):
            for name, data in lease.checkpoints():
                with (run / name).open("wb" if name == MANIFEST else "ab") as file:
                    file.write(data)
            while True:
                summary = arena.play(
                    system,
                    questions,
                    run,
                    rules=settings.scoring,
                    stop_after=_BATCH,
                    progress=lambda *_: lease.pause_if_stopping(),
                    replica=lease.checkpoint,
                )
                if summary.complete:
                    return lease.save_record(run)
                yield summary.played / summary.questions

    @contextmanager
    def _system(
        self, submission: Submitted, edition: Edition, limits: arena.Limits
    ) -> Iterator[arena.OpenSystem]:
        offered = Settings.of(edition)
        with storage.fetched(submission.entry) as entry:
            artifact = arena.inspect_artifact(
                entry, runtimes=offered.runtimes, base_models=offered.base_models, limits=limits
            )
            with arena.open_system(artifact, limits=limits) as system:
                yield system

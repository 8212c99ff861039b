"""Quiz bowl on the site: an entry is a program, which a worker plays in the sandbox."""

import shutil
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pydantic import Field

from podium import arena, quizbowl, samples
from podium.arena.artifacts.artifact import check_offered, read_artifact
from podium.arena.runs.folder import LOG
from podium.files import InputError, Problems
from podium.quizbowl import Adjudication
from podium.quizbowl.adjudications import write_adjudications
from podium.quizbowl.review import asked
from podium.quizbowl.rules import SizeClass
from podium.quizbowl.run_rows import MANIFEST
from podium.quizbowl.scoring import COLUMNS, contender
from podium.report import write_html
from podium.report.quizbowl_tables import class_title
from podium.report.terminal import size_text
from podium.server import storage
from podium.server.competitions.definition import Definition, PhaseTable, Table
from podium.server.jobs.lease import Lease
from podium.server.kinds.interface import Board, Column, Contents, Kind, Outcome, write_settings
from podium.server.kinds.quizbowl_key import PACKETS, read_key, write_key
from podium.server.models import Edition, Submission

_BATCH = 10
_LOG_TAIL = 2_000


class Settings(Table):
    scoring: quizbowl.Rules = quizbowl.Rules()
    limits: arena.Limits = arena.Limits()
    runtimes: dict[str, Path] = {}  # noqa: RUF012 (pydantic copies defaults)
    base_models: dict[str, Path] = {}  # noqa: RUF012


class QuizBowlPhase(PhaseTable):
    questions: list[Path] = Field(min_length=1)


class QuizBowlDefinition(Definition[QuizBowlPhase], Settings):
    pass


class QuizBowl(Kind[Settings, QuizBowlPhase]):
    settings_type = Settings
    definition_type = QuizBowlDefinition
    suffixes = (".tar.gz", ".tar.xz", ".tar.bz2", ".tgz", ".tar", ".zip")
    runs_programs = True
    adjudicated = True
    playable = True

    def located(self, settings: Settings, base: Path) -> Settings:
        update: dict[str, dict[str, Path]] = {"runtimes": {}, "base_models": {}}
        with Problems() as problems:
            for table, folders in update.items():
                for name, path in getattr(settings, table).items():
                    folders[name] = (base / path).resolve()
                    if not folders[name].is_dir():
                        problems.add(f"`{table}`: {base / path} is not a folder")
        return settings.model_copy(update=update)

    def prepare(
        self, settings: Settings, phase: QuizBowlPhase, base: Path, key: Path, handouts: Path
    ) -> Contents:
        return write_key([base / path for path in phase.questions], key, settings.scoring)

    def instructions(self, edition: Edition) -> str:
        settings = self.settings(edition)
        limits = settings.limits
        return (
            "Submit a zip or tar of a folder with a podium.toml, or of a Hugging Face pipeline. "
            "`podium quizbowl new` writes one that plays, and `podium quizbowl play` and "
            "`podium quizbowl score` give the score that this site would.\n\n"
            f"It runs with no network, {limits.cpus} CPUs, {size_text(limits.memory_bytes)} of "
            f"memory and {limits.call_seconds:g} s a call. It is tried on a public question first, "
            "and uses no quota if it fails there.\n\n"
            f"Runtimes on offer: {', '.join(settings.runtimes) or 'none'}. "
            f"Base models on offer: {', '.join(settings.base_models) or 'none'}."
        )

    def boards(self, edition: Edition) -> Sequence[Board]:
        rules = self.settings(edition).scoring
        return [
            Board(each.value, class_title(each, rules), "Score", each is SizeClass.HEAVYWEIGHT)
            for each in reversed(SizeClass)
        ]

    def columns(self, edition: Edition) -> Sequence[Column]:
        return (
            Column("overall_human", "Overall (human)"),
            Column("overall", "Overall (automatic)"),
            Column("points_per_question", "Points a question", "points"),
            Column("raw_accuracy", "Raw accuracy", "share"),
            Column("calibrated_accuracy", "Calibrated accuracy", "share"),
            Column("bonus_accuracy", "Bonus accuracy", "share"),
            Column("size_bytes", "Size", "size"),
        )

    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        settings = self.settings(edition)
        check_offered(
            read_artifact(entry, settings.limits), settings.runtimes, settings.base_models
        )
        return ()

    def obstacle(self) -> str | None:
        try:
            arena.check_sandbox()
        except arena.HostError as error:
            return str(error)
        return None

    def try_out(self, lease: Lease, edition: Edition) -> str | None:
        sample = quizbowl.read_questions(samples.PACKET)
        first = quizbowl.Questions(
            dict(islice(sample.tossups.items(), 1)), dict(islice(sample.bonuses.items(), 1))
        )
        limits = self.settings(edition).limits
        try:
            with (
                self._system(lease.submission, edition, limits) as system,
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
        settings, questions = self.settings(begun), read_key(begun.key)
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
                    return lease.keep(run)
                yield summary.played / summary.questions

    def score(
        self, submission: Submission, edition: Edition, decided: Sequence[Adjudication]
    ) -> Outcome:
        card = self._results(submission, edition, decided).systems[submission.name]
        boards = {each.value: found for each in SizeClass if (found := contender(card, each))}
        columns = {key: getattr(card, key) for key in (*COLUMNS, "size_bytes")}
        return Outcome(boards, columns, list(card.stakes()))

    def report(
        self, submission: Submission, edition: Edition, decided: Sequence[Adjudication], path: Path
    ) -> None:
        results = self._results(submission, edition, decided)
        write_html(path, quizbowl=results, title=str(submission.phase))

    def export(
        self,
        entries: Mapping[str, Submission],
        edition: Edition,
        decided: Sequence[Adjudication],
        folder: Path,
    ) -> str:
        for name, submission in entries.items():
            shutil.copytree(storage.unpacked(submission.record), folder / "runs" / name)
        write_settings(folder / "rules.toml", self.settings(edition).scoring)
        write_adjudications(folder / "adjudications.csv", decided)
        return (
            f"podium quizbowl score --questions {PACKETS} --runs runs "
            "--adjudications adjudications.csv --rules rules.toml"
        )

    def asked(self, edition: Edition, qid: str, part: int) -> tuple[str, str] | None:
        found = asked(read_key(edition.key), qid, part)
        return found and (found[0], found[1].line)

    @contextmanager
    def _system(
        self, submission: Submission, edition: Edition, limits: arena.Limits
    ) -> Iterator[arena.OpenSystem]:
        offered = self.settings(edition)
        with storage.fetched(submission.entry) as entry:
            artifact = arena.inspect_artifact(
                entry, runtimes=offered.runtimes, base_models=offered.base_models, limits=limits
            )
            with arena.open_system(artifact, limits=limits) as system:
                yield system

    def _results(
        self, submission: Submission, edition: Edition, decided: Sequence[Adjudication]
    ) -> quizbowl.Results:
        questions = read_key(edition.key)
        folder = storage.unpacked(submission.record)
        [run] = quizbowl.read_runs(questions, folder)
        warnings = tuple(text.replace(folder.name, submission.name, 1) for text in run.warnings)
        run = replace(run, name=submission.name, warnings=warnings)
        rules = self.settings(edition).scoring
        return quizbowl.score(questions, [run], adjudications=decided, rules=rules)

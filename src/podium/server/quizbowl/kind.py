"""Quiz bowl on the site: an entry is a program, which a worker plays in the sandbox."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from podium import quizbowl
from podium.arena.artifacts.artifact import check_offered, read_artifact
from podium.files import Problems
from podium.files.atomic import replacing_text
from podium.quizbowl.adjudications import write_adjudications
from podium.quizbowl.answers import matcher_version
from podium.quizbowl.scoring import COLUMNS
from podium.report import write_html
from podium.report.quizbowl_tables import class_title
from podium.server.competitions.kinds import (
    Board,
    Column,
    Kind,
    Outcome,
    QuestionHashes,
    Submitted,
    write_settings,
)
from podium.server.competitions.models import Edition, Phase
from podium.server.competitions.protocols import (
    ExportsRecords,
    HasMatcher,
    HasRooms,
    LocatesPaths,
    Reports,
)
from podium.server.leaderboards.boards import ranks_of
from podium.server.quizbowl.adjudication.adjudicating import Adjudicating
from podium.server.quizbowl.adjudication.decisions import in_force, in_force_at_freeze, write_log
from podium.server.quizbowl.adjudication.earlier_matcher import kept_verdicts
from podium.server.quizbowl.adjudication.tallies import UNDEFLATED, outcome_of
from podium.server.quizbowl.definition import QuizBowlPhase, Settings
from podium.server.quizbowl.instructions import Rulebook, instructions
from podium.server.quizbowl.key import PACKETS, read_key, write_key
from podium.server.quizbowl.programs import SandboxedPrograms
from podium.server.quizbowl.rooms import opening
from podium.server.quizbowl.rooms.hub import HUB
from podium.server.quizbowl.rooms.records_csv import write_records
from podium.server.services import storage

_COLUMNS = (
    Column("overall_human", "Overall (human)"),
    Column("overall", "Overall (automatic)"),
    Column("points_per_question", "Points a question (automatic)", "points"),
    Column("raw_accuracy", "Raw accuracy", "share"),
    Column("calibrated_accuracy", "Calibrated accuracy", "share"),
    Column("bonus_accuracy", "Bonus accuracy", "share"),
    Column("size_bytes", "Size", "size"),
)


class QuizBowl(
    Kind[Settings, QuizBowlPhase],
    SandboxedPrograms,
    Adjudicating,
    Rulebook,
    LocatesPaths,
    HasMatcher,
    Reports,
    HasRooms,
    ExportsRecords,
):
    settings_type = Settings
    phase_type = QuizBowlPhase
    suffixes = (".tar.gz", ".tar.xz", ".tar.bz2", ".tgz", ".tar", ".zip", ".json", ".yaml", ".yml")
    unscored_settings = ("limits", "runtimes", "base_models", "served_models", "human_rules")

    def locate_paths(self, settings: Settings, base: Path) -> Settings:
        update: dict[str, dict[str, Path]] = {"runtimes": {}, "base_models": {}}
        with Problems() as problems:
            with problems.gather():
                settings.scoring.check_caps()
            with problems.gather():
                settings.limits.check_classes(settings.scoring)
            classes = (each.name for each in settings.scoring.size_classes)
            for name in settings.human_rules.unknown_classes(classes):
                problems.add(f"`human_rules.system_scale`: there is no size class named {name}")
            for table, folders in update.items():
                for name, path in getattr(settings, table).items():
                    folders[name] = (base / path).resolve()
                    if not folders[name].is_dir():
                        problems.add(f"`{table}`: {base / path} is not a folder")
        return settings.model_copy(update=update)

    def prepare(
        self, settings: Settings, phase: QuizBowlPhase, base: Path, key: Path, handouts: Path
    ) -> QuestionHashes:
        paths = [base / path for path in phase.questions]
        return write_key(paths, key, settings.scoring, allow_missing=phase.allow_missing_pictures)

    def instructions(self, edition: Edition) -> str:
        return instructions(Settings.of(edition))

    def boards(self, edition: Edition) -> Sequence[Board]:
        rules = Settings.of(edition).scoring
        columns = [c for c in _COLUMNS if not (rules.tossups_only and c.key == "bonus_accuracy")]
        return [
            Board(each.name, class_title(each), "Score", columns)
            for each in reversed(rules.size_classes)
        ]

    def division_board(self, edition: Edition) -> Board:
        capped = Settings.of(edition).scoring.size_classes[-1].cap
        return UNDEFLATED if capped else self.boards(edition)[0]

    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        settings = Settings.of(edition)
        artifact = read_artifact(entry, settings.limits)
        check_offered(artifact, settings.runtimes, settings.base_models, settings.served_models)
        return ()

    def matcher_version(self) -> str:
        return matcher_version()

    def score(self, phase: Phase, submission: Submitted) -> Outcome:
        return self._outcome(phase.edition, submission, in_force(phase))

    def score_as_frozen(self, phase: Phase, submission: Submitted) -> Outcome:
        then, now = phase.edition_shown(live=False), phase.edition
        # A run says nothing on questions that have since been dropped or replaced.
        edition = then if then.fingerprints == now.fingerprints else now
        return self._outcome(edition, submission, in_force_at_freeze(phase))

    def write_report(self, phase: Phase, submission: Submitted, path: Path) -> None:
        decided = [*in_force(phase), *kept_verdicts(phase, [submission])]
        results = self._results(phase.edition, submission, decided)
        write_html(path, quizbowl=results, title=str(phase), ranks=ranks_of(phase, submission.pk))

    def export(self, phase: Phase, entries: Mapping[str, Submitted], folder: Path) -> str:
        for name, submission in entries.items():
            shutil.copytree(storage.unpacked(submission.record), folder / "runs" / name)
        write_settings(folder / "rules.toml", Settings.of(phase.edition).for_command_line().scoring)
        decided = [*in_force(phase), *kept_verdicts(phase, entries.values())]
        write_adjudications(folder / "adjudications.csv", decided)
        return (
            f"podium quizbowl score --questions {PACKETS} --runs runs "
            "--adjudications adjudications.csv --rules rules.toml"
        )

    def export_records(self, phase: Phase, folder: Path) -> None:
        with replacing_text(folder / "adjudication-log.csv") as stream:
            write_log(stream, phase)
        if phase.rooms.counted().exists():
            with replacing_text(folder / "human-play.csv") as stream:
                write_records(stream, phase)

    def close_streams(self) -> None:
        HUB.close()

    def delete_old_rooms(self) -> None:
        opening.forget_old()

    def _outcome(
        self, edition: Edition, submission: Submitted, decided: Sequence[quizbowl.Adjudication]
    ) -> Outcome:
        card = self._results(edition, submission, decided).systems[submission.name]
        columns = {key: getattr(card, key) for key in (*COLUMNS, "size_bytes", "penalties_risked")}
        return replace(outcome_of(card.totals, columns, card.rules), details=card)

    def _results(
        self, edition: Edition, submission: Submitted, decided: Sequence[quizbowl.Adjudication]
    ) -> quizbowl.Results:
        questions = read_key(edition.key)
        folder = storage.unpacked(submission.record)
        [run] = quizbowl.read_runs(questions, folder)
        warnings = tuple(text.replace(folder.name, submission.name, 1) for text in run.warnings)
        # The site seals every entry. Only its demo, where it has no sandbox, plays Podium's own.
        run = replace(run, name=submission.name, warnings=warnings, unsandboxed=False)
        rules = Settings.of(edition).scoring
        return quizbowl.score(questions, [run], adjudications=decided, rules=rules)


KIND = QuizBowl()

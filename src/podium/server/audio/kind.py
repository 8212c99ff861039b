"""Audio reasoning on the site: an entry is a file of answers and chains."""

import os
import random
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import model_validator

from podium import audio, extras
from podium.audio.scoring import check_gradable
from podium.files import InputError, Text, some
from podium.judge import CachedJudge, JudgeSettings
from podium.judge.settings import KEY_VARIABLE
from podium.ranking import Contender
from podium.report import write_html
from podium.server.audio import replies, rulebook
from podium.server.audio.declined import declined_chains
from podium.server.audio.key import (
    BENCHMARK,
    damaged_clips,
    missing_clips,
    read_key,
    stratified,
    write_handouts,
    write_key,
)
from podium.server.competitions.definition import Count, KindSettings, PhaseTable
from podium.server.competitions.kinds import (
    Board,
    Column,
    Kind,
    Outcome,
    QuestionHashes,
    Submitted,
    fingerprint,
    write_settings,
)
from podium.server.competitions.models import Edition, Phase
from podium.server.competitions.protocols import (
    HasMatcher,
    LocatesPaths,
    Reports,
    WarnsOfFinalising,
)
from podium.server.competitions.rule_tables import Recipe, RuleTable, ScoresLocally, StatesRules
from podium.server.jobs.lease import Evaluates, Lease
from podium.server.leaderboards.boards import ranks_of
from podium.server.services import storage

_BATCH = 25


class Settings(KindSettings):
    scoring: audio.Rules = audio.Rules()
    judge: JudgeSettings = JudgeSettings()


class AudioPhase(PhaseTable):
    benchmark: Path
    items: Count | None = None
    ids: list[Text] | None = None
    subset_seed: int | None = None
    exclude: tuple[Text, ...] = ()
    allow_missing_clips: bool = False
    judge: JudgeSettings | None = None

    def settings(self, general: Settings) -> Settings:
        return general.model_copy(update={"judge": self.judge or general.judge})

    @model_validator(mode="after")
    def _picks_in_one_way(self) -> Self:
        if self.subset_seed is not None and (self.ids is not None or self.items is None):
            raise ValueError("`subset_seed` goes with `items`, and not with `ids`")
        return self


class AudioReasoning(
    Kind[Settings, AudioPhase],
    LocatesPaths,
    Evaluates,
    HasMatcher,
    Reports,
    WarnsOfFinalising,
    StatesRules,
    ScoresLocally,
):
    settings_type = Settings
    phase_type = AudioPhase
    suffixes = (".jsonl.gz", ".json.gz", ".jsonl", ".json", ".zip", ".txt")

    def locate_paths(self, settings: Settings, base: Path) -> Settings:
        judge = settings.judge
        if judge.kind == "local" and judge.model and (base / judge.model).is_dir():
            judge = judge.model_copy(update={"model": str((base / judge.model).resolve())})
        return settings.model_copy(update={"judge": judge})

    def prepare(
        self, settings: Settings, phase: AudioPhase, base: Path, key: Path, handouts: Path
    ) -> QuestionHashes:
        source = base / phase.benchmark
        chosen = whole = audio.read_benchmark(source)
        if phase.ids is not None:
            chosen = chosen.subset(phase.ids)
        elif phase.items and phase.subset_seed is not None:
            chosen = stratified(chosen, phase.items, phase.subset_seed)
        if phase.items not in (None, len(chosen.items)):
            raise InputError(
                f"`items` is {phase.items:,}, but there are {len(chosen.items):,}; "
                "choose some with `ids` or `subset_seed`"
            )
        if phase.exclude:
            chosen = chosen.subset(set(chosen.ids) - set(whole.subset(phase.exclude).ids))
        if settings.judge.kind != "none":
            check_gradable(chosen, settings.scoring)
        write_key(source, chosen, key)
        write_handouts(chosen.items, source.parent, handouts)
        warnings, incomplete = list(_judge_warnings(settings.judge)), ""
        lacking = []
        if missing := missing_clips(chosen.items, source.parent):
            named = "" if phase.allow_missing_clips else f": {some(missing)}"
            lacking.append(f"{len(missing):,} clips are not beside the benchmark{named}")
        if damaged := damaged_clips(chosen.items, source.parent):
            lacking.append(f"clips are damaged ({some(damaged)})")
        if phase.allow_missing_clips:
            warnings += [f"{each}, so teams must get them elsewhere" for each in lacking]
        elif lacking:
            incomplete = (
                f"{'; '.join(lacking)}. Add good copies, or set `allow_missing_clips = true` in "
                "the phase if teams get them elsewhere"
            )
        return QuestionHashes(
            [
                fingerprint(item.id, item.question, item.choices, item.audio_path)
                for item in chosen.items
            ],
            [fingerprint(item.id, item.question) for item in chosen.items],
            warnings,
            incomplete,
        )

    def instructions(self, edition: Edition) -> str:
        limit = Settings.of(edition).scoring.chain_limit
        return (
            "Submit JSONL, alone or in a zip, with one line for each item: "
            '{"id": …, "thinking_prediction": …, "answer_prediction": …}. '
            f"A thinking_prediction must be under {limit:,} characters. An item that you leave out "
            "is wrong. A file that is refused uses no quota.\n\n"
            "A system may use an item's audio, question and choices, and nothing else."
        )

    def rule_tables(self, edition: Edition) -> Sequence[RuleTable]:
        settings, [board] = Settings.of(edition), self.boards(edition)
        return rulebook.tables(settings.scoring, settings.judge, estimate=board.estimate)

    def recipe_for_phase(self, phase: Phase) -> Recipe:
        settings = Settings.of(phase.edition)
        judge = replies.judge_settings(phase.edition, settings.judge)
        return rulebook.recipe_for_phase(settings.scoring, judge)

    def recipe_for_submission(self, phase: Phase, submission: Submitted) -> Recipe:
        edition, rules = phase.edition, Settings.of(phase.edition).scoring

        def replay() -> replies.Replay | None:
            entry = self._scored_entry(submission, edition)
            return replies.replay(edition, read_key(edition.key), [entry], rules)

        return rulebook.recipe_for_submission(submission.entry, rules, edition.scorer and replay)

    def boards(self, edition: Edition) -> Sequence[Board]:
        # Where the two answer rules differ, this column tells something of single answers.
        official = Column("official_accuracy", "Accuracy by the organisers' rule", "share", True)
        if (judge := Settings.of(edition).judge).kind == "none":
            return [Board("overall", "Overall", "Accuracy", [official])]
        estimate = judge.kind == "local" if judge.estimate is None else judge.estimate
        title = "Reasoning (estimate)" if estimate else "Reasoning"
        columns = [Column("accuracy", "Accuracy", "share"), official]
        return [Board("overall", "Overall", title, columns, estimate)]

    def validate(self, edition: Edition, entry: Path) -> Sequence[str]:
        rules = Settings.of(edition).scoring
        return audio.read_submission(entry, read_key(edition.key), rules=rules).warnings

    def evaluate(self, lease: Lease, edition: Edition) -> Generator[float]:
        settings = Settings.of(edition)
        if (judge := replies.loaded_judge(replies.judge_settings(edition, settings.judge))) is None:
            return
        replies.pin_judge(edition, judge.info)
        benchmark, entry = read_key(edition.key), self._entry(lease.submission, edition)
        # Wrong answers go by quickly, so in any known order the progress would point them out.
        ids = random.SystemRandom().sample(benchmark.ids, len(benchmark.ids))
        for start in range(0, len(ids), _BATCH):
            batch = benchmark.subset(ids[start : start + _BATCH])
            replies.judge_batch(batch, entry, judge, settings.scoring)
            yield min(1, (start + _BATCH) / len(ids))

    def matcher_version(self) -> str:
        return audio.matcher_version()

    def score(self, phase: Phase, submission: Submitted) -> Outcome:
        [card] = self._results(self._entry(submission, phase.edition), phase.edition).submissions
        totals = card.totals
        place = Contender(card.name, totals.score, card.resamples, totals.accuracy)
        columns = {"accuracy": totals.accuracy, "official_accuracy": totals.official_accuracy}
        # No board lists this column: even the number of judged chains tells of right answers.
        return Outcome({"overall": place}, columns | {"declined": len(card.declined)})

    def write_report(self, phase: Phase, submission: Submitted, path: Path) -> None:
        entry = self._scored_entry(submission, phase.edition)
        results, ranks = self._results(entry, phase.edition), ranks_of(phase, submission.pk)
        if results.judge:
            results = replace(results, judge=rulebook.public_judge(results.judge))
        write_html(path, audio=results, title=str(phase), ranks=ranks)

    def finalising_warnings(self, phase: Phase) -> Iterator[str]:
        if count := len(declined_chains(phase)):
            yield f"Submissions with chains that the judge's service declined: {count:,}."

    def export(self, phase: Phase, entries: Mapping[str, Submitted], folder: Path) -> str:
        edition = phase.edition
        settings, benchmark = Settings.of(edition), read_key(edition.key)
        for name, submission in entries.items():
            suffix = "".join(Path(submission.entry).suffixes)
            storage.copy(submission.entry, folder / "submissions" / f"{name}{suffix}")
            entry = [self._scored_entry(submission, edition)]
            if judge := replies.replay(edition, benchmark, entry, settings.scoring):
                cache = CachedJudge(judge, folder=folder / "cache" / "judge")
                audio.assess(benchmark, entry, cache, rules=settings.scoring)
        write_settings(folder / "rules.toml", settings.scoring)
        write_settings(folder / "judge.toml", replies.judge_settings(edition, settings.judge))
        return (
            f"PODIUM_CACHE=cache podium audio score {BENCHMARK} submissions/* "
            "--rules rules.toml --judge judge.toml --lenient"
        )

    def _entry(self, submission: Submitted, edition: Edition) -> audio.Submission:
        benchmark, rules = read_key(edition.key), Settings.of(edition).scoring
        with storage.fetched(submission.entry) as path:
            # It passed when it came in; a limit that was lowered since must not lose it.
            entry = audio.read_submission(path, benchmark, rules=rules, lenient=True)
        return audio.Submission(submission.name, entry.predictions, tuple(submission.warnings))

    def _scored_entry(self, submission: Submitted, edition: Edition) -> audio.Submission:
        entry, rules = self._entry(submission, edition), Settings.of(edition).scoring
        return replies.judged_part(edition, read_key(edition.key), entry, rules)

    def _results(self, entry: audio.Submission, edition: Edition) -> audio.Results:
        benchmark, rules = read_key(edition.key), Settings.of(edition).scoring
        judge = replies.replay(edition, benchmark, [entry], rules)
        return audio.score(benchmark, [entry], judge=judge, rules=rules)


def _judge_warnings(judge: JudgeSettings) -> Iterator[str]:
    """Only warnings, since the workers may be other machines."""
    extra = {"local": "judge", "endpoint": "endpoint"}.get(judge.kind)
    if extra and not extras.installed(extra):
        yield f"a worker needs the `{extra}` extra for this judge: {extras.install_command(extra)}"
    if (judge.url or "").startswith("https:") and not os.environ.get(KEY_VARIABLE):
        yield f"workers need the key for {judge.model} in {KEY_VARIABLE}, which is not set here"
    if judge.kind == "local" and judge.model and not Path(judge.model).is_absolute():
        yield f"the judge {judge.model} is no folder here, so workers will ask Hugging Face for it"


KIND = AudioReasoning()

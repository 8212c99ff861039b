"""Playing a run, or resuming one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain
from pathlib import Path

from podium.arena.failures import host_faults
from podium.arena.runs.folder import Replica, RunFolder
from podium.arena.runs.manifest import new_manifest, read_manifest, resumable_manifest
from podium.arena.runs.reader import Calls, Reader, Row
from podium.arena.runs.redaction import KINDS, PLURALS, Spool
from podium.arena.runs.scheduling import SeveralAtOnce, one_at_a_time
from podium.arena.runs.totals import RunSummary
from podium.arena.systems.interface import OpenSystem
from podium.arena.systems.objects import System
from podium.arena.systems.opening import open_object
from podium.files import InputError
from podium.quizbowl.questions import Bonus, Questions, Tossup
from podium.quizbowl.rules import DEFAULT_RULES, Rules
from podium.quizbowl.run_rows import MANIFEST, SampleRow
from podium.quizbowl.selection import NO_TOSSUPS, draw


def play(
    system: OpenSystem | System,
    questions: Questions | Iterable[Tossup | Bonus],
    out: str | Path,
    *,
    rules: Rules = DEFAULT_RULES,
    every_point: bool = False,
    sample: int | None = None,
    seed: int = 0,
    stop_after: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    between_calls: Callable[[], None] | None = None,
    replica: Replica | None = None,
) -> RunSummary:
    """Play the tossups and then the bonuses into the folder `out`, resuming what is there.

    `sample` plays only that many tossups and as many bonuses, which `seed` picks.
    `stop_after` plays at most that many more questions. `progress` gets the number played and
    the total, between questions. An exception from it, or from `between_calls`, stops the run
    with nothing lost.
    `replica` gets (file name, bytes) for each write, before play goes on, so that a copy of the
    run can resume on another machine: the manifest whole, and what is appended to the others.
    A system's failures are recorded and never raised. Raises HostError for this machine's, and
    InputError if `out` holds answers of another system, other questions or other settings.
    """
    if isinstance(questions, Questions):
        questions = chain(questions.tossups.values(), questions.bonuses.values())
    drawn = None
    if sample is not None:
        questions, ids = draw(questions, sample, seed)
        drawn = ids and SampleRow(size=sample, seed=seed, **ids._asdict())
    with host_faults("write the run"), ExitStack() as held:
        if not isinstance(system, OpenSystem):
            system = held.enter_context(open_object(system))
        system = _under_recorded_limits(system, Path(out), replica, held)
        spool = held.enter_context(closing(Spool(rules)))
        spool.add(q for q in questions if isinstance(q, Tossup) or not rules.tossups_only)
        if rules.tossups_only and not spool.counts["tossup"]:
            raise InputError(NO_TOSSUPS)
        given = [kind for kind in KINDS if spool.counts[kind]]
        if given and system.kinds.isdisjoint(given):
            raise InputError(f"the system plays no {PLURALS[given[0]]}, and there is nothing else")
        manifest = new_manifest(system, spool, rules, every_point, drawn)
        folder = RunFolder(Path(out), manifest, held, replica)
        reader = Reader(system, spool, folder, rules, between_calls or (lambda: None))
        reader.checkpoint()
        folder.keep_fingerprints(spool.fingerprints())
        report = progress or (lambda played, total: None)

        def finish(row: Row) -> None:
            reader.finish(row)
            report(0 if folder.journal.totals.never_started else reader.played, reader.total)

        several = system.concurrency > 1
        schedule = SeveralAtOnce[Row](system.concurrency).play if several else one_at_a_time
        try:
            report(reader.played, reader.total)
            schedule(_remaining(reader, spool, folder, stop_after), finish)
        except BaseException:
            # It may be in the middle of a call, whose late reply must not pass for the next one's.
            system.stop()
            with suppress(Exception):
                reader.checkpoint()
            raise
        return reader.checkpoint()


def _under_recorded_limits(
    system: OpenSystem, out: Path, replica: Replica | None, held: ExitStack
) -> OpenSystem:
    """A run ends under the limits that it began with, whatever today's defaults are."""
    copied = replica and (out / MANIFEST).is_file()
    earlier = read_manifest(out / MANIFEST) if copied else resumable_manifest(out)
    if earlier and system.reopen and dict(earlier.limits) != dict(system.limits):
        return held.enter_context(system.reopen(earlier.limits))
    return system


def _remaining(
    reader: Reader, spool: Spool, folder: RunFolder, stop_after: int | None
) -> Iterator[Calls]:
    unplayed = (
        (kind, place, question)
        for kind in reader.kinds
        for place, question in enumerate(spool.read(kind, folder.played[kind]), folder.played[kind])
    )
    for count, each in enumerate(unplayed):
        # A run that never starts is brought to its end, so that the next try begins afresh.
        if (
            stop_after is not None
            and count >= stop_after
            and not folder.journal.totals.never_started
        ):
            return
        yield reader.read(*each)

"""What only some kinds of competition do. The site finds out which by `isinstance`.

`Evaluates` stands beside the lease that it takes, in `jobs.lease`, and `rule_tables` has two more.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from podium.server.competitions.kinds import Outcome, Submitted
from podium.server.competitions.models import Edition, Phase


@runtime_checkable
class LocatesPaths(Protocol):
    def locate_paths(self, settings: Any, base: Path) -> Any:
        """The settings with their paths made absolute, and checked."""


@runtime_checkable
class RunsPrograms(Protocol):
    """Entries get a trial, and on secret questions nothing of them shows until the release."""

    def check_host(self) -> str | None:
        """Why this machine cannot run entries, if it cannot."""

    def run_trial(
        self, edition: Edition, submission: Submitted, budget: float | None
    ) -> str | None:
        """Start an entry on a public question, and say why it failed, if it did.

        Raises HostError if it has no verdict within `budget` seconds, and is then called again
        with no budget.
        """

    def failed_calls(self, submission: Submitted) -> str:
        """Why calls to an entry failed in its run, if any did. It can quote the questions."""


@runtime_checkable
class HasMatcher(Protocol):
    def matcher_version(self) -> str:
        """A text that changes when an answer may be judged otherwise. No board mixes two."""


@runtime_checkable
class Reports(Protocol):
    def write_report(self, phase: Phase, submission: Submitted, path: Path) -> None:
        """Write a submission's full report as HTML, answers included."""


@runtime_checkable
class Adjudicated(Protocol):
    """People can overrule verdicts. The first two calls come inside the scores' transaction."""

    def save_cases(self, phase: Phase, submission: Submitted, outcome: Outcome) -> None: ...

    def reset_cases(self, phase: Phase) -> list[str]:
        """Forget the cases of a phase that has a new edition, and give notes for the organiser."""

    def score_as_frozen(self, phase: Phase, submission: Submitted) -> Outcome:
        """Its score by the edition and the decisions that held when the board was frozen."""

    def tend_cases(self, phase: Phase) -> None:
        """Do what need not hold a request up. Workers call this every few seconds."""


@runtime_checkable
class HasRooms(Protocol):
    """People play live, on pages that hold a stream open."""

    def close_streams(self) -> None:
        """The server is stopping, and would wait for them."""

    def delete_old_rooms(self) -> None:
        """Workers call this every hour."""


@runtime_checkable
class WarnsOfFinalising(Protocol):
    def finalising_warnings(self, phase: Phase) -> Iterable[str]: ...


@runtime_checkable
class ExportsRecords(Protocol):
    def export_records(self, phase: Phase, folder: Path) -> None:
        """Add to the export the files that belong to no one track."""

"""How a run went, for the terminal."""

from pathlib import Path

from podium.arena import RunSummary
from podium.report.terminal import printable


def print_run_summary(summary: RunSummary, folder: Path) -> None:
    print(printable(f"Played {summary.played:,} of {summary.questions:,} questions into {folder}"))
    if summary.latency:
        median, slowest = (f"{summary.latency[name] * 1000:,.1f} ms" for name in ("median", "max"))
        print(f"Answered calls: {summary.answers:,} (median {median}, slowest {slowest})")
    causes = ", ".join(f"{cause} {count:,}" for cause, count in summary.failures.items())
    print(printable(f"Failed calls: {causes or 'none'}"))
    if summary.restarts:
        print(f"Restarts: {summary.restarts:,}")
    if summary.interrupted:
        print(f"Calls lost to an interruption: {summary.interrupted:,}")
    if not summary.complete:
        print("The same command plays on from here.")

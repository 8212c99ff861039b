"""How a run went, for the terminal."""

from pathlib import Path

from podium.arena import RunSummary
from podium.report.terminal import printable


def print_run_summary(summary: RunSummary, folder: Path) -> None:
    if summary.complete and not summary.answered:
        cause = "did not start" if "start" in summary.failures else "answered no call"
        print(f"Nothing was played: the system {cause}. Mend it, and repeat the command.")
    else:
        count = f"{summary.played:,} of {summary.questions:,}"
        print(printable(f"Played {count} questions into {folder}"))
    if summary.latency:
        median, slowest = (f"{summary.latency[name] * 1000:,.1f} ms" for name in ("median", "max"))
        print(f"Answered calls: {summary.answers:,} (median {median}, slowest {slowest})")
    causes = ", ".join(f"{cause} {count:,}" for cause, count in summary.failures.items())
    print(printable(f"Failed calls: {causes or 'none'}"))
    if summary.restarts:
        print(f"Restarts: {summary.restarts:,}")
    if summary.asked_again:
        print(f"Calls that this machine lost, and asked again: {summary.asked_again:,}")
    if summary.interrupted:
        print(f"Calls that Podium 0.1.0 lost, which have no answer: {summary.interrupted:,}")
    for model, used in summary.tokens.items():
        counts = "{calls:,} calls, {sent:,} tokens sent and {received:,} received".format(**used)
        print(printable(f"{model}: {counts}"))
    if not summary.complete:
        print("The same command plays on from here.")

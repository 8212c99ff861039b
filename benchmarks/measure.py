"""What every benchmark needs: whole-process costs, and ratios held against their targets."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PODIUM = [sys.executable, "-m", "podium"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str | Path]) -> Cost:
    """The wall time and peak memory of one process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss / 1000)


def best(*commands: list[str | Path], repeats: int = 7) -> list[Cost]:
    """Each command's fastest run. They take turns, so that a busy spell slows them alike."""
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def check(label: str, measured: float, baseline: float, unit: str, *, at_most: float) -> bool:
    """Print one ratio beside its target, and say whether the target is met."""
    ratio = measured / baseline
    verdict = "met" if ratio <= at_most else "MISSED"
    figures = f"{measured:.3g} ÷ {baseline:.3g} {unit} = {ratio:.2f}"
    print(f"{label}: {figures} (at most {at_most}: {verdict})")
    return ratio <= at_most

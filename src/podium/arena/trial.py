"""The trial: a few calls on public questions, to learn quickly whether an entry can play."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from podium import samples
from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.runs.redaction import KINDS, PLURALS, RedactedQuestion, Spool
from podium.arena.runs.reveal import Reveal
from podium.arena.systems.interface import Kind, OpenSystem
from podium.quizbowl.packets import read_questions
from podium.quizbowl.rules import DEFAULT_RULES

PATIENCE_SECONDS = 45.0
"""How long an entry may sit idle, and how long a task that keeps failing is tried for."""

# Reading weights from a slow disk looks idle too.
_BYTES_A_SECOND = 50_000_000
# A server that only answers health checks uses less of a CPU than this.
_BUSY_SHARE = 0.1
_LOOKS = 15
# Another try would take as long, and end alike.
_DECISIVE = (Cause.START, Cause.TIMEOUT)
_LOG_BYTES = 2_000


class Trial(NamedTuple):
    """`failure` says why the entry did not pass, if it did not. `log` ends what it printed."""

    failure: str | None
    log: str


def try_system(system: OpenSystem, *, patience: float = PATIENCE_SECONDS) -> Trial:
    """Try each task that a system plays, until it gives one answer to each.

    It has all the time that its limits allow, for as long as it is at work. Raises HostError for
    a fault of this machine, which says nothing about the entry.
    """
    sample = read_questions(samples.PACKET)
    with host_faults("try the system"), closing(Spool(DEFAULT_RULES)) as spool:
        spool.add([*sample.tossups.values(), *sample.bonuses.values()])
        for kind in filter(system.kinds.__contains__, KINDS):
            with _ended_if_idle(system, patience):
                error = _first_failure(system, kind, next(spool.read(kind, 0)), patience)
            log = system.log.take()[-_LOG_BYTES:].decode(errors="replace").strip()
            if error:
                return Trial(_explained(error, kind, system, log), log)
    return Trial(None, log)


def _first_failure(
    system: OpenSystem, kind: Kind, question: RedactedQuestion, patience: float
) -> CallError | None:
    """None once any point is answered: a single failed call would not spoil a run either."""
    reveal = Reveal(kind, question, system, warn=lambda warning: None)
    first, deadline = None, time.monotonic() + patience
    try:
        for index in range(len(question.clues)):
            try:
                system.prepare(kind, system.limits.run_seconds)
                system.ask(reveal.through(index), system.limits.run_seconds)
            except CallError as error:
                first = first or error
                if error.cause in _DECISIVE or time.monotonic() > deadline:
                    break
            else:
                return None
    finally:
        reveal.clear()
    return first


def _explained(error: CallError, kind: Kind, system: OpenSystem, log: str) -> str:
    lines = [f"It gave no answer to a {kind} ({error.cause}): {error.detail}"]
    if error.cause is Cause.TIMEOUT and system.identity.protocol == "lines" and "{" in log:
        lines.append('A reply is one line of JSON on standard output, with the key "answer".')
    own_settings = system.identity.protocol in ("lines", "http")
    if own_settings and len(system.kinds) > 1 and error.cause not in _DECISIVE:
        [other] = system.kinds - {kind}
        lines.append(f'If it plays only {PLURALS[other]}, put tasks = ["{other}"] in podium.toml.')
    return "\n".join(lines)


@contextmanager
def _ended_if_idle(system: OpenSystem, patience: float) -> Iterator[None]:
    stored = (system.identity.own_bytes or 0) + sum(system.identity.base_models.values())
    done = threading.Event()
    arguments = (system, patience + stored / _BYTES_A_SECOND, patience / _LOOKS, done)
    (watcher := threading.Thread(target=_watch, args=arguments, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(system: OpenSystem, most_idle: float, step: float, done: threading.Event) -> None:
    """The system's clock stands still while it waits for a served model."""
    busy_at, used = system.now(), 0.0
    while not done.wait(step):
        process, now, before = system.current_process(), system.now(), used
        try:
            spent = process.cpu_seconds() if process else None
        except OSError:
            spent = None
        used = spent or 0.0
        if process is None or spent is None or used - before >= _BUSY_SHARE * step:
            busy_at = now
        elif now - busy_at >= most_idle:
            cause = f"it sat idle for {most_idle:.3g} s without a reply"
            process.fail(CallError(Cause.TIMEOUT, cause))

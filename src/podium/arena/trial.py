"""The trial: a few calls on public questions, to learn quickly whether an entry can play."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from podium import samples
from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.runs.redaction import KINDS, PLURALS, RedactedQuestion, Spool
from podium.arena.runs.reveal import Reveal
from podium.arena.systems.interface import Kind, OpenSystem
from podium.errors import HostError
from podium.quizbowl.packets import read_questions
from podium.quizbowl.rules import DEFAULT_RULES, Rules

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
_INTERRUPT_SECONDS = 0.1
_KEY = re.compile(r"""["'](\w+)["']\s*:""")
_REPLY_KEYS = ("answer", "guess", "commit", "buzz")
# A line that looks like a faulty reply may be a log, so the real one gets this share of the wait.
_SHARE_AFTER_A_FAULTY_REPLY = 0.1


class Trial(NamedTuple):
    """`failure` says why the entry did not pass, if it did not. `log` ends what it printed."""

    failure: str | None
    log: str


def try_system(
    system: OpenSystem,
    *,
    patience: float = PATIENCE_SECONDS,
    budget: float | None = None,
    rules: Rules = DEFAULT_RULES,
) -> Trial:
    """Try each of the rules' tasks that a system plays, until it gives one answer to each.

    It has all the time that its limits allow, for as long as it is at work. Raises HostError for
    a fault of this machine, or if there is no verdict after `budget` seconds, whatever they were
    spent on. Neither says anything about the entry.
    """
    if rules.tossups_only and "tossup" not in system.kinds:
        return Trial("It plays no tossups, and this competition has nothing else.", "")
    with _interrupted_after(budget, system) as interrupted:
        trial = _try_each_task(system, patience, KINDS[:1] if rules.tossups_only else KINDS)
    if trial.failure and interrupted.is_set():
        raise HostError("the trial was stopped before it had a verdict")
    return trial


def _try_each_task(system: OpenSystem, patience: float, kinds: Sequence[Kind]) -> Trial:
    sample = read_questions(samples.PACKET)
    with host_faults("try the system"), closing(Spool(DEFAULT_RULES)) as spool:
        spool.add([*sample.tossups.values(), *sample.bonuses.values()])
        for kind in filter(system.kinds.__contains__, kinds):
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
    first, deadline = None, system.now() + patience
    try:
        for index in range(len(question.clues)):
            try:
                system.prepare(kind, system.limits.run_seconds)
                system.ask(reveal.through(index), system.limits.run_seconds)
            except CallError as error:
                first = first or error
                if error.cause in _DECISIVE or system.now() > deadline:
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
def _interrupted_after(seconds: float | None, system: OpenSystem) -> Iterator[threading.Event]:
    interrupted, done = threading.Event(), threading.Event()

    def interrupt() -> None:
        done.wait(seconds)
        # Again and again, since the system may be between two processes.
        while not done.is_set():
            interrupted.set()
            system.interrupt()
            done.wait(_INTERRUPT_SECONDS)

    (timer := threading.Thread(target=interrupt, daemon=True)).start()
    try:
        yield interrupted
    finally:
        done.set()
        timer.join()


@contextmanager
def _ended_if_idle(system: OpenSystem, patience: float) -> Iterator[None]:
    stored = (system.identity.own_bytes or 0) + sum(system.identity.base_models.values())
    done = threading.Event()
    arguments = (system, patience, stored / _BYTES_A_SECOND, done)
    (watcher := threading.Thread(target=_watch, args=arguments, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _watch(system: OpenSystem, patience: float, reading: float, done: threading.Event) -> None:
    """The system's clock stands still while it waits for a served model."""
    busy_at, used, step = system.now(), 0.0, patience / _LOOKS
    while not done.wait(step):
        process, now, before = system.current_process(), system.now(), used
        try:
            spent = process.cpu_seconds() if process else None
        except OSError:
            spent = None
        used = spent or 0.0
        share = _SHARE_AFTER_A_FAULTY_REPLY if _printed_a_faulty_reply(system) else 1
        most_idle = patience * share + reading
        if process is None or spent is None or used - before >= _BUSY_SHARE * step:
            busy_at = now
        elif now - busy_at >= most_idle:
            cause = f"it sat idle for {most_idle:.3g} s without a reply"
            process.fail(CallError(Cause.TIMEOUT, cause))


def _printed_a_faulty_reply(system: OpenSystem) -> bool:
    """Whether its last line is an object with a reply's keys, or nearly, that was not a reply."""
    line = system.log.last_line()
    if system.identity.protocol != "lines" or not line.startswith("{"):
        return False
    return any(
        get_close_matches(key.lower(), _REPLY_KEYS, cutoff=0.8) for key in _KEY.findall(line)
    )

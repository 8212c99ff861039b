"""What the arena's commands do around a run: find the system, show progress, sum up."""

import logging
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path

import typer

from podium.arena import Artifact, HostError, Limits, RunSummary
from podium.arena.artifacts.artifact import equipped, read_artifact
from podium.arena.artifacts.settings import PIPELINE_RUNTIME
from podium.arena.runs.folder import LOG
from podium.arena.runtimes import runtimes_folder
from podium.cli.output import complain, print_json, progress_bar, say, warn
from podium.files import Problems, quote
from podium.quizbowl.packets import question_files
from podium.report.terminal import printable


@contextmanager
def host_errors_reported() -> Iterator[None]:
    try:
        yield
    except HostError as error:
        complain([error])
        raise typer.Exit(2) from None


def find_artifact(
    path: Path, runtime: Path | None, pairs: Iterable[str], limits: Limits, self_contained: bool
) -> Artifact:
    """Unless it must be `self_contained`, an artifact may use Podium's packages as its runtime."""
    artifact = read_artifact(path, limits)
    settings, name = artifact.settings, artifact.settings.runtime
    if runtime and not name:
        warn([f"{path} names no `runtime` in its podium.toml, so --runtime is not used"])
    if name and not runtime and (runtimes_folder() / name).is_dir():
        runtime = runtimes_folder() / name
    with Problems() as problems:
        models = _base_models(pairs, problems)
        for model in settings.base_models:
            if model not in models:
                problems.add(f"needs a base model; add --base-model {model}=DIR", path)
        if name and not runtime and self_contained:
            build = "build it with `podium quizbowl runtime`, or " * (name == PIPELINE_RUNTIME)
            problems.add(f"needs the runtime {quote(name)}; {build}give --runtime DIR", path)
    if name and runtime:
        return equipped(artifact, {name: runtime}, models)
    alone = replace(artifact, settings=settings.model_copy(update={"runtime": None}))
    return replace(equipped(alone, {}, models), settings=settings)


def check_nothing_secret_is_mounted(
    artifact: Artifact, questions: Iterable[Path], out: Path
) -> None:
    stored = filter(None, (artifact.runtime, *artifact.base_models))
    mounted = [artifact.path.resolve(), *(part.folder for part in stored)]
    with Problems() as problems:
        for path in (*(file for given in questions for file in question_files(given)), out):
            for folder in mounted:
                if path.resolve().is_relative_to(folder):
                    problems.add(f"lies in {folder}, which the system can read; move it out", path)


@contextmanager
def watched() -> Iterator[Callable[[int, int], None]]:
    """Show progress and warnings. A first Ctrl-C waits for the question's end, to lose no point."""
    stopping = threading.Event()

    def stop_soon(*_: object) -> None:
        if stopping.is_set():
            raise KeyboardInterrupt
        stopping.set()
        say("Stopping after this question. Press Ctrl-C again to stop now and lose a call.")

    with ExitStack() as stack:
        show = stack.enter_context(progress_bar("Questions played"))
        logger = logging.getLogger("podium.arena")
        logger.addHandler(handler := _Warnings())
        stack.callback(logger.removeHandler, handler)
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, stop_soon))

        def progress(played: int, total: int) -> None:
            show(played, total)
            if stopping.is_set() and played < total:
                raise KeyboardInterrupt

        try:
            yield progress
        except KeyboardInterrupt:
            say("Stopped. The same command resumes the run.")
            raise typer.Exit(130) from None


def report(summary: RunSummary, out: Path, as_json: bool) -> None:
    if summary.gave_up:
        warn([f"the system was asked nothing more after {summary.gave_up}"])
    if summary.failures and (out / LOG).exists():
        say(f"What the system printed is in {out / LOG}")
    if as_json:
        print_json({"complete": summary.complete, "answered": summary.answered, **asdict(summary)})
        return
    lines = [f"Played {summary.played:,} of {summary.questions:,} questions into {out}"]
    if summary.latency:
        median, slowest = summary.latency["median"] * 1000, summary.latency["max"] * 1000
        lines += [
            f"Answered calls: {summary.answers:,} (median {median:,.1f} ms, "
            f"slowest {slowest:,.1f} ms)"
        ]
    causes = ", ".join(f"{cause} {count:,}" for cause, count in summary.failures.items())
    lines += [f"Failed calls: {causes or 'none'}"]
    lines += [f"Restarts: {summary.restarts:,}"] * bool(summary.restarts)
    lines += [f"Calls lost to an interruption: {summary.interrupted:,}"] * bool(summary.interrupted)
    lines += ["The same command plays on from here."] * (not summary.complete)
    print("\n".join(map(printable, lines)))


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn([record.getMessage()])


def _base_models(pairs: Iterable[str], problems: Problems) -> dict[str, Path]:
    models = {}
    for pair in pairs:
        name, _, folder = pair.partition("=")
        if name and folder:
            models[name] = Path(folder).expanduser()
        else:
            problems.add(f"--base-model takes NAME=DIR, not {quote(pair)}")
    return models

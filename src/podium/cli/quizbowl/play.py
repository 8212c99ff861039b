"""`podium quizbowl play`."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import command_line, print_json, progress_bar, say, steps_shown, warn
from podium.cli.quizbowl import options
from podium.files import Problems

_SYSTEM = (
    "`lightweight`, `middleweight`, a trained player, an artifact, a workflow, a pipeline or a URL."
)


def play(
    questions: options.Questions,
    system: Annotated[str, typer.Option("--system", metavar="SYSTEM", help=_SYSTEM)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run to write, or to resume.")],
    runtime: options.Runtime = None,
    base_model: options.BaseModels = None,
    models_file: options.ServedModels = None,
    every_point: Annotated[
        bool, typer.Option("--every-point", help="Keep asking at every point after a commit.")
    ] = False,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Play and score only N tossups and N bonuses."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Draw another sample.")] = None,
    limits: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of other limits.")
    ] = None,
    rules: options.Rules = None,
    stop_after: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Play only N more questions.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run your own system with all your rights.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Play a system against questions, and record the run."""
    from podium import arena
    from podium.arena.artifacts.local import check_secrets_unmounted, inspect_local_artifact
    from podium.arena.limits import read_limits
    from podium.arena.runs.folder import LOG
    from podium.cli.quizbowl.systems import located
    from podium.quizbowl.packets import stream_questions
    from podium.quizbowl.rules import Rules, read_rules
    from podium.report.run_summary import print_run_summary

    with Problems() as problems:
        if seed is not None and sample is None:
            problems.add("--seed picks a sample, so it needs --sample N")
        settings = Rules()
        with problems.gather():
            settings = read_rules(rules)
        with problems.gather():
            bounds = read_limits(limits, settings) if limits else arena.Limits()
        with problems.gather():
            models = options.base_model_folders(base_model)
        with problems.gather():
            served = arena.read_served_models(models_file) if models_file else {}
    with steps_shown() as steps, ExitStack() as held:
        source: arena.Artifact | str = system
        if "://" not in system:
            path = held.enter_context(located(system, steps, bounds, out))
            source = inspect_local_artifact(
                path, runtime, models, bounds, not no_sandbox, served, settings
            )
            check_secrets_unmounted(source, questions, out)
        summary = arena.play(
            held.enter_context(
                arena.open_system(source, limits=bounds, sandbox=not no_sandbox, rules=settings)
            ),
            stream_questions(*questions, warn=warn),
            out,
            rules=settings,
            every_point=every_point,
            sample=sample,
            seed=seed or 0,
            stop_after=stop_after,
            progress=held.enter_context(_interruptible_progress()),
        )
    if summary.gave_up:
        warn([f"the system was asked nothing more after {summary.gave_up}"])
    if summary.failures and (out / LOG).exists():
        say(f"What the system printed is in {out / LOG}")
    never_started = not summary.answered and "start" in summary.failures
    if as_json:
        fields = {"complete": summary.complete, "answered": summary.answered, **asdict(summary)}
        print_json(fields | {"complete": False, "played": 0} if never_started else fields)
    else:
        print_run_summary(summary, out)
    if never_started:
        raise typer.Exit(1)
    if summary.answered:
        scored = *questions, "--runs", out, *(("--rules", rules) if rules else ())
        say(f"Score it: {command_line('quizbowl score --questions', *scored)}")


@contextmanager
def _interruptible_progress() -> Iterator[Callable[[int, int], None]]:
    """Show progress. A first Ctrl-C waits for the question's end, so that no call is lost."""
    stopping = threading.Event()

    def stop_soon(*_: object) -> None:
        if stopping.is_set():
            raise KeyboardInterrupt
        stopping.set()
        say("Stopping after this question. Press Ctrl-C again to stop now.")

    def progress(played: int, total: int) -> None:
        show(played, total)
        if stopping.is_set() and played < total:
            raise KeyboardInterrupt

    with progress_bar("Questions played") as show, ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, stop_soon))
        try:
            yield progress
        except KeyboardInterrupt:
            say("Stopped. The same command resumes the run.")
            raise typer.Exit(130) from None

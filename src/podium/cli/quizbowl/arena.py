"""`podium quizbowl play`, `size`, `new` and `runtime`."""

import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from podium.cli.output import print_json, progress_bar, say
from podium.cli.quizbowl import players
from podium.files import InputError, Problems, read_settings

_Runtime = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The runtime that the artifact needs.")
]
_BaseModels = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=DIR", help="The folder of a base model that the artifact names."),
]
_Rules = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file of other steps or size caps.")
]
_Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def play(
    questions: Annotated[
        list[Path],
        typer.Option(metavar="PATH...", help="Packets, folders of packets, or JSON(L) files."),
    ],
    system: Annotated[
        str,
        typer.Option(
            "--system",
            metavar="SYSTEM",
            help="`lightweight`, `middleweight`, a trained player, an artifact, a pipeline folder "
            "or a URL.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run to write, or to resume.")],
    runtime: _Runtime = None,
    base_model: _BaseModels = None,
    every_point: Annotated[
        bool, typer.Option("--every-point", help="Keep asking at every point after a commit.")
    ] = False,
    limits: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of other limits.")
    ] = None,
    rules: _Rules = None,
    stop_after: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Play only N more questions.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run your own system with all your rights.")
    ] = False,
    as_json: _Json = False,
) -> None:
    """Play a system against questions, and record the run."""
    _refuse_windows()
    from podium import arena
    from podium.cli.quizbowl import playing
    from podium.quizbowl.packets import stream_questions
    from podium.quizbowl.rules import Rules

    with playing.host_errors_reported(), ExitStack() as held:
        with Problems() as problems:
            with problems.gather():
                bounds = read_settings(limits, arena.Limits) if limits else arena.Limits()
            settings = read_settings(rules, Rules) if rules else Rules()
        source: arena.Artifact | str = system
        if "://" not in system:
            path, models = held.enter_context(players.as_artifact(system)), base_model or []
            source = playing.find_artifact(path, runtime, models, bounds, not no_sandbox)
            playing.check_nothing_secret_is_mounted(source, questions, out)
        with (
            arena.open_system(source, limits=bounds, sandbox=not no_sandbox) as opened,
            playing.watched() as progress,
        ):
            summary = arena.play(
                opened,
                stream_questions(*questions),
                out,
                rules=settings,
                every_point=every_point,
                stop_after=stop_after,
                progress=progress,
            )
    playing.report(summary, out, as_json)
    if not summary.answered and "start" in summary.failures:
        raise typer.Exit(1)
    say(f"Score it: {_command('score', '--questions', *questions, '--runs', out)}")


def size(
    artifact: Annotated[
        str, typer.Argument(help="A folder, zip or tar, `lightweight` or `middleweight`.")
    ],
    runtime: _Runtime = None,
    base_model: _BaseModels = None,
    rules: _Rules = None,
    as_json: _Json = False,
) -> None:
    """Measure an artifact by the rules, and show the classes that it fits."""
    _refuse_windows()
    from podium.arena import Limits
    from podium.cli.quizbowl import playing
    from podium.quizbowl.rules import Rules
    from podium.report.size_tables import print_size, size_json

    settings = read_settings(rules, Rules) if rules else Rules()
    with playing.host_errors_reported(), players.as_artifact(artifact) as path:
        measured = playing.find_artifact(path, runtime, base_model or [], Limits(), True)
    if as_json:
        print_json(size_json(measured, settings))
    else:
        print_size(measured, settings)


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    base_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[=DIR]",
            help="Write an entry that prompts this chat model. With no DIR, it is downloaded.",
        ),
    ] = None,
) -> None:
    """Write a starter entry that plays at once."""
    _refuse_windows()
    from podium import samples
    from podium.arena.artifacts.settings import PIPELINE_RUNTIME
    from podium.arena.runtimes import runtimes_folder
    from podium.arena.starter import write_prompted_starter, write_starter

    system: list[object] = ["--system", folder]
    if base_model is None:
        write_starter(folder)
    else:
        name, _, given = base_model.partition("=")
        model = write_prompted_starter(folder, name, Path(given).expanduser() if given else None)
        system += ["--base-model", f"{name}={model}"]
    run = folder.resolve().parent / "runs" / folder.resolve().name
    run = run.relative_to(Path.cwd()) if run.is_relative_to(Path.cwd()) else run
    say(f"Wrote a starter entry to {folder}. Play it on the sample packet, and score it:")
    if base_model and not (runtimes_folder() / PIPELINE_RUNTIME).is_dir():
        print(_command("runtime"))
    print(_command("play", "--questions", samples.PACKET, *system, "--out", run))
    print(_command("score", "--questions", samples.PACKET, "--runs", run))


def runtime(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="By default, where `play` looks for `transformers`."),
    ] = None,
    package: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A package, in place of transformers, torch and pillow."),
    ] = None,
    as_json: _Json = False,
) -> None:
    """Build and measure a runtime, from the packages that are installed beside Podium."""
    _refuse_windows()
    from podium.arena.artifacts.settings import PIPELINE_RUNTIME
    from podium.arena.artifacts.store import stored_runtime
    from podium.arena.runtimes import PIPELINE_PACKAGES, build_runtime, runtimes_folder
    from podium.cli.quizbowl import playing

    folder = folder or runtimes_folder() / PIPELINE_RUNTIME
    with playing.host_errors_reported(), progress_bar("Copying files") as progress:
        versions = build_runtime(folder, package or PIPELINE_PACKAGES, progress)
        size_bytes = stored_runtime(folder.name, folder).size_bytes
    if as_json:
        print_json({"folder": str(folder), "size_bytes": size_bytes, "packages": versions})
    else:
        print(f"Built {folder}: {len(versions):,} packages, {size_bytes:,} bytes")


def _refuse_windows() -> None:
    if sys.platform == "win32":
        raise InputError("the arena needs Linux; on Windows, run Podium under WSL 2")


def _command(*arguments: object) -> str:
    return shlex.join(["podium", "quizbowl", *map(str, arguments)])


COMMANDS = (new, play, size, runtime)

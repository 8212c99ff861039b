"""`podium quizbowl new`."""

from pathlib import Path
from typing import Annotated

import typer

from podium import samples
from podium.cli.output import command_line, say
from podium.files import InputError

_BASE_MODEL = "Write an entry that prompts this chat model. With no DIR, it is downloaded."


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    base_model: Annotated[str | None, typer.Option(metavar="NAME[=DIR]", help=_BASE_MODEL)] = None,
    workflow: Annotated[
        bool, typer.Option("--workflow", help="Write a workflow: prompts for a served model.")
    ] = False,
) -> None:
    """Write a starter entry that plays at once."""
    from podium.arena.runtimes import runtime_folder
    from podium.arena.starter import write_prompted_starter, write_starter, write_workflow_starter

    system: list[object] = ["--system", folder]
    if workflow and base_model is not None:
        raise InputError("give --workflow or --base-model, not both")
    if workflow:
        models = write_workflow_starter(folder)
        system += ["--models", models]
        say(f"A workflow needs a model's server. Start one, and put its address in {models}.")
    elif base_model is None:
        write_starter(folder)
    else:
        name, _, given = base_model.partition("=")
        model = write_prompted_starter(folder, name, Path(given).expanduser() if given else None)
        system += ["--base-model", f"{name}={model}"]
    run = folder.resolve().parent / "runs" / folder.resolve().name
    run = run.relative_to(Path.cwd()) if run.is_relative_to(Path.cwd()) else run
    say(f"Wrote a starter entry to {folder}. Play it on the sample packet, and score it:")
    if base_model and not runtime_folder().is_dir():
        print(command_line("quizbowl runtime"))
    print(command_line("quizbowl play --questions", samples.PACKET, *system, "--out", run))
    print(command_line("quizbowl score --questions", samples.PACKET, "--runs", run))

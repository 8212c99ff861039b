"""`podium quizbowl size`."""

from typing import Annotated

import typer

from podium.cli.output import print_json, steps_shown
from podium.cli.quizbowl import options


def size(
    artifact: Annotated[
        str,
        typer.Argument(help="An artifact, a workflow, hf:NAME, `lightweight` or `middleweight`."),
    ],
    runtime: options.Runtime = None,
    base_model: options.BaseModels = None,
    models_file: options.ServedModels = None,
    rules: options.Rules = None,
    as_json: options.Json = False,
) -> None:
    """Measure an artifact by the rules, and show the classes that it fits."""
    from podium.arena import read_served_models
    from podium.arena.artifacts.local import inspect_local_artifact
    from podium.cli.quizbowl.systems import located
    from podium.quizbowl.rules import read_rules
    from podium.report.size_tables import print_size, size_json

    settings = read_rules(rules)
    models = options.base_model_folders(base_model)
    served = read_served_models(models_file) if models_file else {}
    with steps_shown() as progress, located(artifact, progress) as path:
        measured = inspect_local_artifact(
            path, runtime, models, served_models=served, rules=settings, size_only=True
        )
    if as_json:
        print_json(size_json(measured, settings))
    else:
        print_size(measured, settings)

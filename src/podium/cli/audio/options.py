"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

BenchmarkFile = Annotated[
    Path, typer.Argument(metavar="BENCHMARK", help="The items, as JSONL or a JSON list.")
]
RulesFile = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="Settings to change, as TOML.")
]
Lenient = Annotated[bool, typer.Option("--lenient", help="Cut long chains and skip broken lines.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

Judge = Annotated[
    str | None,
    typer.Option(
        "--judge",
        metavar="local|none|URL|FILE",
        help="Who scores the reasoning: a model on this machine, nobody, an OpenAI-compatible "
        "endpoint (its key goes in PODIUM_JUDGE_KEY), as a TOML file says, or a site's "
        "replies.json. [default: local]",
    ),
]
JudgeModel = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The endpoint's model (or set PODIUM_JUDGE_MODEL), or a hub name or folder to run.",
    ),
]
Revision = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="A hub model's commit, or a label for an endpoint's model."),
]
Concurrency = Annotated[
    int | None, typer.Option(metavar="N", help="Calls to an endpoint at once. [default: 8]")
]
ProtocolChoice = Annotated[
    Literal["rules", "official"] | None,
    typer.Option(help="The written rules, or the organisers' scripts. [default: rules]"),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The seed of the five runs. [default: 0]")
]

TrackChoice = Annotated[
    Literal["agent", "single"], typer.Option(help="An agent with tools, or one model in one pass.")
]
SettingsFile = Annotated[
    Path | None,
    typer.Option("--settings", metavar="FILE", help="TOML, with [agent] and [single] tables."),
]
ContestantModel = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The agent's reasoner, or the single model: a hub name, a folder, or the endpoint's "
        "name for it.",
    ),
]
EndpointUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="An OpenAI-compatible server for that model. Its key goes in PODIUM_ENDPOINT_KEY.",
    ),
]

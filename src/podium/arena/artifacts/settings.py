"""An artifact's podium.toml, and the config.json of a pipeline folder."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from podium.files import InputError, Problem, quote
from podium.files.settings import settings_text

SETTINGS_FILE = "podium.toml"
PIPELINE_FILE = "config.json"
PIPELINE_RUNTIME = "transformers"
PIPELINE_TASKS = {"tossup": "quizbowl-tossup", "bonus": "quizbowl-bonus"}


def _dependency_name(name: str) -> str:
    parts = name.split("/")
    if len(parts) > 2 or not name.isprintable() or {"", ".", ".."} & set(parts):
        raise ValueError(f"should look like `name` or `publisher/name`, not {quote(name)}")
    return name


_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
_DependencyName = Annotated[_Name, AfterValidator(_dependency_name)]


class ArtifactSettings(BaseModel):
    """What a podium.toml says."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Name
    command: tuple[str, ...] = ()
    protocol: Literal["workflow", "lines", "http", "pipeline"] = "lines"
    port: int = Field(8080, ge=1024, le=65_535)
    healthcheck_path: str = "/health"
    runtime: _DependencyName | None = None
    base_models: tuple[_DependencyName, ...] = ()
    served_models: tuple[_Name, ...] = ()
    tasks: tuple[Literal["tossup", "bonus"], ...] = Field(("tossup", "bonus"), min_length=1)

    @field_validator("command", "base_models", "served_models", "tasks", mode="before")
    @classmethod
    def _is_a_list(cls, value: object) -> object:
        if isinstance(value, str):
            raise ValueError(f"should be a list, such as {json.dumps(value[:80].split())}")
        return value

    @field_validator("healthcheck_path")
    @classmethod
    def _is_a_route(cls, route: str) -> str:
        if not re.fullmatch(r"[!-~]{1,200}", route) or "://" in route:
            raise ValueError(f"should be a route such as /health, not {quote(route)}")
        return "/" + route.removeprefix("/")

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.protocol in ("lines", "http") and not (self.command and self.command[0]):
            raise ValueError('`command` is missing; give a list, such as ["python3", "main.py"]')
        line = " ".join(self.command)
        if "\0" in line or len(line) > 10_000:
            raise ValueError("`command` is over 10,000 characters long, or holds a NUL")
        return self


def pipeline_kinds(data: bytes, file: Path) -> frozenset[str]:
    """The kinds of question that a config.json has a custom pipeline for."""
    text = settings_text(data, file)
    try:
        config = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError(Problem(f"not valid JSON ({error})", file, line)) from None
    tasks = config.get("custom_pipelines") if isinstance(config, dict) else None
    declared = tasks if isinstance(tasks, dict) else {}
    if kinds := frozenset(kind for kind, task in PIPELINE_TASKS.items() if task in declared):
        return kinds
    names = " nor ".join(PIPELINE_TASKS.values())
    cause = f"`custom_pipelines` has neither {names}; any other system needs a {SETTINGS_FILE}"
    raise InputError(Problem(cause, file))

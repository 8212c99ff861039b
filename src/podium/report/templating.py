"""The report's templates. Every value is escaped unless it is already Markup."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import SupportsFloat

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from podium.report.terminal import size_text


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _fixed(value: SupportsFloat, places: int = 3) -> str:
    return f"{float(value):,.{places}f}"


def _percent(value: SupportsFloat, places: int = 1) -> str:
    return f"{float(value):.{places}%}"


def _stylesheet(name: str) -> Markup:
    return Markup((files("podium.report") / "static" / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("podium.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(fixed=_fixed, percent=_percent, size=size_text)
    environment.globals.update(version=version("podium"), zip=zip, stylesheet=_stylesheet)
    return environment

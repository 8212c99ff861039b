"""A workflow's file as plain data, from JSON or YAML."""

import json
from pathlib import Path
from typing import Any, ClassVar

import yaml

from podium.files import InputError, Problem, quote
from podium.files.settings import MAX_SETTINGS_BYTES, settings_text

_TYPED = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")


class _Loader(yaml.SafeLoader):
    """Safe YAML whose aliases may not expand past the size of the largest file.

    Every value but null stays text, since YAML would read the id `no` as false and the model
    `4.10` as 4.1. The workflow's own schema says which values are numbers.
    """

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [resolver for resolver in resolvers if resolver[0] in _TYPED]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._expanded = 0
        self._sizes: dict[int, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        before, alias = self._expanded, self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        if alias:
            # A node that has no size yet holds this alias, and so has no end.
            self._expanded += self._sizes.get(id(node), MAX_SETTINGS_BYTES + 1)
        else:
            self._expanded += max(len(node.value), 1) if isinstance(node, yaml.ScalarNode) else 1
            self._sizes[id(node)] = self._expanded - before
            if isinstance(node, yaml.MappingNode):
                _check_distinct_keys(node)
        if self._expanded > MAX_SETTINGS_BYTES:
            raise ValueError(f"its aliases expand to over {MAX_SETTINGS_BYTES:,} bytes")
        return node


def _check_distinct_keys(mapping: yaml.MappingNode) -> None:
    """PyYAML would keep the last, so a field that lacks its `-` would replace the one before."""
    seen = set()
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in seen:
                cause = f"{quote(key.value)} is given twice; a new item of a list begins with `-`"
                raise yaml.MarkedYAMLError(problem=cause, problem_mark=key.start_mark)
            seen.add(key.value)


def parse_document(data: bytes, file: Path) -> object:
    """What a file holds. `data` was read with a limit of `MAX_SETTINGS_BYTES + 1`."""
    text = settings_text(data, file)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if file.suffix.lower() == ".json":
            line, cause = getattr(error, "lineno", None), getattr(error, "msg", error)
            raise InputError(Problem(f"not valid JSON: {cause}", file, line)) from None
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(Problem(f"not valid YAML: {error.problem}", file, line)) from None
    # A tag such as `!!bool` on the wrong text fails with whatever its constructor raises.
    except Exception as error:
        raise InputError(Problem(f"not valid YAML: {str(error)[:200]}", file)) from None

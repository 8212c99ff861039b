"""What a runtime adds to an entry's size, and the limits that follow from that size."""

import json

import pytest

from podium.arena import Limits, LimitsByClass, inspect_artifact, open_system
from podium.quizbowl.rules import Rules
from tests.arena.builders import write_entry

HEAVY = 700_000_000


def runtime_with(folder, package):
    (folder / package).mkdir(parents=True)
    with (folder / package / "data").open("wb") as file:
        file.truncate(HEAVY)
    return folder


def write_pipeline(folder, settings=None):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps({"custom_pipelines": {"quizbowl-bonus": {}}}))
    if settings:
        (folder / "podium.toml").write_text(f'name = "p"\nprotocol = "pipeline"\n{settings}')
    return folder


@pytest.mark.parametrize(
    ("kind", "name", "holds", "fixed"),
    [
        ("pipeline", "transformers", "transformers", True),
        ("lines", "transformers", "transformers", True),
        ("lines", "transformers", "wikipedia", False),
        ("pipeline", "large", "transformers", False),
        ("lines", "large", "transformers", False),
    ],
)
def test_only_the_transformers_runtime_has_a_fixed_price(tmp_path, kind, name, holds, fixed):
    write = write_pipeline if kind == "pipeline" else write_entry
    entry = write(tmp_path / "entry", settings=f'runtime = "{name}"')
    artifact = inspect_artifact(entry, runtimes={name: runtime_with(tmp_path / "rt", holds)})
    added = artifact.size_bytes - sum(artifact.contents.values())
    assert added == (100_000_000 if fixed else HEAVY + len(f"{holds}/data"))


def test_base_models_and_an_entrys_own_packages_count_in_full(tmp_path):
    entry = write_pipeline(tmp_path / "entry", 'base_models = ["base"]')
    runtime_with(entry / "_packages", "torch")
    artifact = inspect_artifact(
        entry,
        runtimes={"transformers": runtime_with(tmp_path / "rt", "transformers")},
        base_models={"base": runtime_with(tmp_path / "base", "weights")},
        rules=Rules(transformers_runtime_bytes=5_000),
    )
    assert artifact.size_bytes == pytest.approx(2 * HEAVY + 5_000, abs=200)


def test_a_pipeline_is_sized_before_any_runtime_is_built(podium, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    size = podium("quizbowl", "size", write_pipeline(tmp_path / "entry"), "--json").json
    assert (size["runtime"], size["classes"][0]) == ({"transformers": 100_000_000}, "lightweight")
    other = write_pipeline(tmp_path / "other", 'runtime = "large"')
    assert "needs the runtime 'large'" in podium("quizbowl", "size", other).err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (16, 120)),
        ({"limits": Limits(call_seconds=10)}, (16, 10)),
        ({"limits": LimitsByClass(middleweight={"call_seconds": 7})}, (16, 7)),
        ({"rules": Rules(lightweight_cap=10**9)}, (4, 30)),
    ],
)
def test_an_open_system_has_the_limits_of_its_class(tmp_path, options, expected):
    entry = write_entry(tmp_path / "entry", settings='base_models = ["base"]')
    artifact = inspect_artifact(entry, base_models={"base": runtime_with(tmp_path / "base", "w")})
    with open_system(artifact, sandbox=False, **options) as system:
        assert (system.limits.memory_bytes / 10**9, system.limits.call_seconds) == expected

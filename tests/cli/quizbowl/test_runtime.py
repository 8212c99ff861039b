import subprocess

import pytest
from packaging.requirements import Requirement

from podium.arena.runtimes import PIPELINE_PACKAGES
from tests.arena.builders import manifest, write_entry
from tests.arena.wheels import write_wheel

pytestmark = pytest.mark.usefixtures("working_folder")

PLAY = ("quizbowl", "play", "--questions", "q.jsonl", "--system", "entry", "--out", "run")


def test_a_runtime_is_built_with_its_dependencies_and_counted(podium, tmp_path):
    write_entry(tmp_path / "entry", setup="import jinja2", settings='runtime = "web"')
    assert "needs the runtime 'web'" in podium(*PLAY).err
    built = podium("quizbowl", "runtime", "rt", "--package", "Jinja2", "--json").json
    assert list(built["packages"]) == ["jinja2", "markupsafe"]
    assert podium(*PLAY, "--runtime", "rt", "--json").json["failures"] == {}
    assert manifest(tmp_path / "run")["system"]["runtime"] == {"web": built["size_bytes"]}


def test_the_default_runtime_is_transformers_4_installed_afresh(podium, tmp_path):
    for text in PIPELINE_PACKAGES[1:]:
        write_wheel(tmp_path / "wheels", Requirement(text).name)
    for version in ("4.57.1", "5.0"):
        write_wheel(tmp_path / "wheels", "transformers", version)
    built = podium("quizbowl", "runtime", "--index", "wheels", "--json").json

    assert built["folder"] == str(tmp_path / "data/podium/runtimes/transformers")
    assert (built["packages"]["transformers"], built["packages"]["torch"]) == ("4.57.1", "1.0")
    organisers = "torchvision accelerate sentencepiece einops timm datasets json-repair loguru"
    assert set(organisers.split()) < set(built["packages"])
    write_entry(tmp_path / "entry", setup="import timm", settings='runtime = "transformers"')
    assert podium(*PLAY, "--json").json["failures"] == {}


@pytest.mark.parametrize(("flags", "cpu"), [([], True), (["--gpu"], False)])
def test_torch_is_the_cpu_build_unless_a_gpu_is_asked_for(podium, monkeypatch, flags, cpu):
    commands = []

    def refuse(command, **_):
        commands.append(" ".join(map(str, command)))
        return subprocess.CompletedProcess(command, 2, "", "error: no route to the index")

    monkeypatch.setattr(subprocess, "run", refuse)
    outcome = podium("quizbowl", "runtime", *flags)
    assert ("--torch-backend cpu" in commands[0]) == cpu
    assert "--only-binary :all:" in commands[0]
    assert (outcome.status, "no route" in outcome.err, "--index" in outcome.err) == (2, True, True)


def test_a_failed_install_leaves_the_earlier_runtime(podium, tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_PACKAGE_INDEX", str(write_wheel(tmp_path / "wheels", "owl")))
    command = ("quizbowl", "runtime", "rt", "--requirements", "needs.txt", "--json")
    (tmp_path / "needs.txt").write_text("owl\n")
    assert podium(*command).json["packages"] == {"owl": "1.0"}
    (tmp_path / "needs.txt").write_text("owl==2\n")
    outcome = podium(*command)
    assert (outcome.status, "owl==2" in outcome.err) == (2, True)
    kept = {path.name for path in (tmp_path / "rt").iterdir()}
    assert kept == {"owl", "owl-1.0.dist-info", "runtime.json"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rt", "--package", "not-installed-here"], "is not installed beside Podium"),
        (["rt", "--package", "jinja2==3"], "with no version"),
        ([".", "--package", "jinja2"], "neither empty nor a runtime"),
        (["rt", "--package", "jinja2", "--gpu"], "copies what is installed"),
        (["rt", "--index", "gone"], "gone: is neither an index's URL nor a folder"),
    ],
)
def test_a_runtime_that_cannot_be_built_is_explained(podium, arguments, cause):
    outcome = podium("quizbowl", "runtime", *arguments)
    assert outcome.status == 2
    assert cause in outcome.err

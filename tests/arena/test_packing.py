"""`pack --system FOLDER`, with the real installer and the real sandbox."""

import json
import os
import shutil
from pathlib import Path

import numpy
import pytest

from podium.arena import inspect_artifact
from podium.arena.artifacts.members import content_hash
from podium.arena.packages.libraries import add_shared_libraries
from tests.arena.builders import write_entry
from tests.arena.wheels import write_wheel


@pytest.fixture
def pack(podium, bwrap, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_wheel(tmp_path / "wheels", "owl", needs=["feather"])
    for version in ("1.0", "2.0"):
        write_wheel(tmp_path / "wheels", "feather", version)

    def run(out, *more):
        return podium(
            "quizbowl", "pack", "--system", "bot", "--out", out, "--index", "wheels", *more
        )

    return run


def bot_needing(requirements, imports="import owl, feather", **options):
    bot = write_entry(Path("bot"), setup=imports, **options)
    (bot / "requirements.txt").write_bytes(requirements)
    return bot


@pytest.mark.parametrize(
    ("out", "requirements"),
    [("out", b"owl\n"), ("out.zip", "# mine\r\nowl\r\n".encode("utf-16")), ("out.tgz", b"owl")],
)
def test_the_requirements_go_into_the_entry_and_its_size_is_printed(pack, out, requirements):
    before = content_hash(bot := bot_needing(requirements))
    outcome = pack(out)
    assert outcome.out == f"Wrote {out}: {inspect_artifact(out).size_bytes:,} bytes by the rules\n"
    assert "Added feather 2.0, owl 1.0" in outcome.err
    assert content_hash(bot) == before


def test_tools_files_are_left_out_and_links_that_leave_are_followed(pack, tmp_path):
    bot = write_entry(Path("bot"), setup="open('facts/a.txt'), open('again.py')")
    for clutter in (
        ".git/HEAD",
        "env/pyvenv.cfg",
        "__pycache__/main.pyc",
        "../shared/a.txt",
        ".env",
    ):
        (bot / clutter).parent.mkdir(exist_ok=True)
        (bot / clutter).write_text("x")
    (bot / "facts").symlink_to("../shared")
    (bot / "again.py").symlink_to(tmp_path / "bot/main.py")
    assert pack("out.zip").status == 0
    contents = inspect_artifact("out.zip").contents
    assert set(contents) == {"main.py", "podium.toml", "facts/", "again.py"}
    assert contents["again.py"] == len("again.py" + "main.py")


@pytest.mark.parametrize(
    ("needs", "added"), [(b"owl", "owl 1.0"), (b"owl\nfeather>1", "feather 2.0, owl 1.0")]
)
def test_a_package_that_the_runtime_has_is_not_brought_again(pack, podium, needs, added):
    Path("old.txt").write_text("feather==1.0")
    podium("quizbowl", "runtime", "rt", "--requirements", "old.txt", "--index", "wheels")
    bot_needing(needs, settings='runtime = "birds"')
    assert f"Added {added}\n" in pack("out", "--runtime", "rt").err


def test_the_runtimes_build_of_a_package_will_do_though_no_index_offers_it(pack, podium):
    write_wheel(Path("private"), "feather", "2.0+cpu")
    Path("cpu.txt").write_text("feather")
    podium("quizbowl", "runtime", "rt", "--requirements", "cpu.txt", "--index", "private")
    bot_needing(b"owl\nfeather>1", settings='runtime = "birds"')
    assert "Added owl 1.0\n" in pack("out", "--runtime", "rt").err
    assert {path.name for path in Path("out/_packages").iterdir()} == {"owl", "owl-1.0.dist-info"}


def test_a_compilers_library_inside_another_package_is_put_where_the_loader_looks(tmp_path):
    [compiled] = Path(numpy.__file__).parent.glob("_core/_multiarray_umath.*.so")
    for folder in ("bot", "runtime/torch/lib"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(compiled, tmp_path / "bot")
    (tmp_path / "runtime/torch/lib/libstdc++.so.6").write_text("torch's own")
    add_shared_libraries(tmp_path / "bot", [tmp_path / "runtime"])
    assert (tmp_path / "bot/_libs/libstdc++.so.6").read_text() == "torch's own"


def test_an_editable_requirement_is_copied_in(pack):
    wheel = Path("wheels/feather-2.0-py3-none-any.whl").resolve()
    (project := bot_needing(b"-e ./lib", "import feather") / "lib").mkdir()
    system = 'requires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    (project / "pyproject.toml").write_text(f"[build-system]\n{system}")
    (project / "backend.py").write_text(
        "import shutil\n"
        "def build_wheel(into, *_, **__):\n"
        f"    shutil.copy({str(wheel)!r}, into)\n"
        f"    return {wheel.name!r}\n"
        "build_editable = build_wheel\n"
    )
    assert pack("out").status == 0
    origin = Path("out/_packages/feather-2.0.dist-info/direct_url.json").read_text()
    assert not json.loads(origin)["dir_info"].get("editable")


def test_a_command_that_is_a_packages_program_is_explained(pack):
    (bot_needing(b"owl") / "podium.toml").write_text('name = "bot"\ncommand = ["owl"]')
    assert "Run its module" in pack("out").err


def test_numpy_gets_the_shared_libraries_that_it_links_to(pack):
    bot, installed = write_entry(Path("bot"), setup="import numpy"), Path(numpy.__file__).parents[1]
    for name in ("numpy", "numpy.libs"):
        unused = shutil.ignore_patterns("tests", "__pycache__")
        shutil.copytree(installed / name, bot / name, ignore=unused)
    assert pack("out").status == 0
    libraries = {path.name for path in Path("out/_libs").iterdir()}
    assert "libstdc++.so.6" in libraries
    assert not any(name.startswith(("libc.so", "libgfortran")) for name in libraries)
    assert add_shared_libraries(Path("out")) == []


def test_an_entry_that_fails_its_trial_leaves_the_earlier_pack(pack):
    bot_needing(b"owl")
    pack("out")
    before = content_hash(Path("out"))
    bot_needing(b"feather")
    outcome = pack("out")
    assert (outcome.status, content_hash(Path("out"))) == (2, before)
    assert "No module named 'owl'" in outcome.err
    assert "only the packages that requirements.txt lists" in outcome.err


def test_packing_again_drops_old_packages_but_never_the_users_edits(pack):
    bot_needing(b"owl")
    pack("out")
    bot_needing(b"feather", "import feather")
    assert pack("out").status == 0
    assert not Path("out/_packages/owl").exists()
    (notes := Path("out/notes.txt")).write_text("mine")
    os.utime(notes, (later := notes.stat().st_mtime + 1, later))
    assert "notes.txt: has changed since it was packed" in pack("out").err
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "files", "cause"),
    [
        (["bot/out.zip"], {}, "try --out bot.zip"),
        (["."], {}, "which packing never changes"),
        (["wheels"], {}, "holds other files"),
        (["out", "--format", "http"], {}, "are for Podium's players"),
        (["out"], {"requirements.txt": "hawk"}, "hawk was not found"),
        (["out"], {"requirements.txt": "owl = 1"}, "requirements.txt"),
        (["out"], {"podium.toml": "name = 1"}, "error: bot/podium.toml: `name`"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(pack, tmp_path, arguments, files, cause):
    write_entry(bot := Path("bot"))
    for name, text in files.items():
        (bot / name).write_text(text)
    before = content_hash(tmp_path)
    outcome = pack(*arguments)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert content_hash(tmp_path) == before

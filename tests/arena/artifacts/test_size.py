import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from podium import InputError
from podium.arena import HostError, Limits, inspect_artifact, open_system, play
from podium.arena.artifacts.archives import unpack
from tests.arena.builders import results, tossups, write_entry

TOML = b'name = "x"\ncommand = ["x"]\n'
BARE = len("podium.toml") + len(TOML)


@pytest.fixture
def entry(tmp_path):
    (tmp_path / "entry").mkdir()
    (tmp_path / "entry/podium.toml").write_bytes(TOML)
    return tmp_path / "entry"


def member(name, data=b"", **fields):
    info = tarfile.TarInfo(name)
    for field, value in ({"size": len(data)} | fields).items():
        setattr(info, field, value)
    return info.tobuf(tarfile.PAX_FORMAT) + data + bytes(-len(data) % 512)


@pytest.fixture
def tar(tmp_path):
    def write(*members):
        (tmp_path / "e.tar").write_bytes(
            member("podium.toml", TOML) + b"".join(members) + bytes(1024)
        )
        return tmp_path / "e.tar"

    return write


def test_contents_paths_link_targets_and_empty_folders_count(entry):
    (entry / "data/empty").mkdir(parents=True)
    (entry / "data/é").write_bytes(bytes(100))
    (entry / "link").symlink_to("data/é")
    artifact = inspect_artifact(entry)
    assert artifact.contents == {"data/": 100 + 7 + 10, "podium.toml": BARE, "link": 4 + 7}
    assert artifact.size_bytes == 117 + BARE + 11


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar", "xztar"])
@pytest.mark.parametrize("wrapped", [False, True])
def test_an_archive_measures_as_its_folder_whatever_its_name(entry, form, wrapped):
    (entry / "a/empty").mkdir(parents=True)
    (entry / "a/config.json").write_bytes(bytes(5_000))
    root = (entry.parent, entry.name) if wrapped else (entry,)
    packed = shutil.make_archive(entry.with_name("packed"), form, *root)
    upload = shutil.move(packed, entry.with_name("upload"))
    assert inspect_artifact(upload).contents == inspect_artifact(entry).contents


def test_the_litter_of_macos_is_neither_counted_nor_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "e.zip", "w") as archive:
        archive.writestr("entry/podium.toml", TOML)
        for name in ("__MACOSX/entry/x", ".DS_Store", "entry/.DS_Store", "entry/._podium.toml"):
            archive.writestr(name, "smuggled")
    assert inspect_artifact(tmp_path / "e.zip").size_bytes == BARE
    unpack(tmp_path / "e.zip", 10**6, tmp_path / "out")
    assert [path.name for path in (tmp_path / "out").rglob("*")] == ["entry", "podium.toml"]


def test_holes_and_hard_links_count_in_full(entry, program):
    with (entry / "a").open("wb") as sparse:
        sparse.truncate(600_000_000)
    os.link(entry / "a", entry / "b")
    packed = entry.with_name("e.tar")
    subprocess.run([program("tar"), "--sparse", "-cf", packed, "-C", entry, "."], check=True)
    assert packed.stat().st_size < 100_000
    assert inspect_artifact(entry).size_bytes == BARE + 2 * 600_000_001
    assert inspect_artifact(packed).size_bytes == BARE + 2 * 600_000_001


@pytest.mark.parametrize("target", ["/etc", "../weights", "a/../../weights"])
def test_a_link_out_of_a_folder_is_refused(entry, target):
    (entry / "link").symlink_to(target)
    with pytest.raises(InputError, match="the link 'link' leaves the artifact"):
        inspect_artifact(entry)


def test_a_pipe_in_a_folder_is_refused(entry):
    os.mkfifo(entry / "pipe")
    with pytest.raises(InputError, match="'pipe' is not a file, a folder or a link"):
        inspect_artifact(entry)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([member("../outside")], "leaves the artifact"),
        ([member("/outside")], "leaves the artifact"),
        ([member("up", type=tarfile.SYMTYPE, linkname="..")], "leaves the artifact"),
        ([member("a", type=tarfile.SYMTYPE, linkname="."), member("a/x")], "both a link and a"),
        ([member("a", type=tarfile.LNKTYPE, linkname="../outside")], "leaves the artifact"),
        ([member("a", type=tarfile.LNKTYPE, linkname="absent")], "hard link to no file"),
        ([member("a", type=tarfile.CHRTYPE)], "not a file, a folder or a link"),
        ([member("a"), member("./a")], "holds 'a' twice"),
        ([member("x" * 300)], "too long"),
        ([member("big", size=10**10)], "as only a bomb does"),
        ([member("a", pax_headers={"comment": "x" * 2_000_000})], "far too large"),
        ([member("a", size=5_000)], "damaged"),
        ([b"?" * 512, member("a")], "broken header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tar_is_refused_from_its_headers(tar, members, cause):
    with pytest.raises(InputError, match=cause):
        inspect_artifact(tar(*members))


def test_an_archive_over_the_limit_is_refused(tar):
    with pytest.raises(InputError, match="over the limit of 1,000 bytes"):
        inspect_artifact(tar(member("a", bytes(2_000))), limits=Limits(artifact_bytes=1_000))


def test_a_zip_that_understates_a_size_is_refused_when_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "e.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("podium.toml", TOML)
        archive.writestr("weights", bytes(1_000_000))
        archive.getinfo("weights").file_size = 10
    with pytest.raises(InputError, match="damaged archive"):
        open_system(inspect_artifact(tmp_path / "e.zip"), sandbox=False)


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_an_archive_that_is_cut_or_changed_anywhere_gives_a_message_or_its_true_size(entry, form):
    (entry / "weights").write_bytes(bytes(range(256)))
    whole = Path(shutil.make_archive(entry.with_name("packed"), form, entry)).read_bytes()
    broken = entry.with_name("broken")
    for at in range(0, len(whole), 3):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            broken.write_bytes(data)
            shutil.rmtree(out := entry.with_name("out"), ignore_errors=True)
            try:
                size = inspect_artifact(broken).size_bytes
                unpack(broken, 10**6, out)
            except InputError:
                continue
            assert inspect_artifact(out).size_bytes == size


def test_an_archive_plays_with_its_links_and_nothing_uncounted(bwrap, tmp_path, run):
    body = "return {'answer': f\"{open('link').read()} {os.stat('data').st_mtime == 12345}\"}"
    entry = write_entry(tmp_path / "entry", body)
    (entry / "data").write_text("weights")
    os.utime(entry / "data", (0, 12345))
    (entry / "link").symlink_to("data")
    packed = shutil.make_archive(entry, "gztar", tmp_path, "entry")
    with open_system(inspect_artifact(packed)) as system:
        play(system, tossups("Go."), run)
    assert results(run) == [["weights False"]]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('name = "x"', "`command` is missing"),
        ('name = "x"\ncommand = "python3 a.py"', r'a list, such as \["python3", "a.py"\]'),
        ('name = "x"\ncommand = ["x"]\nruntme = "y"', "`runtme` is not a known setting"),
        ('name = "x"\ncommand = ["x"]\nprotocol = "grpc"', "'lines', 'http' or 'pipeline'"),
        ('name = "x"\ncommand = ["x"]\nbase_models = ["../keys"]', "should look like"),
        ('name = "x"\ncommand = ["x"]\nruntime = "big"', "runtime 'big', but the choice is small"),
        ('name = "x"\ncommand = ["x"]\nbase_models = ["m"]', "model 'm', but none is offered"),
        ('name = "x"\nprotocol = "pipeline"', "needs a config.json"),
        ('name = "x"\ncommand = [x]', "not valid TOML.*line 2"),
    ],
)
def test_a_fault_in_the_settings_is_named(entry, toml, cause):
    (entry / "podium.toml").write_text(toml)
    with pytest.raises(InputError, match=cause):
        inspect_artifact(entry, runtimes={"small": entry})


def test_an_ordinary_model_folder_is_no_artifact(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="neither quizbowl-tossup nor quizbowl-bonus"):
        inspect_artifact(tmp_path)


def test_a_fault_in_the_organisers_store_is_not_the_entrys(entry, tmp_path):
    (entry / "podium.toml").write_bytes(TOML + b'runtime = "rt"')
    with pytest.raises(HostError, match="the runtime rt is unusable"):
        inspect_artifact(entry, runtimes={"rt": tmp_path / "rt"})
    (tmp_path / "rt").mkdir()
    (tmp_path / "rt/runtime.json").write_text('{"python": "2.7"}')
    with pytest.raises(HostError, match=r"built for Python 2\.7"):
        inspect_artifact(entry, runtimes={"rt": tmp_path / "rt"})

"""Measuring container images, and refusing those that cannot play."""

import gc
import json
import tarfile

import pytest

from podium import InputError
from podium.arena import HostError, Limits, inspect_artifact
from podium.arena.artifacts.artifact import read_artifact
from tests.arena.images.builders import file, link, read_tar, write_tar


def test_an_image_is_measured_as_it_stands_after_its_last_layer(image):
    image.add(
        file("data/gone", bytes(5_000)), file("data/replaced", bytes(7_000)), file("old/a", b"x")
    )
    image.add(
        file("data/.wh.gone"),
        file("data/replaced", bytes(300)),
        link("data/twin", "data/replaced", tarfile.LNKTYPE),
        file("data/pipe", type=tarfile.FIFOTYPE),
        file("old/.wh..wh..opq"),
        file("locked", type=tarfile.DIRTYPE, mode=0),
        file("locked/in", b"abc", mode=0),
    )
    contents = inspect_artifact(image.save()).contents
    assert contents["data/"] == 300 + len("data/replaced") + len("data/twin")
    assert (contents["old"], contents["locked/"]) == (len("old"), 3 + len("locked/in"))


def test_an_images_environment_counts(image):
    before = inspect_artifact(image.layout).size_bytes
    image.configure(env="FACTS=" + "x" * 994)
    assert inspect_artifact(image.layout).size_bytes == before + 1_000


def test_the_unpacked_files_go_with_the_artifact(image):
    folder = inspect_artifact(image.layout).image.unpacked.folder
    gc.collect()
    assert not folder.exists()


def test_checking_needs_no_unpacker_and_a_missing_one_is_the_hosts_fault(image, monkeypatch):
    saved = image.save()
    monkeypatch.setenv("PATH", "")
    assert read_artifact(saved, Limits()).settings.command == ("perl", "serve")
    with pytest.raises(HostError, match="apt install umoci"):
        inspect_artifact(saved)


def test_an_image_for_another_processor_is_refused(image):
    saved = image.configure("--architecture=s390x").save()
    with pytest.raises(InputError, match=r"for 'linux/s390x'; build it with `--platform linux/"):
        read_artifact(saved, Limits())


def test_an_image_with_no_command_is_refused(image):
    image.configure("--clear=config.entrypoint", "--clear=config.cmd")
    with pytest.raises(InputError, match="has no Entrypoint or Cmd"):
        read_artifact(image.layout, Limits())


def test_an_archive_that_is_cut_off_is_refused(image):
    saved = image.save()
    saved.write_bytes(saved.read_bytes()[:1_000_000])
    with pytest.raises(InputError, match="damaged archive"):
        read_artifact(saved, Limits())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda one: [one | {"Layers": ["../../etc/passwd"]}], "incomplete image"),
        (lambda one: [one | {"Layers": []}], "list other layers"),
        (lambda one: [one | {"Config": one["Layers"][0]}], "damaged image"),
        (lambda one: [one | {"Layers": "x"}], "damaged image"),
    ],
)
def test_a_broken_manifest_is_refused(image, change, cause):
    saved = image.save()
    members = {header.name: (header, data) for header, data in read_tar(saved)}
    [one] = json.loads(members["manifest.json"][1])
    members["manifest.json"] = file("manifest.json", json.dumps(change(one)).encode())
    with pytest.raises(InputError, match=cause):
        read_artifact(write_tar(saved, members.values()), Limits())


def test_two_images_in_one_archive_are_refused(image):
    image.configure("--tag=other", env="A=b")
    with pytest.raises(InputError, match="holds 2 images"):
        read_artifact(image.layout, Limits())


@pytest.mark.parametrize("place", [0, 100_000])
def test_a_layer_that_was_altered_is_refused(image, place):
    members = read_tar(saved := image.save())
    header, data = members.pop(members.index(max(members, key=lambda member: member[0].size)))
    write_tar(saved, [*members, (header, data[:place] + b"altered" + data[place + 7 :])])
    with pytest.raises(InputError, match="damaged"):
        inspect_artifact(saved)


@pytest.mark.parametrize("compression", ["gzip", "zstd"])
def test_layers_that_unpack_to_too_much_are_refused(image, compression):
    image.add(file("zeros", bytes(30_000_000)))
    saved = image.save("oci-archive", f"--dest-compress-format={compression}")
    with pytest.raises(InputError, match="over the limit of 20,000,000 bytes"):
        inspect_artifact(saved, limits=Limits(artifact_bytes=20_000_000))


def test_folders_nested_without_end_are_refused_and_removed(image, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    with pytest.raises(InputError, match="too long to unpack"):
        inspect_artifact(image.add(file("d/" * 110 + "x")).layout)
    assert list(temporary.iterdir()) == []

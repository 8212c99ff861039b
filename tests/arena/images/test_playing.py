"""Container images in the sandbox. A question is Perl, which the image's server evaluates."""

import gzip
import tarfile

import pytest

from podium import InputError
from podium.arena import Limits, inspect_artifact, open_system, play
from tests.arena.builders import manifest, results, tossups
from tests.arena.images.builders import file, link, write_tar


def ask(path, run, *questions, **limits):
    with open_system(inspect_artifact(path), limits=Limits(**limits)) as system:
        play(system, tossups(*(code.replace(" ", "~") for code in questions)), run)
    return [answer for [answer] in results(run)]


def test_every_way_of_saving_an_image_gives_the_same_system(image, tmp_path):
    saved = image.save()
    (gzipped := tmp_path / "saved.tar.gz").write_bytes(gzip.compress(saved.read_bytes(), 1))
    zstd = image.save("oci-archive", "--dest-compress-format=zstd").rename(tmp_path / "zstd")
    systems = []
    for number, path in enumerate([saved, gzipped, image.save("oci-archive"), zstd, image.layout]):
        run = tmp_path / f"run{number}"
        assert ask(path, run, "6 * 7") == ["42"]
        systems.append(manifest(run)["system"])
    assert systems == systems[:1] * 5


def test_an_image_has_its_own_root_environment_and_working_folder(image, run):
    image.add(file("tmp/cache", b"kept"), file("etc/passwd", b"app:x:7:7::/home/app:/bin/sh\n"))
    image.configure(env="WORD=Paris", user="app")
    questions = {
        "$ENV{WORD}": "Paris",
        "$ENV{HOME}": "/home/app",
        "readlink '/proc/self/cwd'": "/app",
        "slurp('/tmp/cache')": "kept",
        "scalar grep { -e } qw(/usr/bin/python3 /arena /artifact /pictures)": "0",
        "$ENV{LD_LIBRARY_PATH} // 'unset'": "unset",
    }
    assert ask(image.layout, run, *questions) == list(questions.values())


def test_no_process_keeps_the_capabilities_that_entered_the_image(image, run):
    sets = "map { slurp(qq(/proc/$_/status)) =~ /Cap(?:Prm|Eff|Amb):.(.*)/g } 1..9"
    image.add(file("app/held", f"join ' ', map hex, {sets}".encode()))
    [held] = ask(image.layout, run, "eval slurp('held')")
    # Three sets each, for bubblewrap's first process, the server and the relay.
    assert len(held.split()) >= 9
    assert set(held.split()) == {"0"}


def test_what_an_image_writes_is_scratch_and_is_gone_after_a_restart(image, run):
    write = "open(F, '>', '/app/note'); print F 'x' x {}; close F or exit; -s '/app/note'"
    questions = [write.format(5), write.format(9_000_000), "slurp('/app/note')"]
    assert ask(image.layout, run, *questions, scratch_bytes=5_000_000) == [
        *("5", "<scratch>", "unreadable")
    ]


def test_settings_in_the_archive_give_the_command_environment_and_health_route(image, run):
    toml = b"""
    command = ["serve", "--quick"]
    healthcheck_path = "/ready"
    env = { HEALTH = "/ready", WORKERS = 2 }
    """
    saved = write_tar(image.save(), [file("podium.toml", toml)], "a")
    assert ask(saved, run, "$ARGV[0]", "$ENV{WORKERS}") == ["--quick", "2"]


def test_an_images_times_and_attributes_are_not_there(image, run):
    attribute = {"SCHILY.xattr.user.facts": "Paris"}
    image.add(file("facts", b"x", mtime=1_234_567, mode=0o462, pax_headers=attribute))
    answers = ask(image.layout, run, "(stat '/facts')[9]", "sprintf '%o', (stat '/facts')[2]")
    assert answers == ["1000000000", "100644"]


def test_links_in_an_image_never_lead_to_the_hosts_files(image, run, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "passwd").write_text("secret")
    before = (outside / "passwd").stat()
    image.add(
        *(link(name, outside) for name in ("etc", "dev", "out")), link("f", outside / "passwd")
    )
    image.add(file("out/planted", b"x"), file("out/.wh.passwd"), file(f"../..{outside}/up", b"x"))
    image.add(link("hard", "out/planted", tarfile.LNKTYPE))
    assert ask(image.layout, run, "slurp('/f')", "slurp('/hard')") == ["unreadable", "x"]
    assert list(outside.iterdir()) == [outside / "passwd"]
    assert (outside / "passwd").stat() == before


def test_a_command_that_is_not_in_the_image_is_the_entrys_fault(image, run):
    assert ask(image.configure(entrypoint="python3").layout, run, "1") == ["<start>"]
    assert "cannot run 'python3'" in manifest(run)["first_failures"]["start"]


def test_an_image_does_not_play_without_the_sandbox(image):
    with pytest.raises(InputError, match="only in the sandbox"):
        open_system(inspect_artifact(image.layout), sandbox=False)

import numpy as np
import pytest

from podium import InputError
from tests.players.drawings import saved, tricolour

pytest.importorskip("onnx")
pytest.importorskip("lightgbm")

from podium.players.building.cache import cached_stage, cached_vectors
from podium.players.building.galleries import gallery_tables, read_galleries


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path / "cache"))


def test_a_listing_as_windows_saves_it(tmp_path):
    row = '{"title": " 1984 ", "kind": "Flag", "image": "images\\\\a.png"}'
    (tmp_path / "gallery.jsonl").write_bytes(f"\ufeff{row}\r\n\r\n{row}\r\n".encode())
    assert read_galleries([tmp_path]) == [("1984", "flag", tmp_path / "images" / "a.png")]


def test_a_folder_without_a_listing_is_named_by_its_files(tmp_path):
    for name in ("Mona_Lisa.JPG", "more/Cafe\u0301.png", ".thumbs/x.png", "._Mona_Lisa.jpg"):
        saved(tricolour("Italy"), tmp_path / name)
    assert [each.title for each in read_galleries([tmp_path])] == ["Mona Lisa", "Café"]


def test_numbered_pictures_in_a_subfolder_take_its_name(tmp_path):
    for name in ("1984.png", "Big_Ben/001.png", "Big_Ben/IMG_0042.png", "works/Guernica.png"):
        saved(tricolour("Italy"), tmp_path / name)
    titles = [each.title for each in read_galleries([tmp_path])]
    assert titles == ["1984", "Big Ben", "Big Ben", "Guernica"]


def test_every_fault_is_named_with_its_line(jsonl, tmp_path):
    listing = jsonl("g.jsonl", [{"title": " ", "image": "a.png"}, {"title": "Peru"}])
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError) as refusal:
        read_galleries([listing, tmp_path / "empty"])
    faults = ["line 1: `title`", "line 2: `image` is missing", "empty: holds no pictures"]
    assert all(a in str(b) for a, b in zip(faults, refusal.value.problems, strict=True))


def test_a_gallery_of_only_broken_pictures_is_refused(tmp_path, caplog):
    (tmp_path / "Peru.png").write_text("not a picture")
    with pytest.raises(InputError, match="none of the gallery's pictures"):
        gallery_tables(read_galleries([tmp_path]), "1", object, print)
    assert "Peru.png: is not a picture" in caplog.text


def test_a_stopped_build_keeps_its_vectors_and_no_half_made_stage():
    keys, asked = list(map(str, range(40))), []

    def work(missing):
        asked.append(len(missing))
        for key in missing:
            if len(asked) == 1 and key == "35":
                raise KeyboardInterrupt
            yield key, np.array([int(key)])

    def write(folder):
        (folder / "last").write_text(str(int(cached_vectors("test", keys, work)["39"][0])))

    with pytest.raises(KeyboardInterrupt):
        cached_stage("test", ["input"], write)
    assert (cached_stage("test", ["input"], write) / "last").read_text() == "39"
    assert asked == [40, 8]

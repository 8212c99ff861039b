import pytest
from PIL import Image

from podium import InputError
from podium.files.pictures import load_picture


@pytest.mark.parametrize(
    ("name", "mode", "colour", "seen"),
    [
        ("a.png", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("a.png", "LA", (0, 255), (0, 0, 0)),
        ("a.png", "I;16", 128 * 257, (128, 128, 128)),
        ("a.jpg", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("a.webp", "RGB", (0, 0, 255), (0, 0, 255)),
        ("a.gif", "RGB", (0, 255, 0), (0, 255, 0)),
    ],
)
def test_any_mode_becomes_the_colour_that_a_person_sees(tmp_path, name, mode, colour, seen):
    Image.new(mode, (8, 8), colour).save(tmp_path / name)
    picture = load_picture(tmp_path / name)
    assert picture.mode == "RGB"
    assert picture.getpixel((4, 4)) == pytest.approx(seen, abs=3)


def test_a_photograph_is_turned_upright_shrunk_and_stripped(tmp_path):
    exif = Image.Exif()
    exif.update({274: 6, 270: "the answer"})
    Image.new("RGB", (4000, 2000)).save(tmp_path / "a.jpg", exif=exif, comment="the answer")
    picture = load_picture(tmp_path / "a.jpg", 100)
    assert (picture.size, picture.info, dict(picture.getexif())) == ((50, 100), {}, {})


def test_a_broken_picture_is_named(tmp_path, monkeypatch):
    Image.effect_noise((200, 200), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:5_000])
    (tmp_path / "text.png").write_text("hello")
    for name, cause in [("cut", "damaged"), ("text", "not a picture"), ("gone", "cannot be read")]:
        with pytest.raises(InputError, match=rf"{name}\.png: .*{cause}"):
            load_picture(tmp_path / f"{name}.png")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    with pytest.raises(InputError, match="too many pixels"):
        load_picture(tmp_path / "whole.png")

"""Pictures for the players' tests, drawn here."""

from PIL import Image, ImageDraw, ImageFont

FLAGS = {
    "Italy": ("#009246", "white", "#ce2b37"),
    "Ireland": ("#169b62", "white", "#ff883e"),
    "Freedonia": ("purple", "orange", "purple"),
}


def tricolour(name, width=240):
    flag = Image.new("RGB", (3, 1))
    for at, colour in enumerate(FLAGS[name]):
        flag.paste(colour, (at, 0, at + 1, 1))
    return flag.resize((width, width * 2 // 3), Image.Resampling.NEAREST)


def framed(picture, colour="#3a3d42"):
    page = Image.new("RGB", (picture.width + 70, picture.height + 50), colour)
    page.paste(picture, (45, 15))
    return page


def japanese_flag():
    flag = Image.new("RGB", (300, 200), "white")
    ImageDraw.Draw(flag).ellipse((90, 40, 210, 160), "#bc002d")
    return flag


def sign(*lines):
    board = Image.new("RGB", (520, 80 * len(lines) + 60), "ivory")
    for at, line in enumerate(lines):
        ImageDraw.Draw(board).text((30, 40 + 80 * at), line, "black", ImageFont.load_default(40))
    return board


def saved(picture, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **options)
    return path

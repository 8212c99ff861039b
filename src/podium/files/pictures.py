"""A picture as people have it, as the pixels that they see."""

import struct
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from podium.files.problems import InputError, Problem

# Named, because Pillow's other readers include one that hands the file to Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)


def load_picture(path: Path, longest_side: int | None = None) -> Image.Image:
    """The picture upright, in RGB on white, shrunk to `longest_side` and with no metadata."""
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            stored = Image.open(path, formats=[name for name in _FORMATS if name in Image.OPEN])
        with stored:
            if longest_side:
                stored.draft(None, (longest_side, longest_side))
            ImageOps.exif_transpose(stored, in_place=True)
            picture = _rgb(stored)
    except Image.DecompressionBombError:
        raise InputError(Problem("has too many pixels to open safely; shrink it", path)) from None
    except UnidentifiedImageError:
        raise InputError(Problem(f"is not a picture ({', '.join(_FORMATS)})", path)) from None
    except _DAMAGED as error:
        reason = getattr(error, "strerror", None)
        cause = f"cannot be read: {reason}" if reason else f"is a damaged picture ({error})"
        raise InputError(Problem(cause, path)) from None
    if longest_side:
        picture.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    picture.info = {}
    return picture


def _rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        # Pillow would clip 16-bit grey at 255, which turns nearly all of it white.
        picture = picture.convert("I").point(lambda grey: grey / 257).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    layer = picture.convert("RGBA")
    background = Image.new("RGB", layer.size, "white")
    background.paste(layer, mask=layer)
    return background

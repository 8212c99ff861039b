"""One small system, which the tests package in each of the three ways."""

import struct
import zlib


def look(png):
    """A PNG's size and first pixel. No row filter changes the first pixel of the first row."""
    width, height = struct.unpack(">II", png[16:24])
    pixel = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :], 4)[1:]
    return f"{width}x{height}#{pixel.hex()}"


def think(text, pictures):
    answer = " ".join([f"{zlib.crc32(text.encode()):08x}", *map(look, pictures)])
    return answer, len(text) % 100 / 100


def tossup(text, pictures):
    answer, confidence = think(text, pictures)
    return {"answer": answer, "confidence": confidence, "buzz": len(text) > 200}


def bonus(leadin, part, pictures):
    answer, confidence = think(f"{leadin}|{part}", pictures)
    return {"answer": answer, "confidence": confidence, "explanation": f"{len(pictures)} seen"}

"""Telling a clip from a failed download or copy. The site has no decoder, so it reads headers."""

import re
from pathlib import Path

_SOUND = re.compile(
    rb"RIF[FX]|RF64|BW64|riff|FORM|caff|fLaC|OggS|ID3|\xff[\xe0-\xff]|ADIF|....(?:ftyp|moov|wide)"
    rb"|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75|\x0b\x77|#!AMR|\.snd|NIST_1A|wvpk|MAC ",
    re.DOTALL,
)
_HEADER = 44
_UNKNOWN_LENGTH = 0x7FFF0000
"""A WAV file that was written to a pipe claims at least this many bytes."""
_CUT_OFF = 0.9
"""Some writers miscount by a header or so."""


def fault_of(clip: Path) -> str | None:
    with clip.open("rb") as file:
        start, size = file.read(_HEADER), clip.stat().st_size
    if size <= _HEADER:
        return "is empty"
    if not _SOUND.match(start):
        return "is not audio"
    promised = int.from_bytes(start[4:8], "little") if start.startswith(b"RIFF") else 0
    return "is cut off" if size < _CUT_OFF * promised and promised < _UNKNOWN_LENGTH else None

"""What an entry prints, kept within bounds."""

import threading

_KEPT_BYTES = 64_000
_LINE_CHARACTERS = 300


class Log:
    """The end of what was printed since it was last taken. Any thread may write."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept = bytearray()
        self._dropped = 0

    def write(self, data: bytes) -> None:
        with self._lock:
            self._kept += data
            if (excess := len(self._kept) - _KEPT_BYTES) > 0:
                self._dropped += excess
                del self._kept[:excess]

    def last_line(self) -> str:
        with self._lock:
            line = self._kept.rstrip().rpartition(b"\n")[2]
        return line.decode(errors="replace").strip()[:_LINE_CHARACTERS]

    def take(self) -> bytes:
        with self._lock:
            gap = f"[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
            taken, self._kept, self._dropped = gap + self._kept, bytearray(), 0
        return taken

"""Signal analysis that the tools share. Each measurement is made once for a clip."""

from contextlib import ExitStack, suppress
from importlib import import_module

from filelock import FileLock

from podium.caches import cache_folder

# These compile when they are first imported. If two processes do that at once, they can spoil
# numba's cache, and every later process crashes: https://github.com/numba/numba/issues/10128
with ExitStack() as _held:
    with suppress(OSError):
        _held.enter_context(FileLock(cache_folder("librosa.lock")))
    for _name in ("util.utils", "core.audio", "core.pitch"):
        import_module(f"librosa.{_name}")

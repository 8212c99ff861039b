"""What the rules give free: Python, its standard library and the shared libraries they need."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from podium.arena.failures import host_faults
from podium.errors import HostError

_DESCRIBE = """
import json, os, sys
print(json.dumps([os.path.dirname(os.__file__), [p for p in sys.path if "lib-dynload" in p]]))
"""
_LINKED = re.compile(r"^\t(?:\S+ => )?(/.*) \(0x[0-9a-f]+\)$", re.MULTILINE)
# The C library's other pieces: it loads some by name, and the rest it has absorbed in all but name.
_C_LIBRARY = (
    "libdl.so.2",
    "libgcc_s.so.1",
    "libm.so.6",
    "libnss_files.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libutil.so.1",
)
_NOT_STANDARD = ("site-packages", "dist-packages")


@dataclass(frozen=True)
class Interpreter:
    """Each path is mounted where it is, since Python and its libraries find each other by path."""

    executable: Path
    folders: tuple[Path, ...]
    hidden: tuple[Path, ...]
    libraries: tuple[Path, ...]


@cache
def find_interpreter(executable: str = sys.executable) -> Interpreter:
    """The Python behind an executable, which may be a virtual environment's."""
    if executable == sys.executable:
        # A virtual environment may hold a copy of Python, which has no library beside it.
        executable = getattr(sys, "_base_executable", executable)
    python = Path(executable).resolve()
    described = _output([str(python), "-I", "-S", "-c", _DESCRIBE])
    if not described:
        raise HostError(f"cannot find the standard library of {python}")
    standard, compiled = json.loads(described)
    standard, compiled = Path(standard), [Path(path) for path in compiled if Path(path).is_dir()]
    modules = [str(module) for folder in compiled for module in folder.glob("*.so")]
    linked = _LINKED.findall(_output(["ldd", str(python), *modules]))
    libraries = {Path(os.path.normpath(path)) for path in linked}
    beside = [lib.parent for lib in libraries if lib.name.startswith("libc.so")]
    named = {library.name for library in libraries}
    libraries |= {folder / name for folder in beside for name in _C_LIBRARY if name not in named}
    packages = (standard / name for name in _NOT_STANDARD)
    return Interpreter(
        python,
        (standard, *(folder for folder in compiled if not folder.is_relative_to(standard))),
        tuple(folder for folder in packages if folder.is_dir() and not folder.is_symlink()),
        tuple(sorted(library for library in libraries if library.is_file())),
    )


def cpp_library() -> Path | None:
    """This machine's libstdc++, which compiled Python packages expect to find."""
    libraries = find_interpreter().libraries if sys.platform == "linux" else ()
    beside = (library.with_name("libstdc++.so.6") for library in libraries)
    return next((path for path in beside if path.is_file()), None)


def _output(command: list[str]) -> str:
    with host_faults("find the files that Python needs"):
        environment = {"PATH": os.defpath}
        if "LD_LIBRARY_PATH" in os.environ:
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        return subprocess.run(command, capture_output=True, text=True, env=environment).stdout

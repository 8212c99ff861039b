"""The shared libraries that a folder's compiled code needs and the sandbox does not hold."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from podium.arena.artifacts.dependencies import LIBRARIES
from podium.arena.artifacts.members import folder_members
from podium.arena.failures import host_faults
from podium.arena.sandbox.interpreter import find_interpreter

_LINKED = re.compile(r"^\t(\S+) => (/.*) \(0x[0-9a-f]+\)$", re.MULTILINE)
# These must match the kernel's driver, so they come with the GPU that is lent.
_GPU_DRIVER = ("libcuda.so", "libnvidia-")
# Wheels take these for granted, and the loader never looks for them inside another package.
_COMPILER_LIBRARIES = {"libgomp.so.1", "libstdc++.so.6", "libgcc_s.so.1"}
_FILES_PER_CALL = 200


def add_shared_libraries(folder: Path, provided: Sequence[Path] = ()) -> list[str]:
    """Copy them from this machine into its `_libs`, and return their names.

    The dynamic loader follows each ELF file's dependencies. A library that Python needs, or that
    the folder or a `provided` one already has where it will be found, is left out.
    """
    python = find_interpreter().libraries
    tops = [top.resolve() for top in (folder, *provided)]
    held = {Path(m.path).name: top / m.path for top in tops for m in folder_members(top)}
    skipped = (held.keys() - _COMPILER_LIBRARIES) | {library.name for library in python}
    skipped |= {library.name for top in tops for library in top.glob(f"{LIBRARIES}/*")}
    search = [top / LIBRARIES for top in tops] + [each.parent for each in python]
    needed = {
        # What lies in `_libs` is found first, so a package must meet its own version there.
        name: held.get(name, source)
        for name, source in _linked(list(_elf_files(folder)), search)
        if name not in skipped and not name.startswith(_GPU_DRIVER)
        if not any(map(source.is_relative_to, tops))
    }
    for name, source in needed.items():
        (folder / LIBRARIES).mkdir(exist_ok=True)
        shutil.copyfile(source, folder / LIBRARIES / name)
    return sorted(needed)


def _elf_files(folder: Path) -> Iterator[Path]:
    for member in folder_members(folder):
        if member.kind == "file" and not member.path.endswith((".py", ".pyc", ".h")):
            with (folder / member.path).open("rb") as file:
                if file.read(4) == b"\x7fELF":
                    yield folder.resolve() / member.path


def _linked(files: Sequence[Path], search: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    folders = [*map(os.path.abspath, search), os.environ.get("LD_LIBRARY_PATH", "")]
    path = ":".join(dict.fromkeys(filter(None, folders)))
    for start in range(0, len(files), _FILES_PER_CALL):
        with host_faults("find the shared libraries"):
            listed = subprocess.run(
                ["ldd", *files[start : start + _FILES_PER_CALL]],
                capture_output=True,
                env={"PATH": os.defpath, "LD_LIBRARY_PATH": path},
            )
        for name, source in _LINKED.findall(os.fsdecode(listed.stdout)):
            yield Path(name).name, Path(source)

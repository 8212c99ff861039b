"""Finding what CUDA needs of this machine: NVIDIA's devices, and its driver's libraries."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from podium.errors import HostError

DEVICES = Path("/dev")
_DRIVER = "libcuda.so.1"
# The compute half of the driver. The CUDA toolkit is not part of it, and comes with the runtime.
_LIBRARIES = re.compile(r"lib(cuda|nvidia-(ml|nvvm\d*|ptxjitcompiler|gpucomp))\.so(\.[\d.]+)?")
_NODES = re.compile(r"nvidia(\d+|ctl|-uvm|-uvm-tools)")


class Gpu(NamedTuple):
    devices: list[Path]
    libraries: list[Path]


def find_gpu() -> Gpu:
    """Every NVIDIA GPU here, or a HostError that says what is missing."""
    devices = sorted(path for path in DEVICES.iterdir() if _NODES.fullmatch(path.name))
    names = {path.name for path in devices}
    if "nvidiactl" not in names or not any(name[-1].isdigit() for name in names):
        raise _refusal("this machine has no NVIDIA GPU with its driver loaded")
    if "nvidia-uvm" not in names:
        raise _refusal("/dev/nvidia-uvm is missing; make it with `nvidia-modprobe -u -c 0`")
    if closed := [path for path in devices if not os.access(path, os.R_OK | os.W_OK)]:
        raise _refusal(f"this user may not open {closed[0]}")
    if (driver := _find_driver()) is None:
        raise _refusal(f"the driver's {_DRIVER} is not installed")
    beside = sorted(driver.parent.iterdir())
    return Gpu(devices, [lib for lib in beside if _LIBRARIES.fullmatch(lib.name) and lib.is_file()])


def _find_driver() -> Path | None:
    """As the loader would: on LD_LIBRARY_PATH, and then in its cache."""
    folders = filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    found = [Path(folder, _DRIVER) for folder in folders]
    if ldconfig := shutil.which("ldconfig", path="/sbin:/usr/sbin:/usr/bin"):
        cache = subprocess.run([ldconfig, "-p"], capture_output=True, text=True).stdout
        found += map(Path, re.findall(rf"\s{_DRIVER} \(.*64.*\) => (.+)", cache))
    return next((path for path in found if path.is_file()), None)


def _refusal(cause: str) -> HostError:
    return HostError(f"the limits lend a GPU, but {cause}. To play without one, set `gpu = false`.")

"""The sandbox: an empty machine that holds Python, the entry and nothing else."""

import os
import platform
import posixpath
import random
import re
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from podium.arena.artifacts.dependencies import LIBRARIES, PACKAGES
from podium.arena.limits import Limits
from podium.arena.sandbox.cgroup import SPARE_PROCESSES, make_cgroup
from podium.arena.sandbox.control import Control
from podium.arena.sandbox.gpu import find_gpu
from podium.arena.sandbox.interpreter import Interpreter, find_interpreter
from podium.arena.sandbox.launcher import ARENA_ENFORCES, PROGRAMS, PYTHON_ENVIRONMENT, popen
from podium.arena.sandbox.mounts import GPU_LIBRARIES, IMAGE_MOUNT_POINTS, Mounts, write_hub_cache
from podium.arena.sandbox.plain_files import plain_copy
from podium.arena.sandbox.seccomp import call_number, notifying_filter, seccomp_filter
from podium.arena.sandbox.watchdog import Watchdog
from podium.errors import SandboxError

_OLDEST = (0, 8)
_NO_SANDBOX = "To play a system that you trust without it, pass --no-sandbox."
_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--unshare-cgroup-try", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "arena"),
    *("--new-session", "--die-with-parent", "--clearenv"),
)
# boot.py needs these, in the sandbox's own namespaces, to enter an image. It then drops them.
_IMAGE_CAPABILITIES = ("CAP_SYS_ADMIN", "CAP_SYS_CHROOT", "CAP_DAC_OVERRIDE")
_IMAGE_ROOT = "/image"
# /dev/full reads as zeros too. Unlike /dev/zero, it cannot be mapped as memory that goes uncounted.
_DEVICES = {
    "null": "null",
    "zero": "full",
    "full": "full",
    "random": "random",
    "urandom": "urandom",
}
_DEVICE_LINKS = {
    "shm": "/tmp",
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
}
ETC = {
    "passwd": "entry:x:1000:1000::/tmp:/nonexistent\n",
    "group": "entry:x:1000:\n",
    "hosts": "127.0.0.1 localhost arena\n::1 localhost\n",
    "host.conf": "multi on\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


class Sandbox:
    sandboxed = True
    pictures = Path("/pictures")
    programs = Path("/arena")
    disk: Path | None = None
    image: Mapping[str, str] | None = None

    def __init__(self, mounts: Mounts, limits: Limits) -> None:
        program, self.version = find_bubblewrap()
        python = find_interpreter()
        self.limits = limits
        self._filter = mounts.workspace / "filter.bpf"
        self._filter.write_bytes(rules := seccomp_filter(limits.gpu) or b"")
        self._filtered = bool(rules)
        self._boot = [str(python.executable), "-I", "-S", str(self.programs / "boot.py")]
        self._command = [program, *_ISOLATION]
        for option in (
            *_system_mounts(mounts.workspace, limits),
            *_python_mounts(python),
            *_entry_mounts(mounts),
            # bubblewrap's /proc is writable, and under root an entry could set the host's sysctls.
            *(_gpu_mounts(mounts.workspace) if limits.gpu else [("--remount-ro", "/proc")]),
            # The entry's own libraries join this path only later, or they could load into boot.py.
            ("--setenv", "LD_LIBRARY_PATH", _library_path(python)),
            ("--remount-ro", "/"),
            ("--chdir", "/artifact"),
        ):
            self._command += map(str, option)
        if mounts.image:
            self.image = {"root": _IMAGE_ROOT, "folder": mounts.image.working_folder}
        self.environment: Mapping[str, str] = _environment(mounts, limits, python)
        self.rlimits: Mapping[str, int] = _rlimits(limits)
        self.enforcement: Mapping[str, str] = self._enforcement()

    def spawn(self, descriptors: Sequence[int], stderr: int) -> subprocess.Popen[bytes]:
        with ExitStack() as stack:
            command, passed = list(self._command), list(descriptors)
            if self._filtered:
                passed.append(stack.enter_context(self._filter.open("rb")).fileno())
                command += ["--seccomp", str(passed[-1])]
            # A child inherits the CPUs of the thread that starts it; no other thread is affected.
            allowed = os.sched_getaffinity(0)
            stack.callback(os.sched_setaffinity, 0, allowed)
            count = min(self.limits.cpus, len(allowed))
            os.sched_setaffinity(0, random.SystemRandom().sample(sorted(allowed), count))
            command += ["--", *self._boot, str(descriptors[0])]
            return popen(command, passed, stderr, {}, Path("/"))

    def watch(self, pid: int) -> Watchdog:
        return Watchdog(pid, self.limits, make_cgroup(self.limits))

    def prepare(self, control: Control) -> list[int]:
        if self.image:
            shared = IMAGE_MOUNT_POINTS
            control.order("mount_image", image="/artifact", root=_IMAGE_ROOT, shared=shared)
        # An older kernel cannot let a call go on once it has stopped it.
        if not self._filtered or _numbers(platform.release()) < (5, 5):
            return []
        rules = notifying_filter(self.limits.gpu).hex()
        return control.order("notify", call=call_number("seccomp"), rules=rules)

    def _enforcement(self) -> dict[str, str]:
        kernel = {"processes": "RLIMIT_NPROC"} if "RLIMIT_NPROC" in self.rlimits else {}
        if cgroup := make_cgroup(self.limits):
            kernel |= dict.fromkeys(cgroup.enforces, "cgroup")
            cgroup.remove()
        watched = {
            limit: f"{kernel[limit]} and watchdog" if limit in kernel else "watchdog"
            for limit in ("memory", "processes")
        }
        return {
            "isolation": f"bubblewrap {self.version}{' and seccomp' * self._filtered}",
            "cpus": f"affinity{', locked by seccomp' * self._filtered}",
            "scratch": "tmpfs",
            **watched,
            **ARENA_ENFORCES,
        }


def find_bubblewrap() -> tuple[str, str]:
    """Its path and version, or a SandboxError that says how to get it."""
    if sys.platform != "linux":
        system = "macOS" if sys.platform == "darwin" else platform.system()
        raise SandboxError(
            f"the sandbox needs Linux, and this is {system}; "
            f"run Podium in a Linux virtual machine. {_NO_SANDBOX}"
        )
    if (program := shutil.which("bwrap")) is None:
        raise SandboxError(
            "the sandbox needs bubblewrap, and `bwrap` is not on the PATH; "
            f"install it, as with `sudo apt install bubblewrap`. {_NO_SANDBOX}"
        )
    version = _version(program)
    if version and _numbers(version) < _OLDEST:
        raise SandboxError(
            f"the sandbox needs bubblewrap 0.8 or later, not {version}. {_NO_SANDBOX}"
        )
    return program, version


def start_error(message: str) -> SandboxError:
    """Why the sandbox did not start, and what to do about it."""
    if _APPARMOR.exists() and _APPARMOR.read_text().strip() == "1":
        advice = (
            "AppArmor restricts user namespaces here, as it does on Ubuntu 24.04. Give bwrap a "
            "profile with the `userns` permission (docs/reference/sandbox.md has one)."
        )
    else:
        advice = (
            "It needs user namespaces: see that the sysctl user.max_user_namespaces is above 0, "
            "and that no container around Podium forbids them (see docs/reference/sandbox.md)."
        )
    return SandboxError(f"the sandbox does not start ({message}). {advice} {_NO_SANDBOX}")


@cache
def _version(program: str) -> str:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    return "".join(re.findall(r"\d+\.[\d.]+", printed)[:1])


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def _rlimits(limits: Limits) -> dict[str, int]:
    rlimits = {"RLIMIT_CORE": 0, "RLIMIT_NOFILE": 1024, "RLIMIT_SIGPENDING": 1024}
    # It does not bind root, and before Linux 5.14 it counted the user's other processes too.
    if os.getuid() != 0 and _numbers(platform.release()) >= (5, 14):
        rlimits["RLIMIT_NPROC"] = limits.processes + SPARE_PROCESSES
    return rlimits


def _system_mounts(workspace: Path, limits: Limits) -> Iterator[tuple[object, ...]]:
    yield "--proc", "/proc"
    yield "--size", limits.scratch_bytes, "--tmpfs", "/tmp"
    # Numerical libraries read the processor's layout from here.
    yield "--ro-bind-try", "/sys/devices/system/cpu", "/sys/devices/system/cpu"
    for name, source in _DEVICES.items():
        yield "--dev-bind", _device(Path("/dev", source), workspace / name), f"/dev/{name}"
    for name, target in _DEVICE_LINKS.items():
        yield "--symlink", target, f"/dev/{name}"
    (workspace / "etc").mkdir()
    for name, text in ETC.items():
        (workspace / "etc" / name).write_text(text)
    yield "--ro-bind", workspace / "etc", "/etc"


def _device(original: Path, copy: Path) -> Path:
    """Under root, an entry owns the devices that it is lent and could chmod them: lend copies."""
    try:
        os.mknod(copy, stat.S_IFCHR | 0o666, original.stat().st_rdev)
        copy.open("rb").close()
    except OSError:
        return original
    return copy


def _gpu_mounts(workspace: Path) -> Iterator[tuple[object, ...]]:
    gpu = find_gpu()
    for device in gpu.devices:
        yield "--dev-bind", _device(device, workspace / device.name), f"/dev/{device.name}"
    for library in gpu.libraries:
        yield "--ro-bind", library.resolve(), f"{GPU_LIBRARIES}/{library.name}"
    for folder in ("/sys/bus/pci", "/sys/devices", "/sys/module"):
        yield "--ro-bind-try", folder, folder
    # CUDA does not start unless it can name its threads in /proc, so only the rest is read-only.
    for path in Path("/proc").iterdir():
        if not path.name.isdigit() and not path.is_symlink():
            yield "--ro-bind-try", path, path


def _python_mounts(python: Interpreter) -> Iterator[tuple[object, ...]]:
    for path in (python.executable, *python.folders, *python.libraries):
        yield "--ro-bind", path.resolve(), path
    for folder in python.hidden:
        yield "--tmpfs", folder, "--remount-ro", folder
    for name in ("/usr/bin/python3", "/usr/bin/python"):
        if Path(name) != python.executable:
            yield "--symlink", python.executable, name
    for program in ("boot.py", "pipeline.py"):
        yield "--ro-bind", PROGRAMS / program, Sandbox.programs / program


def _entry_mounts(mounts: Mounts) -> Iterator[tuple[object, ...]]:
    # What Podium has unpacked is plain already.
    plain = mounts.image or mounts.artifact.is_relative_to(mounts.workspace)
    own = {"": mounts.artifact} if plain else plain_copy(mounts.artifact, mounts.workspace / "copy")
    for path, source in own.items():
        yield "--ro-bind", source, posixpath.normpath(f"/artifact/{path}")
    if mounts.image:
        yield from (("--cap-add", capability) for capability in _IMAGE_CAPABILITIES)
        yield from (("--dir", folder) for folder in (_IMAGE_ROOT, *IMAGE_MOUNT_POINTS))
    yield "--ro-bind", mounts.pictures, Sandbox.pictures
    yield "--ro-bind", write_hub_cache(mounts, Path("/models")), "/hub"
    dependencies = [(f"/models/{model.name}", model) for model in mounts.base_models]
    dependencies += [("/runtime", mounts.runtime)] if mounts.runtime else []
    for place, part in dependencies:
        for path, source in part.mounts.items():
            yield "--ro-bind", source, posixpath.normpath(f"{place}/{path}")


def _library_path(python: Interpreter) -> str:
    """The loader's cache is not mounted, so it must be told where Python's own libraries lie."""
    return ":".join(dict.fromkeys(str(library.parent) for library in python.libraries))


def _environment(mounts: Mounts, limits: Limits, python: Interpreter) -> dict[str, str]:
    environment = PYTHON_ENVIRONMENT | {
        "USER": "entry",
        "LANG": "C.UTF-8",
        "OMP_NUM_THREADS": str(min(limits.cpus, len(os.sched_getaffinity(0)))),
        "HF_HUB_OFFLINE": "1",
    }
    if mounts.image:
        environment |= mounts.image.environment
    else:
        own = [f"/artifact/{LIBRARIES}", f"/runtime/{LIBRARIES}", "/usr/lib"]
        environment |= {
            "PATH": "/usr/bin",
            "HOME": "/tmp",
            "TMPDIR": "/tmp",
            "PYTHONPATH": f"/artifact/{PACKAGES}:/runtime",
            "LD_LIBRARY_PATH": ":".join([*own, _library_path(python)]),
            "PODIUM_BASE_MODELS": "/models",
            "HF_HUB_CACHE": "/hub",
        }
    if limits.gpu:
        # The driver's libraries must match its kernel module, so they come before the entry's.
        folders = filter(None, [GPU_LIBRARIES, environment.get("LD_LIBRARY_PATH")])
        environment["LD_LIBRARY_PATH"] = ":".join(folders)
        if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
            environment["CUDA_VISIBLE_DEVICES"] = visible
    return environment

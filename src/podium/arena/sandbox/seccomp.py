"""System call filters that close the ways around the limits which namespaces leave open."""

import errno
import platform
import socket
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# Numbers on (x86-64, AArch64), from the kernel's unistd headers.
_NUMBERS = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "clone": (56, 220),
    "clone3": (435, 435),
    "close_range": (436, 436),
    "fanotify_init": (300, 262),
    "fcntl": (72, 25),
    "fgetxattr": (193, 10),
    "flistxattr": (196, 13),
    "fsetxattr": (190, 7),
    "getxattr": (191, 8),
    "io_setup": (206, 0),
    "io_uring_setup": (425, 425),
    "ioctl": (16, 29),
    "keyctl": (250, 219),
    "lgetxattr": (192, 9),
    "listxattr": (194, 11),
    "llistxattr": (195, 12),
    "lsetxattr": (189, 6),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mmap": (9, 222),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "name_to_handle_at": (303, 264),
    "perf_event_open": (298, 241),
    "pidfd_getfd": (438, 438),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "request_key": (249, 218),
    "sched_setaffinity": (203, 122),
    "seccomp": (317, 277),
    "semget": (64, 190),
    "sendfile": (40, 71),
    "setsockopt": (54, 208),
    "setxattr": (188, 5),
    "shmget": (29, 194),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "splice": (275, 76),
    "syslog": (103, 116),
    "tee": (276, 77),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
    "vmsplice": (278, 75),
}
# From here on lie newer calls, such as getxattrat, and x32's. Programs do without them.
_FIRST_UNKNOWN = 463

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _NOTIFY, _ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
_ABSENT, _NO_EFFECT = _ERRNO | errno.ENOSYS, _ERRNO
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16

_MAP_SHARED, _MAP_ANONYMOUS, _MAP_HUGETLB = 0x1, 0x20, 0x40000
_CLONE_FILES, _CLONE_THREAD, _CLOSE_RANGE_UNSHARE = 0x400, 0x10000, 0x2
_F_SETPIPE_SZ, _F_ADD_SEALS = 1031, 1033
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, 16)  # 16 is AF_NETLINK
_PROTOCOLS = (0, socket.IPPROTO_TCP, socket.IPPROTO_UDP)
# The second byte of an ioctl's number: terminals and sockets; NVIDIA's driver and its UVM module.
_IOCTL_TYPES, _GPU_IOCTL_TYPES = (0x54, 0x89), (0x46, *range(8))


class _Test(NamedTuple):
    """Whether the masked low half of an argument equals a value, or differs from it."""

    argument: int
    value: int
    mask: int = 0xFFFFFFFF
    equal: bool = True


def call_number(name: str) -> int:
    return _NUMBERS[name][_ARCHITECTURES[platform.machine()][0]]


def seccomp_filter(gpu: bool) -> bytes | None:
    """The filter as classic BPF, or None on a processor whose call numbers are not listed here.

    A call that the host must see fails, until `notifying_filter` gives it a listener.
    """
    if platform.machine() not in _ARCHITECTURES:
        return None
    return _program([*_memory(gpu), *_metadata(gpu), *_kernel(), *_notifications(gpu)])


def notifying_filter(gpu: bool) -> bytes:
    """A second filter, which hands the calls that make shared memory to the host."""
    return _program(_notifications(gpu))


def _notifications(gpu: bool) -> Iterator[bytes]:
    yield _rule("mmap", _NOTIFY, _has(3, _MAP_SHARED | _MAP_ANONYMOUS))
    if gpu:
        yield _rule("memfd_create", _NOTIFY)


def _memory(gpu: bool) -> Iterator[bytes]:
    """Memory is either of a kind that the watchdog counts, or cannot be had."""
    yield from _rules("memfd_secret shmget semget msgget mq_open io_setup fanotify_init", _ABSENT)
    # CUDA needs memfds. It gets files of the scratch folder, which cannot be sealed.
    if gpu:
        yield _rule("fcntl", _NO_EFFECT, _Test(1, _F_ADD_SEALS))
    else:
        yield _rule("memfd_create", _ABSENT)
    yield _rule("mmap", _ERRNO | errno.ENOMEM, _has(3, _MAP_HUGETLB))
    # Pipes and sockets keep their usual buffers, and cannot pin other pages. On EINVAL, callers
    # fall back to reading and writing.
    yield from _rules("splice vmsplice tee sendfile", _ERRNO | errno.EINVAL)
    yield _rule("fcntl", _ERRNO | errno.EPERM, _Test(1, _F_SETPIPE_SZ))
    for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        yield _rule("setsockopt", _NO_EFFECT, _Test(1, socket.SOL_SOCKET), _Test(2, buffer))
    # No thread has open files of its own. A filter cannot read clone3's flags, so clone is used.
    yield _rule("clone3", _ABSENT)
    refused = _ERRNO | errno.EINVAL
    yield _rule("clone", refused, _Test(0, _CLONE_THREAD, _CLONE_THREAD | _CLONE_FILES))
    yield _rule("unshare", refused, _has(0, _CLONE_FILES))
    yield _rule("close_range", refused, _has(2, _CLOSE_RANGE_UNSHARE))


def _metadata(gpu: bool) -> Iterator[bytes]:
    """What lies beside a file's bytes is not part of its size, and so cannot be read."""
    yield from _rules("listxattr llistxattr flistxattr", _NO_EFFECT)
    unsupported = _ERRNO | errno.EOPNOTSUPP
    yield from _rules("getxattr lgetxattr fgetxattr setxattr lsetxattr fsetxattr", unsupported)
    yield _rule("name_to_handle_at", unsupported)
    # File systems' ioctls read flags, project and generation numbers, extents and signatures.
    types = _IOCTL_TYPES + _GPU_IOCTL_TYPES * gpu
    yield _rule("ioctl", _ERRNO | errno.ENOTTY, *_none_of(1, (t << 8 for t in types), 0xFF00))


def _kernel() -> Iterator[bytes]:
    # The key rings are shared with the host.
    yield from _rules("add_key request_key keyctl", _ABSENT)
    # Large parts of the kernel that no player needs. io_uring would also bypass this filter.
    yield from _rules("io_uring_setup bpf perf_event_open userfaultfd syslog", _ABSENT)
    yield from _rules("ptrace process_vm_writev pidfd_getfd", _ABSENT)
    # Thread pools pin their threads, and some give up if they cannot.
    yield _rule("sched_setaffinity", _NO_EFFECT)
    for call in ("socket", "socketpair"):
        # A network namespace does not confine every family: a virtual machine's vsock, for one.
        yield _rule(call, _ERRNO | errno.EAFNOSUPPORT, *_none_of(0, _FAMILIES))
        yield _rule(call, _ERRNO | errno.EPROTONOSUPPORT, *_none_of(2, _PROTOCOLS))


def _has(argument: int, flags: int) -> _Test:
    return _Test(argument, flags, flags)


def _none_of(argument: int, values: Iterable[int], mask: int = 0xFFFFFFFF) -> list[_Test]:
    return [_Test(argument, value, mask, equal=False) for value in values]


def _rules(calls: str, result: int) -> list[bytes]:
    return [_rule(call, result) for call in calls.split()]


def _rule(call: str, result: int, *tests: _Test) -> bytes:
    """Return `result` from a call whose arguments pass every test, or go on to the next rule."""
    steps = [_step(_RETURN, result)]
    for argument, value, mask, equal in reversed(tests):
        skips = (0, len(steps)) if equal else (len(steps), 0)
        load = _step(_LOAD, _ARGUMENTS + 8 * argument)
        steps[:0] = load, _step(_AND, mask), _step(_IF_EQUAL, value, *skips)
    steps[:0] = _step(_LOAD, _NUMBER), _step(_IF_EQUAL, call_number(call), else_skip=len(steps))
    return b"".join(steps)


def _program(rules: Iterable[bytes]) -> bytes:
    opening = [
        _step(_LOAD, _ARCHITECTURE),
        _step(_IF_EQUAL, _ARCHITECTURES[platform.machine()][1], then_skip=1),
        _step(_RETURN, _ABSENT),
        _step(_LOAD, _NUMBER),
        _step(_IF_AT_LEAST, _FIRST_UNKNOWN, else_skip=1),
        _step(_RETURN, _ABSENT),
    ]
    return b"".join([*opening, *rules, _step(_RETURN, _ALLOW)])


def _step(code: int, value: int, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("=HBBI", code, then_skip, else_skip, value)

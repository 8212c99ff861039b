"""A system call filter that closes the ways around the limits which namespaces leave open."""

import errno
import platform
import socket
import struct

# Numbers on (x86-64, AArch64), from the kernel's unistd headers.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_SOCKET = (41, 198)
_SET_AFFINITY = (203, 122)
_ABSENT = {
    # Memory that no process is charged for.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    # The kernel's key rings, which are shared with the host.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Large parts of the kernel that no player needs. io_uring would also bypass this filter.
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "ptrace": (101, 117),
    "syslog": (103, 116),
}
# A network namespace does not confine every family: a virtual machine's vsock, for one.
_FAMILIES = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, 16)  # 16 is AF_NETLINK

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_X32_CALLS = 0x40000000


def seccomp_filter() -> bytes | None:
    """The filter as classic BPF, or None on a processor whose call numbers are not listed here."""
    if platform.machine() not in _ARCHITECTURES:
        return None
    column, architecture = _ARCHITECTURES[platform.machine()]
    absent = _ERRNO | errno.ENOSYS
    program = [
        _step(_LOAD, _ARCHITECTURE),
        _step(_IF_EQUAL, architecture, then_skip=1),
        _step(_RETURN, absent),
        _step(_LOAD, _NUMBER),
        _step(_IF_AT_LEAST, _X32_CALLS, else_skip=1),
        _step(_RETURN, absent),
        *(_when(numbers[column], absent) for numbers in _ABSENT.values()),
        # Success without effect: thread pools pin their threads, and some give up if they cannot.
        _when(_SET_AFFINITY[column], _ERRNO),
        _step(_IF_EQUAL, _SOCKET[column], then_skip=1),
        _step(_RETURN, _ALLOW),
        _step(_LOAD, _FIRST_ARGUMENT),
        *(_when(family, _ALLOW) for family in _FAMILIES),
        _step(_RETURN, _ERRNO | errno.EAFNOSUPPORT),
    ]
    return b"".join(program)


def _when(value: int, result: int) -> bytes:
    return _step(_IF_EQUAL, value, else_skip=1) + _step(_RETURN, result)


def _step(code: int, value: int, *, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("=HBBI", code, then_skip, else_skip, value)

"""Memory that no process's resident set shows. Every greedy entry here stops by itself."""

import re
from pathlib import Path

import pytest

from podium.arena.sandbox import bubblewrap
from tests.arena.builders import results

MEGABYTE = 1_000_000
SETUP = """
import ctypes, errno, fcntl, mmap, select, socket
from contextlib import suppress
libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = ctypes.c_void_p
SIZE, kept = 20 << 20, []

def block(size=SIZE):
    address = libc.mmap(None, ctypes.c_size_t(size), 3, mmap.MAP_SHARED | mmap.MAP_ANON, -1, 0)
    return ctypes.c_void_p(address)

def fill(address, size=SIZE):
    ctypes.memset(address, 1, size)
    return address

def stay():
    time.sleep(20)
    os._exit(0)

def stuff(send):
    with suppress(BlockingIOError):
        while True:
            send(bytes(60_000))
"""


def ten_times(step):
    return "for _ in range(10):\n" + "".join(f"    {line}\n" for line in step.split("\n"))


HOARDS = {
    "advised away": ten_times("libc.madvise(fill(block()), SIZE, mmap.MADV_DONTNEED)"),
    "unmapped in part": ten_times("libc.munmap(fill(block()).value + 4096, SIZE - 4096)"),
    "behind a small decoy": ten_times(
        "libc.munmap(fill(block()).value + 4096, SIZE - 4096)\nlibc.munmap(block(4096), 4096)"
    ),
    "in a child that never touched it": ten_times(
        "address = fill(block())\nos.fork() or stay()\nlibc.munmap(address, SIZE)"
    ),
    "in deleted files": ten_times(
        "kept.append(open('/dev/shm/x', 'wb')); os.unlink('/dev/shm/x')\n"
        "kept[-1].write(bytes(SIZE))"
    ),
    "in pipes": ten_times(
        "for _ in range(300):\n"
        "    out, into = os.pipe2(os.O_NONBLOCK); stuff(lambda data: os.write(into, data))\n"
        "    kept.append(out); os.close(into)\n"
        "os.fork() or stay()\n"
        "while kept: os.close(kept.pop())"
    ),
    "in sockets whose senders are closed": ten_times(
        "for _ in range(80):\n"
        "    out, into = socket.socketpair(); into.setblocking(False); stuff(into.send)\n"
        "    kept.append(out); into.close()"
    ),
    "in TCP buffers": "server = socket.create_server(('127.0.0.1', 0))\n"
    + ten_times(
        "for _ in range(7):\n"
        "    kept.append(socket.create_connection(server.getsockname())); kept[-1].setblocking(0)\n"
        "    stuff(kept[-1].send); kept.append(server.accept())"
    ),
    "in page tables": "space = mmap.mmap(-1, 80 << 30, mmap.MAP_PRIVATE, mmap.PROT_READ)\n"
    "space.madvise(mmap.MADV_NOHUGEPAGE)\n"
    "for place in range(0, len(space), 2 << 20): space[place]\n",
}


@pytest.fixture(autouse=True)
def no_control_group(monkeypatch):
    monkeypatch.setattr(bubblewrap, "make_cgroup", lambda limits: None)


@pytest.mark.parametrize("hoard", HOARDS)
def test_memory_outside_the_resident_set_is_held_to_the_limit(arena, run, hoard):
    setup = f"{SETUP}libc.munmap.argtypes = ctypes.c_void_p, ctypes.c_size_t"
    body = HOARDS[hoard] + "time.sleep(10)"
    arena(body, setup=setup, memory_bytes=120 * MEGABYTE)
    assert results(run) == [["<memory>"]]


def test_memory_that_cannot_be_counted_cannot_be_had(arena, run):
    attempts = {
        "os.memfd_create('hoard')": "ENOSYS",
        "checked(libc.shmget(0, SIZE, 0o1600))": "ENOSYS",
        "mmap.mmap(os.open('/dev/zero', os.O_RDWR), SIZE)": "ENODEV",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 20)": "EPERM",
        "os.splice(os.open('main.py', os.O_RDONLY), os.pipe()[1], 1)": "EINVAL",
        "checked(libc.unshare(0x400))": "EINVAL",
    }
    setup = f"{SETUP}def checked(result):\n    if result < 0: raise OSError(ctypes.get_errno(), '')"
    body = """
    try:
        eval(text.replace("~", "."))
    except OSError as error:
        return {"answer": errno.errorcode[error.errno]}
    """
    arena(body, *(attempt.replace(".", "~") for attempt in attempts), setup=setup)
    assert [answers[-1] for answers in results(run)] == list(attempts.values())


def test_a_sockets_buffer_cannot_be_enlarged(arena, run):
    body = """
    link, option = socket.socket(socket.AF_UNIX), (socket.SOL_SOCKET, socket.SO_SNDBUF)
    before = link.getsockopt(*option)
    link.setsockopt(*option, 1 << 30)
    return {"answer": link.getsockopt(*option) - before}
    """
    arena(body, setup=SETUP)
    assert results(run) == [["0"]]


ORDINARY = {
    "blocks that are given back": ten_times(
        "with mmap.mmap(-1, 3 * SIZE) as shared:\n"
        "    [shared.write(bytes(SIZE // 4)) for _ in range(12)]\n"
        "kept.append(mmap.mmap(-1, 4096))"
    ),
    "a block that workers share": "address = fill(block(3 * SIZE), 3 * SIZE)\n"
    + ten_times("os.fork() or (fill(address, 3 * SIZE), stay())"),
    "multiprocessing": "from multiprocessing import Pool, shared_memory\n"
    "shared = shared_memory.SharedMemory(create=True, size=2 * SIZE)\n"
    "for place in range(0, 2 * SIZE, 4096): shared.buf[place] = 1\n"
    "kept.append(pool := Pool(4)); assert pool.map(abs, [-1]) == [1]\n",
    "mapped weights": "file = open('weights', 'rb')\n"
    "kept.append(weights := mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))\n"
    "for place in range(0, len(weights), 4096): weights[place]\n",
}


@pytest.mark.parametrize("use", ORDINARY)
def test_ordinary_uses_of_memory_are_charged_once(arena, run, tmp_path, use):
    (tmp_path / "entry").mkdir()
    with (tmp_path / "entry/weights").open("wb") as weights:
        weights.truncate(200 * MEGABYTE if use == "mapped weights" else 0)
    arena(ORDINARY[use] + "time.sleep(0.2)", setup=SETUP, memory_bytes=120 * MEGABYTE)
    assert results(run) == [["fine"]]


def test_a_shared_block_that_is_barely_touched_is_not_charged_in_full(arena, run):
    [kilobytes] = re.findall(r"Shmem:\s*(\d+)", Path("/proc/meminfo").read_text())
    limit = int(kilobytes) * 1024 + 1_000 * MEGABYTE
    body = f"kept.append(mmap.mmap(-1, {2 * limit})); kept[0].write(b'x'); time.sleep(0.2)"
    arena(body, setup=SETUP, memory_bytes=limit)
    assert results(run) == [["fine"]]


def test_shared_blocks_are_refused_where_the_kernel_cannot_report_them(arena, run, monkeypatch):
    monkeypatch.setattr(bubblewrap.platform, "release", lambda: "5.4.0")
    summary = arena("mmap.mmap(-1, SIZE)", setup=SETUP)
    assert "Function not implemented" in summary.first_failures["crash"]

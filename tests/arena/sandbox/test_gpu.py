"""Lending a GPU, with plain files standing in for the devices and the driver."""

import pytest

from podium.arena import HostError
from podium.arena.sandbox import gpu
from tests.arena.builders import results

NODES = ["nvidia-uvm", "nvidia0", "nvidiactl"]
LOOK = """
devices = sorted(name for name in os.listdir("/dev") if "nvidia" in name)
first = os.environ["LD_LIBRARY_PATH"].split(":")[0]
driver = {name: open(f"{first}/{name}").read() for name in devices and sorted(os.listdir(first))}
return {"answer": json.dumps([devices, driver, os.environ.get("CUDA_VISIBLE_DEVICES")])}
"""


@pytest.fixture
def machine(tmp_path, monkeypatch):
    (machine := tmp_path / "machine").mkdir()
    for name in [*NODES, "nvidia-modeset", "libcuda.so.550.1", "libcudart.so.12"]:
        (machine / name).write_text("driver")
    (machine / "libcuda.so.1").symlink_to("libcuda.so.550.1")
    monkeypatch.setattr(gpu, "DEVICES", machine)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(machine))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    return machine


def test_no_gpu_is_lent_by_default(machine, arena, run):
    arena(LOOK)
    assert results(run) == [["[[], {}, null]"]]


def test_a_lent_gpu_brings_its_devices_and_its_driver_only(machine, arena, run):
    arena(LOOK, gpu=True)
    driver = '{"libcuda.so.1": "driver", "libcuda.so.550.1": "driver"}'
    assert results(run) == [[f'[["nvidia-uvm", "nvidia0", "nvidiactl"], {driver}, "1"]']]


def test_what_cuda_does_on_starting_is_allowed(machine, arena, run):
    body = """
    import fcntl, mmap, threading
    with open(f"/proc/self/task/{threading.get_native_id()}/comm", "w") as name:
        name.write("cuda")
    addresses = mmap.mmap(-1, 1 << 40, mmap.MAP_PRIVATE, 0)
    os.write(memory := os.memfd_create("cuda"), b"kept")
    fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    settings = os.statvfs("/proc/sys").f_flag & os.ST_RDONLY
    return {"answer": f"{mmap.mmap(memory, 0)[:].decode()} {settings}"}
    """
    arena(body, gpu=True)
    assert results(run) == [["kept 1"]]


def test_the_memfds_that_cuda_needs_are_counted(machine, arena, run):
    body = "for _ in range(100): os.write(os.memfd_create('x'), bytes(1_000_000))\ntime.sleep(10)"
    arena(body, gpu=True, memory_bytes=60_000_000)
    assert results(run) == [["<memory>"]]


@pytest.mark.parametrize(
    ("missing", "cause"),
    [("nvidia0", "has no NVIDIA GPU"), ("nvidia-uvm", "nvidia-modprobe")],
)
def test_a_gpu_that_is_not_there_is_the_hosts_fault(machine, arena, run, missing, cause):
    (machine / missing).unlink()
    with pytest.raises(HostError, match=f"{cause}.*gpu = false"):
        arena("pass", gpu=True)
    assert not run.exists()

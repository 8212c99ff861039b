"""The first program in a sandbox. It reports in, prepares what it is told to, and runs a command.

Whatever goes wrong before it gets the command is the host's fault, and what goes wrong after is
not. Each order is a line of JSON, and is answered with one byte and any descriptors that it made.
"""

import json
import os
import resource
import signal
import socket
import struct
import sys
import threading
import warnings  # noqa: F401 (execvp imports it, and by then an image has hidden this Python)
from collections.abc import Callable
from contextlib import suppress

# From the kernel's headers.
CLONE_NEWNS, MS_BIND_RECURSIVE, CAPABILITY_VERSION = 0x20000, 0x5000, 0x20080522
SET_MODE_FILTER, NEW_LISTENER, WAIT_KILLABLE = 1, 8, 32


def libc(function: str, *arguments: object) -> int:
    import ctypes

    words = (ctypes.c_long(value) if isinstance(value, int) else value for value in arguments)
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def listen(not_on: int) -> list[int]:
    """A socket on this loopback, which Podium serves from outside."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listen(not_on) if listener.getsockname()[1] == not_on else [listener.detach()]


def notify(call: int, rules: str) -> list[int]:
    """Add a seccomp filter, and return its listener. With none, the calls that it names fail."""
    for flags in (NEW_LISTENER | WAIT_KILLABLE, NEW_LISTENER):
        with suppress(OSError, ImportError):
            import ctypes

            steps = ctypes.create_string_buffer(code := bytes.fromhex(rules))
            program = struct.pack("HP", len(code) // 8, ctypes.addressof(steps))
            return [libc("syscall", call, SET_MODE_FILTER, flags, program)]
    return []


def mount_image(image: str, root: str, shared: list[str]) -> list[int]:
    """Make `root` the image with a writable layer in the scratch folder, and `shared` from here."""
    libc("unshare", CLONE_NEWNS)
    for folder in ("/tmp/upper", "/tmp/work"):
        os.mkdir(folder)  # noqa: PTH102 (a slow import)
    layers = f"lowerdir={image},upperdir=/tmp/upper,workdir=/tmp/work,userxattr"
    binds = [(folder, root + folder) for folder in shared]
    try:
        libc("mount", b"overlay", root.encode(), b"overlay", 0, layers.encode())
    except OSError:
        # Before Linux 5.11 only root may mount an overlay. The image is then read-only.
        binds[:0] = (image, root), ("/tmp", f"{root}/tmp")
    for source, target in binds:
        libc("mount", source.encode(), target.encode(), None, MS_BIND_RECURSIVE, None)
    return []


def drop_capabilities() -> None:
    libc("capset", struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24))


def forward(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def relay(listener: socket.socket, port: int) -> None:
    """Join each connection to Podium's Unix socket with one to the entry's server, for ever."""
    while True:
        outside, _ = listener.accept()
        with suppress(OSError), outside, socket.create_connection(("localhost", port)) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request = threading.Thread(target=forward, args=(outside, server), daemon=True)
            request.start()
            forward(server, outside)
            request.join()


def fork_daemon() -> bool:
    """Fork a process that is no child of the entry's, so that the entry never waits for it."""
    if child := os.fork():
        os.waitpid(child, 0)
        return False
    if os.fork():
        os._exit(0)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    return True


def with_interpreter(command: list[str]) -> list[str]:
    # There is no /usr/bin/env here, and a zip may have lost the executable bit.
    with suppress(OSError), open(command[0], "rb") as script:  # noqa: PTH123 (a slow import)
        first = script.readline(200)
        if first.startswith(b"#!") and b"python" in first:
            return ["python3", *command]
    return command


def enter_image(root: str, folder: str) -> None:
    os.chroot(root)
    os.chdir("/")
    drop_capabilities()
    os.environ.clear()
    try:
        os.makedirs(folder, exist_ok=True)  # noqa: PTH103
        os.chdir(folder)
    except OSError as error:
        sys.exit(f"cannot work in {folder!r}: {error.strerror}")


ORDERS: dict[str, Callable[..., list[int]]] = {
    order.__name__: order for order in (listen, notify, mount_image)
}


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    control.set_inheritable(False)
    control.send(b"!")
    with control.makefile("rb") as orders:
        while "order" in (config := json.loads(orders.readline())):
            made = ORDERS[config.pop("order")](**config)
            socket.send_fds(control, [b"!"], made)
            for descriptor in made:
                os.close(descriptor)
    for name, most in config["rlimits"].items():
        _, hard = resource.getrlimit(getattr(resource, name))
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(getattr(resource, name), (most, most))
    if config["relay"]:
        descriptor, port = config["relay"]
        os.set_inheritable(descriptor, False)
        if fork_daemon():
            if config["image"]:
                drop_capabilities()
            relay(socket.socket(fileno=descriptor), port)
    if not config["sandboxed"] and fork_daemon():
        # With no sandbox to do it, this helper ends the entry when Podium is gone.
        control.recv(1)
        os.killpg(0, signal.SIGKILL)
    command = config["command"]
    if config["image"]:
        enter_image(**config["image"])
    else:
        command = with_interpreter(command)
    os.environ.update(config["environment"])
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]!r}: {error.strerror}")


if __name__ == "__main__":
    main()

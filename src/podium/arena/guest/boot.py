"""The first program in a sandbox. It reports in, waits for a command, and executes it.

Whatever goes wrong before it reports is the host's fault, and whatever goes wrong after is not.
"""

import json
import os
import resource
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import NoReturn


def forward(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


def relay(listener: socket.socket, port: int) -> NoReturn:
    """Join each connection to Podium's Unix socket with one to the entry's server."""
    while True:
        outside, _ = listener.accept()
        with suppress(OSError), outside, socket.create_connection(("localhost", port)) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request = threading.Thread(target=forward, args=(outside, server), daemon=True)
            request.start()
            forward(server, outside)
            request.join()


def hand_out_listener(control: socket.socket, not_on: int) -> None:
    """Listen on this loopback, and pass the socket to Podium, which serves it from outside."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        if listener.getsockname()[1] == not_on:
            hand_out_listener(control, not_on)
        else:
            socket.send_fds(control, [b"!"], [listener.fileno()])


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


def exec_command(command: list[str]) -> NoReturn:
    # There is no /usr/bin/env here, and a zip may have lost the executable bit.
    with suppress(OSError), open(command[0], "rb") as script:  # noqa: PTH123 (a slow import)
        first = script.readline(200)
        if first.startswith(b"#!") and b"python" in first:
            command = ["python3", *command]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]!r}: {error.strerror}")


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    control.set_inheritable(False)
    control.send(b"!")
    with control.makefile("rb") as orders:
        config = json.loads(orders.readline())
        if "listen_not_on" in config:
            hand_out_listener(control, config["listen_not_on"])
            config = json.loads(orders.readline())
    for name, most in config["rlimits"].items():
        _, hard = resource.getrlimit(getattr(resource, name))
        most = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(getattr(resource, name), (most, most))
    if config["relay"]:
        descriptor, port = config["relay"]
        os.set_inheritable(descriptor, False)
        if fork_daemon():
            relay(socket.socket(fileno=descriptor), port)
    if not config["sandboxed"] and fork_daemon():
        # With no sandbox to do it, this helper ends the entry when Podium is gone.
        control.recv(1)
        os.killpg(0, signal.SIGKILL)
    os.environ.update(config["environment"])
    exec_command(config["command"])


if __name__ == "__main__":
    main()

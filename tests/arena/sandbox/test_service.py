"""A port inside the sandbox that the host serves."""

import socket
import threading
import time
from contextlib import contextmanager, suppress

import pytest

from podium.arena import HostError, Limits, inspect_artifact, open_system, play
from tests.arena.builders import package, results, tossups

BRAIN = """
import os, socket
def tossup(text, *_):
    with socket.create_connection(("127.0.0.1", int(os.environ["SERVICE_PORT"]))) as link:
        return {"answer": link.recv(100).decode(), "buzz": False}
"""


def service(before_replying):
    @contextmanager
    def serve(listener, call):
        def accept():
            with suppress(OSError):
                while True:
                    with listener.accept()[0] as link:
                        before_replying(call)
                        link.sendall(b"served")

        threading.Thread(target=accept, daemon=True).start()
        yield {"SERVICE_PORT": str(listener.getsockname()[1])}
        listener.shutdown(socket.SHUT_RDWR)

    return serve


@pytest.fixture(params=[("lines", True), ("lines", False), ("http", True)], ids=str)
def system(bwrap, tmp_path, request):
    protocol, sandbox = request.param
    entry = package(tmp_path / "entry", protocol)
    (entry / "brain.py").write_text(BRAIN)
    limits = Limits(call_seconds=1)
    with open_system(inspect_artifact(entry), limits=limits, sandbox=sandbox) as system:
        yield system


def test_a_call_is_not_charged_while_the_service_pauses_its_clock(system, run):
    waits = [0, 1.2]

    def wait(call):
        with call.paused():
            time.sleep(waits.pop(0))

    system.service = service(wait)
    play(system, tossups("One.", "Two."), run)
    assert results(run) == [["served"], ["served"]]


def test_a_service_ends_a_call_as_the_hosts_fault_whatever_is_replied(system, run):
    system.service = service(lambda call: call.fail(HostError("the model is down")))
    with pytest.raises(HostError, match="the model is down"):
        play(system, tossups("One."), run)

"""`podium serve`: the web server, and a worker that is restarted if it dies."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import uvicorn
from django.conf import settings
from django.db import connection

from podium.files import InputError
from podium.server.competitions import registry


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else, and tell the settings what address that makes."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    name = {"0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}.get(
        host, f"[{host}]" if ":" in host else host
    )
    if not os.environ.get("PODIUM_URL"):
        os.environ["PODIUM_URL"] = f"http://{name}:{listener.getsockname()[1]}"
    return listener


def run_site(listener: socket.socket, *, with_worker: bool) -> None:
    from podium.server.asgi import application

    print(*_welcome(listener), sep="\n", flush=True)
    connection.close()
    config = uvicorn.Config(
        application, lifespan="off", log_level="warning", ws="none", timeout_graceful_shutdown=30
    )
    # uvicorn raises the signal again once it has stopped, and the worker must still be awaited.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with _worker() if with_worker else nullcontext():
        _Server(config).run(sockets=[listener])


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from podium.server.competitions.kinds import kind_named
        from podium.server.competitions.protocols import HasRooms

        for kind in map(kind_named, registry.packages()):
            if isinstance(kind, HasRooms):
                kind.close_streams()
        await super().shutdown(sockets)


def _welcome(listener: socket.socket) -> Iterator[str]:
    from podium.server.accounts import registration
    from podium.server.accounts.models import Account
    from podium.server.competitions.models import Competition

    first, organisers = registration.FIRST_ORGANISER, Account.objects.filter(is_organiser=True)
    if not organisers.exclude(email=first, last_login=None).exists():
        password = registration.make_organiser(first)
        yield f"Organiser: sign in as {first} with the password {password}"
    else:
        email = organisers.latest("pk").email
        yield f"Organiser: sign in as {email}. `podium organiser` gives a new password."
    if not settings.SMTP_URL:
        yield f"Mail is not sent, but written to {settings.EMAIL_FILE_PATH}. Set PODIUM_SMTP_URL."
    if listener.getsockname()[0] in ("0.0.0.0", "::") and "127.0.0.1" in settings.SITE_URL:
        yield "Other machines are turned away until PODIUM_URL gives the address that they use."
    if not Competition.objects.exists():
        yield "There is no competition yet: see `podium competition --help`."
    yield f"Podium is at {settings.SITE_URL}/ and keeps its data in {settings.DATA}"


@contextmanager
def _worker() -> Iterator[None]:
    """The worker stops when its input ends, which it does even if this process is killed."""
    command = [sys.executable, "-m", "podium", "worker", "--supervised"]
    output, kept_open = os.pipe()
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            subprocess.run(command, stdin=output, check=False)
            stopping.wait(2)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(kept_open)
        supervisor.join()

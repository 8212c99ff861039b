"""`podium serve`: the web server, and a worker that is restarted if it dies."""

import os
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

_FIRST_ORGANISER = "organiser@localhost"


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else, and tell the settings what address that makes."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    name = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    if not os.environ.get("PODIUM_URL"):
        os.environ["PODIUM_URL"] = f"http://{name}:{listener.getsockname()[1]}"
    return listener


def run_site(listener: socket.socket, *, with_worker: bool) -> None:
    from podium.server.asgi import application

    print(*_welcome(), sep="\n", flush=True)
    connection.close()
    config = uvicorn.Config(
        application, lifespan="off", log_level="warning", ws="none", timeout_graceful_shutdown=30
    )
    with _worker() if with_worker else nullcontext():
        uvicorn.Server(config).run(sockets=[listener])


def _welcome() -> Iterator[str]:
    from podium.server import registration
    from podium.server.models import Account, Competition

    organisers = Account.objects.filter(is_organiser=True)
    if not organisers.exclude(email=_FIRST_ORGANISER, last_login=None).exists():
        password = registration.appoint(_FIRST_ORGANISER)
        yield f"Organiser: sign in as {_FIRST_ORGANISER} with the password {password}"
    else:
        yield f"Organiser: sign in as {organisers[0].email}; `podium organiser` renews a password."
    if not settings.SMTP_URL:
        yield f"Mail is not sent, but written to {settings.EMAIL_FILE_PATH}. Set PODIUM_SMTP_URL."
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

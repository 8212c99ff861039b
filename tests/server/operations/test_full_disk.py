"""A real server whose database, uploads and temporary folder are each on a small disk."""

import shutil
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.server.entries import AUDIO, answers, competition_files, edit
from tests.server.live import Site

DISK_BYTES = 30_000_000


@contextmanager
def filled(folder, free=0):
    filler = folder / "filler"
    with suppress(OSError):
        filler.write_bytes(bytes(shutil.disk_usage(folder).free - free))
    yield
    filler.unlink()


def test_each_full_disk_refuses_uploads_clearly_and_fails_the_health_check(sandbox, tmp_path):
    file = competition_files(tmp_path / "files", datetime.now(UTC).date() - timedelta(days=2))
    with Site(tmp_path / "seed") as seed:
        seed.make(edit(file[AUDIO], "per_day = 2", "total = 1"))
        [token] = seed.teams(1)
    small, large = answers(), ("answers.jsonl", answers()[1] + b"\n" * 3_000_000)
    with Site(tmp_path / "site", TMPDIR=str(tmp_path / "tmp")) as site:
        folders = {"data": site.data, "files": site.data / "files", "temporary": tmp_path / "tmp"}
        site.launcher = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
        for folder in folders.values():
            site.launcher += ["--size", str(DISK_BYTES), "--tmpfs", folder]
        site.launcher += ["sh", "-c", 'cp -r "$0/." "$PODIUM_DATA" && exec "$@"', seed.data]
        pid = site.serve("--no-worker").pid
        [server] = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        inside = {name: Path(f"/proc/{server}/root{folder}") for name, folder in folders.items()}

        def refused(reply):
            return reply.status_code == 507 and "no quota was used" in reply.text

        for name, folder in inside.items():
            with filled(folder):
                health = site.http.get("/health")
                assert (health.status_code, name in health.text) == (503, True)
                assert refused(site.submit(token, AUDIO, small, "agent")), name
                assert refused(site.submit(token, AUDIO, large, "agent")), name
        route, bearer = f"/api/competitions/{AUDIO}/submissions", f"Bearer {token}"
        with filled(inside["temporary"]):  # Its length is not declared, so it is not foreseen.
            headers = {"Authorization": bearer, "Accept": "text/html"}
            page = site.http.post(route, content=iter([large[1]]), headers=headers)
            assert refused(page)
            assert "<h1>The site has no room" in page.text
        with filled(inside["temporary"], free=10_000_000):
            assert site.http.get("/health").status_code == 200
            assert refused(site.submit(token, AUDIO, large, "agent"))
        assert site.submit(token, AUDIO, large, "agent").status_code == 201
        assert len(list((inside["files"] / "entries").iterdir())) == 1

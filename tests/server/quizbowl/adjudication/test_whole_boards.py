import signal

from tests.conftest import ROOT

WATCHING = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests.server.quizbowl.adjudication import watching
watching."""


def test_no_reader_and_no_kill_meets_a_half_updated_board(site, tmp_path):
    site.serve("--no-worker").kill()
    seen = site.python(f"{WATCHING}watch({str(tmp_path / 'event')!r})")
    board = seen.pop("board")
    both = ["new", "old"]
    assert seen == {"decision": both, "import": both, "correction": both, "reader": [0, 1]}
    killed = site.podium("manage", "shell", "-c", f"{WATCHING}die_in_the_swap()", check=False)
    assert killed.returncode == -signal.SIGKILL
    after_the_kill, finished = site.python(f"{WATCHING}finish()")
    assert after_the_kill == board != finished
    assert len(finished) == 3

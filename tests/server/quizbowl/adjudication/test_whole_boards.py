import json
import signal
import subprocess
import sys

from tests.conftest import ROOT

START = """
from pathlib import Path
from podium.server.operations import startup
startup.start(Path({data!r}), new=True)
from tests.server.quizbowl.adjudication import watching
watching.{call}
"""


def run(site, call, status):
    command = [sys.executable, "-c", START.format(data=str(site.data), call=call)]
    done = subprocess.run(command, env=site.environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def test_no_reader_and_no_kill_meets_a_half_updated_board(site, tmp_path):
    seen = run(site, f"watch({str(tmp_path / 'event')!r})", -signal.SIGKILL)
    board, both = seen.pop("board"), ["new", "old"]
    assert seen == {"decision": both, "import": both, "correction": both, "reader": [0, 1]}
    after_the_kill, finished = run(site, "finish()", 0)
    assert after_the_kill == board != finished
    assert len(finished) == 3

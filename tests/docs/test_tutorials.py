"""Each tutorial is followed from its page: in a real shell, and for the site, a real browser."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.conftest import ROOT
from tests.docs.manual import DOCS, blocks, read
from tests.server.live import eventually, free_port
from tests.server.person import Person

FIRST_SYSTEM = DOCS / "tutorials" / "score-your-first-system.md"
FIRST_EVENT = DOCS / "tutorials" / "host-your-first-event.md"


class Terminal:
    """A shell that keeps its folder and variables between blocks, and ends at the first error."""

    _DONE = "The block has ended."

    def __init__(self, home):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PODIUM_")}
        environment |= {
            "HOME": str(home),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "NO_PROXY": "127.0.0.1",
        }
        self._shell = subprocess.Popen(
            ["bash", "-e"],
            cwd=home / "clone",
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, block, until=_DONE):
        """What the block prints, up to its end or to a line that holds `until`."""
        self._shell.stdin.write(f"{{\n{block}}} </dev/null\necho {self._DONE}\n")
        self._shell.stdin.flush()
        printed = ""
        for line in self._shell.stdout:
            printed += line
            if until in line:
                return printed
        pytest.fail(f"{block}\n{printed}")

    def close(self):
        """Press Ctrl-C, and wait for all that it started."""
        if self._shell.poll() is None:
            os.killpg(self._shell.pid, signal.SIGINT)
            self._shell.communicate()


@pytest.fixture
def terminal(tmp_path, program):
    """Open a terminal in a clone, for a user whose home is the test's folder."""
    program("bwrap")
    (tmp_path / "clone").mkdir()
    (tmp_path / "clone" / "src").symlink_to(ROOT / "src")
    with contextlib.ExitStack() as opened:
        yield lambda: opened.enter_context(contextlib.closing(Terminal(tmp_path)))


def assert_it_prints_the_pages_figures(page, printed):
    figures = re.findall(r"(?<![\d.])\d+\.\d{2,4}(?![\d.])", read(page))
    assert figures
    assert [figure for figure in figures if figure not in printed] == []


def test_score_your_first_system(terminal, tmp_path):
    shell = terminal()
    printed = [shell.run(block) for block in blocks(FIRST_SYSTEM, "sh")]

    assert_it_prints_the_pages_figures(FIRST_SYSTEM, "".join(printed))
    said = " ".join("".join(printed).split())
    for line in "".join(blocks(FIRST_SYSTEM, "text")).splitlines():
        assert " ".join(line.split()) in said
    assert re.search(r"Tossups +120\.00", printed[-1]), "the tuned run earns what was predicted"
    ranks = re.findall(r"^ +\d~? +(\w+) ", printed[-1], re.MULTILINE)
    assert ranks[:3] == ["lightweight", "tuned", "first"]
    assert "Heiligenstadt" in read(tmp_path / "first-system" / "report.html")


class Reader(Person):
    """A person who uses only the links and buttons that the tutorial names."""

    def follow(self, link):
        assert f"**{link}**" in read(FIRST_EVENT)
        super().follow(link)

    def press(self, button):
        assert f"**{button}**" in read(FIRST_EVENT)
        super().press(button)

    def register(self, email, password):
        self.page.goto("/")
        self.follow("Register")
        form = {"Team name": "Owls", "Contact email": email, "Password": password, "Members": "Al"}
        for label, text in form.items():
            self.page.get_by_label(label).fill(text)
        self.page.get_by_label("Division").select_option("other")
        self.page.get_by_label("Systems").check()
        self.press("Register")

    def make_a_token(self):
        self.follow("Your team")
        self.follow("API tokens")
        self.page.get_by_label("Label").fill("laptop")
        self.press("Make a token")
        return self.page.locator("#secret").inner_text()

    def finish_the_phase(self):
        self.follow("Organise")
        self.follow("Practice")
        self.press("Close now")
        self.press("Release the questions")
        self.follow("Desk")
        self.sees("open case")
        self.follow("Manage")
        self.follow("Finalise")
        self.sees("Teams can protest")
        self.page.get_by_label("in spite of").check()
        self.press("Set the final ranks")


def test_host_your_first_event(terminal, browser, tmp_path):
    port, team = free_port(), ("owls@example.org", "a long passphrase")
    url, folder = f"http://127.0.0.1:{port}", tmp_path / "first-event"
    script = [block.replace("8000", str(port)) for block in blocks(FIRST_EVENT, "sh")]
    gather, describe, serve, find_link, submit, back_up = script
    first, second = terminal(), terminal()
    reader = Reader(browser, SimpleNamespace(url=url))

    first.run(gather)
    assert "practice: 12 questions" in first.run(describe)
    welcome = first.run(serve, until=f"Podium is at {url}")
    organiser = re.search(r"sign in as (\S+) .* password (\S+)", welcome).groups()

    reader.register(*team)
    eventually(lambda: any("/confirm/" in read(f) for f in folder.glob("podium-data/mail/*")))
    reader.page.goto(re.search(r"http://\S+", second.run(find_link))[0])
    reader.sign_in(*team)
    submitted = second.run(submit.replace("YOUR_TOKEN", reader.make_a_token()))
    assert_it_prints_the_pages_figures(FIRST_EVENT, submitted)

    reader.press("Sign out")
    reader.follow("Sign in")
    reader.sign_in(*organiser)
    reader.finish_the_phase()
    reader.follow("Awards")
    reader.sees("Owls")
    board = f"{url}/api/competitions/qanta-2026/phases/practice/leaderboards"
    assert httpx.get(board, trust_env=False).json()["final"]

    second.run(back_up)
    assert "backup.json" in zipfile.ZipFile(folder / "event.zip").namelist()
    first.close()
    with pytest.raises(httpx.ConnectError):
        httpx.get(board, trust_env=False)

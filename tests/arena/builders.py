"""Small entries and questions for the arena's tests."""

import json
import shutil
import textwrap
from pathlib import Path

from podium.quizbowl.questions import Answer, Bonus, Part, Token, Tossup

ENTRIES = Path(__file__).parent / "entries"

_LOOP = """
import json, os, sys, time
{setup}
def respond(request, text):
{body}
    return {{"answer": "fine"}}
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps(respond(request, request.get("question_text", request.get("part")))))
"""


def write_entry(folder, body="pass", *, setup="", settings=""):
    """A `lines` entry whose `body` sees `request` and `text`, and by default answers "fine"."""
    folder.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(textwrap.dedent(body), "    ")
    (folder / "main.py").write_text(_LOOP.format(setup=textwrap.dedent(setup), body=body))
    toml = f'name = "entry"\ncommand = ["python3", "main.py"]\n{settings}'
    (folder / "podium.toml").write_text(toml)
    return folder


def package(folder, protocol):
    """The system in entries/brain.py, as a `lines` or an `http` artifact."""
    folder.mkdir()
    for name in ("brain.py", f"as_{protocol}.py"):
        shutil.copy(ENTRIES / name, folder)
    command = f'["python3", "as_{protocol}.py"]'
    toml = f'name = "brain"\nprotocol = "{protocol}"\ncommand = {command}\n'
    (folder / "podium.toml").write_text(toml)
    return folder


def tossup(qid, *pieces):
    """Text is split into words, a Path is a picture, and None is a pause."""
    tokens = []
    for piece in pieces:
        if isinstance(piece, str):
            tokens += [Token("text", word) for word in piece.split()]
        else:
            tokens.append(Token("image", picture=piece) if piece else Token("delay"))
    return Tossup(qid, tuple(tokens), Answer("Secret"))


def tossups(*texts):
    return [tossup(f"t{number}", text) for number, text in enumerate(texts, 1)]


def bonus(qid, *texts, pictures=(None, None, None), leadin_picture=None):
    parts = [Part(n, text, Answer("Secret"), pictures[n - 1]) for n, text in enumerate(texts, 1)]
    return Bonus(qid, "For ten points each.", tuple(parts), leadin_picture)


def rows(run, kind="tossup"):
    return [json.loads(line) for line in (run / f"{kind}.jsonl").read_text().splitlines()]


def results(run):
    """For each tossup, each point's guess, or its failure in angle brackets."""
    return [
        [f"<{out['failure']}>" if "failure" in out else out["guess"] for out in row["run_outputs"]]
        for row in rows(run)
    ]


def manifest(run):
    return json.loads((run / "manifest.json").read_text())


class Recorder:
    """A Python system that remembers what it was shown."""

    def __init__(self, reply=lambda text, images: "fine"):
        self.reply, self.shown = reply, []

    def tossup(self, question_text, images):
        self.shown.append(question_text)
        return self.reply(question_text, images)

    def bonus(self, leadin, part, images):
        self.shown.append((leadin, part))
        return self.reply(part, images)

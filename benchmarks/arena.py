"""The arena's own cost for a decision point, and its memory over a long run.

Run it as `python benchmarks/arena.py`. The entry answers at once, so all the time is the arena's.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import PODIUM, check, run

from podium.arena import inspect_artifact, open_system, play
from podium.quizbowl import Questions, Rules, read_questions

ROUNDS = 7
TIMED_TOSSUPS = 300
ENTRY = """
import json, sys
for line in sys.stdin:
    reply = {"id": json.loads(line)["id"], "answer": "Paris", "confidence": 0.5}
    sys.stdout.write(json.dumps(reply) + "\\n")
    sys.stdout.flush()
"""


def write_tossups(path: Path, count: int) -> Path:
    """Tossups of a usual length: six sentences of 15 to 25 words."""
    draw = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            sentences = (
                " ".join(f"w{draw.randrange(10_000)}" for _ in range(draw.randint(15, 25))) + "."
                for _ in range(6)
            )
            print(
                json.dumps({"qid": number, "question": " ".join(sentences), "answer": "x"}),
                file=file,
            )
    return path


def request_lines(questions: Questions) -> list[bytes]:
    texts = (
        tossup.words_through(point)
        for tossup in questions.tossups.values()
        for point in tossup.decision_points(Rules())
    )
    return [
        json.dumps({"id": n, "type": "tossup", "question_text": text, "images": []}).encode()
        + b"\n"
        for n, text in enumerate(texts, 1)
    ]


def bare_seconds(requests: list[bytes]) -> float:
    """The same JSON, already encoded, to the same program over two plain pipes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ENTRY], **pipes) as entry:
        for count, request in enumerate([requests[0], *requests]):
            if count == 1:
                began = time.perf_counter()
            entry.stdin.write(request)
            entry.stdin.flush()
            entry.stdout.readline()
        return time.perf_counter() - began


def arena_seconds(entry: Path, questions: Questions, out: Path) -> float:
    """All of `play`: scripts, journal, rows and manifest. As above, the entry has started."""
    with open_system(inspect_artifact(entry)) as system:
        play(system, questions, out / "warm-up", stop_after=1)
        began = time.perf_counter()
        summary = play(system, questions, out / "timed")
        seconds = time.perf_counter() - began
    assert summary.complete
    assert not summary.failures
    return seconds


def main(folder: Path) -> bool:
    (entry := folder / "entry").mkdir()
    (entry / "main.py").write_text(ENTRY)
    (entry / "podium.toml").write_text('name = "instant"\ncommand = ["python3", "main.py"]\n')

    # Memory comes first: a child's peak starts from what its parent holds when it forks.
    megabytes = {}
    for count in (1_000, 10_000):
        packet = write_tossups(folder / f"{count}.jsonl", count)
        options = ["--questions", packet, "--system", entry, "--out", folder / f"run-{count}"]
        megabytes[count] = run([*PODIUM, "quizbowl", "play", *options]).megabytes
    label = "Peak memory of `play`, 10,000 tossups against 1,000"
    flat = check(label, megabytes[10_000], megabytes[1_000], "MB", at_most=1.1)

    questions = read_questions(write_tossups(folder / "timed.jsonl", TIMED_TOSSUPS))
    requests = request_lines(questions)
    rounds = [
        (arena_seconds(entry, questions, folder / f"round-{number}"), bare_seconds(requests))
        for number in range(ROUNDS)
    ]
    arena, bare = (min(seconds) / len(requests) * 1e6 for seconds in zip(*rounds, strict=True))
    label = "A decision point in the sandbox, against a bare round trip"
    return check(label, arena, bare, "µs", at_most=25) and flat


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))

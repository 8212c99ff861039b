"""Competition files and entries for the site's tests."""

import io
import json
import shutil
import zipfile

from podium import samples
from podium.server.competitions.presets import moved

QUIZ, AUDIO = "sample-quiz-bowl", "sample-audio"

# It commits at once on Mercury, and on Lima to a name that the matcher cannot know.
PLAYER = """
import json, sys
KNOWN = {"lobate": "Mercury", "Huaca": "Lima city of the viceroys", "spectrum": "helium",
         "Barnard": "Orion", "Prospero": "a\\0<b>=1", "Goneril": "Lear"}
for line in sys.stdin:
    asked = json.loads(line)
    text = asked.get("question_text") or asked["part"]
    EXTRA
    answer = next((name for clue, name in KNOWN.items() if clue in text), "Nothing")
    print("log of", text, file=sys.stderr)
    print(json.dumps({"answer": answer, "commit": "commit"}), flush=True)
"""


def competition_files(folder, start):
    """The sample competitions in a folder of their own, opening on a given day."""
    shutil.copytree(samples.FOLDER, folder, dirs_exist_ok=True)
    files = {QUIZ: folder / "quizbowl/competition.toml", AUDIO: folder / "audio/competition.toml"}
    for file in files.values():
        file.write_text(moved(file.read_text(), start))
    return files


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
    return file


def serve_model(file, url, settings=""):
    with file.open("a") as stream:
        stream.write(f'[served_models."Lab/small"]\nurl = "{url}"\nsize = "3GB"\n{settings}\n')
    return file


def artifact(extra="pass", script=PLAYER, settings=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        command = 'name = "player"\ncommand = ["python3", "player.py"]\n'
        archive.writestr("podium.toml", command + settings)
        archive.writestr("player.py", script.replace("EXTRA", extra))
    return "player.zip", packed.getvalue()


def answers(right=12, chain="I heard it."):
    """An audio entry with so many of the sample's twelve items right."""
    items = map(json.loads, samples.BENCHMARK.read_text().splitlines())
    rows = (
        {
            "id": item["id"],
            "thinking_prediction": chain,
            "answer_prediction": item["answer"] if n < right else "?",
        }
        for n, item in enumerate(items)
    )
    return "answers.jsonl", "\n".join(map(json.dumps, rows)).encode()

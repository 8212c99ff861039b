"""Write the fixtures of what release 0.1.0 stored. It is run once, with that release's code:

cd CHECKOUT_OF_15f0359 && PYTHONPATH=. .venv/bin/python THIS_FILE OUT_FOLDER
"""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date
from pathlib import Path

import typer

from podium import arena, quizbowl, samples
from podium.cli.app import app
from tests.players.builders import ROWS, World, write_rows
from tests.players.drawings import FLAGS, saved, tricolour
from tests.server.entries import AUDIO, QUIZ, answers, artifact, competition_files, edit
from tests.server.live import Site, eventually
from tests.server.rooms.live import Player
from tests.test_docs import commands

PAST = "past-quiz-bowl"
PASSWORD = "a fixture's password"
# Right on two tossups and a bonus part, and right on a third tossup once a person has ruled.
KNOWS = "KNOWN.update(Faraday='benzene', architect='the tenth ruler of Mali', flag='Sweden')"


def competitions(folder):
    """Two that are in their first phase until 2099, and one that can be finished."""
    files = competition_files(folder, date(2026, 1, 1))
    for file in files.values():
        file.write_text(re.sub(r"2026-(?!01-01)", "2099-", file.read_text()))
    edit(files[AUDIO], 'kind = "none"', 'kind = "local"')
    past = shutil.copy(files[QUIZ], files[QUIZ].with_name("past.toml"))
    past.write_text(past.read_text().replace(QUIZ, PAST).rpartition("[[phases]]")[0])
    return [*files.values(), past]


def phase(competition, slug="practice"):
    return f"/competitions/{competition}/phases/{slug}/"


def register(site, name, division):
    team, email = Player(site.url), f"{name.lower()}@example.org"
    tracks = [f"{QUIZ}/systems", f"{PAST}/systems", f"{AUDIO}/agent"]
    form = {"name": name, "email": email, "password": PASSWORD, "division": division}
    form |= {"members": f"First member <first-{email}>\nSecond member", "tracks": tracks}
    assert team.http.post("/register/", data=form).status_code < 400
    return team, email


def confirmed(site, name, division):
    team, email = register(site, name, division)

    def link():
        letters = [file.read_text() for file in (site.data / "mail").glob("*")]
        mine = "".join(letter for letter in letters if f"To: {email}" in letter)
        return re.search(r"/confirm/\S+/", mine)

    team.http.post(eventually(link)[0])
    team.sign_in(email, PASSWORD)
    return re.search(r"podium_[\w-]{40,}", team.http.post("/tokens/", data={"label": "a"}).text)[0]


def adjudicate(site, organiser, token, competition):
    api, bearer = f"/api{phase(competition)}", {"Authorization": f"Bearer {token}"}
    cases = site.http.get(f"{api}cases").json()
    named = {case["guess"]: case["case"] for case in cases}
    protest = {"case": named["Nothing"], "reason": "It is near enough."}
    site.http.post(f"{api}protests", json=protest, headers=bearer).raise_for_status()
    decision = {"case": named["the tenth ruler of Mali"], "verdict": "accept"}
    organiser.http.post(
        f"/organise{phase(competition)}desk/", data=decision | {"reason": "He was."}
    )


def play_half_a_match(site, organiser, system):
    """It is left on a bonus part, to which one of two teams has given its first answer."""
    room = organiser.open_room([system], counts="on", words_a_minute=60)
    owls, larks = Player(site.url), Player(site.url)
    for player, name in ((organiser, None), (owls, "Owls"), (larks, "Larks")):
        player.watch(room)
        if name:
            player.move("join", team=name)

    def advance():
        step = organiser.view["step"]
        organiser.move("next")
        eventually(lambda: organiser.view["step"] > step)

    def answer(player, stage, guess):
        player.sees(stage=stage)
        assert player.move("answer", guess=guess) == 204

    advance()
    eventually(lambda: owls.sees(stage="reading")["tokens"])
    owls.move("buzz")
    answer(owls, "answering", "Orion")
    organiser.sees(stage="review")
    advance()
    for stage, guesses in (("first", ("Oslo", "Sweden")), ("final", ("Sweden", "Sweden"))):
        for player, guess in zip((owls, larks), guesses, strict=True):
            answer(player, stage, guess)
    organiser.sees(stage="review")
    advance()
    answer(owls, "first", "Stockholm")
    organiser.move("pause")
    return room, owls.http.cookies


def write_site(out, scratch):
    with Site(scratch / "site") as site:
        server = site.serve(*competitions(scratch / "files"), "--no-worker")
        worker = site.start("worker")
        organiser = Player(site.url)
        organiser.sign_in(*site.organiser())
        owls, larks = confirmed(site, "Owls", "academic"), confirmed(site, "Larks", "secondary")
        sent = {}
        for token, extra, right in ((owls, KNOWS, 12), (larks, "pass", 5)):
            for each in (QUIZ, PAST):
                sent[token, each] = site.submit(token, each, artifact(extra)).json()["id"]
            sent[token, AUDIO] = site.submit(token, AUDIO, answers(right), "agent").json()["id"]
        barred = sent[larks, "barred"] = site.submit(larks, AUDIO, answers(), "agent").json()["id"]
        for (token, _), pk in sent.items():
            site.scored(token, pk)
        organiser.http.post(f"/organise/submissions/{barred}/", data={"reason": "Copied."})
        for each in (QUIZ, PAST):
            adjudicate(site, organiser, larks, each)
        room, cookies = play_half_a_match(site, organiser, sent[owls, QUIZ])
        for action in ("close", "release"):
            organiser.http.post(f"/organise{phase(PAST)}", data={"action": action})
        organiser.http.post(f"/organise{phase(PAST)}finalise/", data={"despite": "on"})
        assert site.http.get(f"/api{phase(PAST)}leaderboards").json()["final"]

        routes = [f"{phase(AUDIO, 'preliminary')}leaderboards?track=agent", "/competitions"]
        for each in (QUIZ, PAST):
            routes += [f"{phase(each)}{name}" for name in ("leaderboards", "adjudications")]
        routes += [f"/submissions/{pk}" for (token, _), pk in sent.items() if token == larks]
        replies = {route: site.get(larks, route[1:]) for route in routes}
        play = organiser.http.get(f"/organise{phase(QUIZ)}human-play.csv").text

        # This entry never scores, so that it leaves the boards as they are.
        slow = artifact("import time; time.sleep(0.3); KNOWN.clear()")
        running = site.submit(larks, QUIZ, slow).json()["id"]
        eventually(lambda: site.get(larks, f"submissions/{running}")["progress"])
        worker.kill()
        worker.wait()
        waiting = site.submit(owls, AUDIO, answers(3), "agent").json()["id"]
        register(site, "Wrens", "other")
        server.terminate()
        server.wait()
        site.podium("backup", out / "backup.zip")
        for database in site.data.glob("*.sqlite*"):
            if database.suffix in (".sqlite", ".sqlite3"):
                with closing(sqlite3.connect(database)) as connection:
                    connection.execute("VACUUM")
        for name in ("cache", "mail"):
            shutil.rmtree(site.data / name, ignore_errors=True)
        shutil.make_archive(out / "site", "zip", site.data)
        facts = {
            "organiser": site.organiser(),
            "password": PASSWORD,
            "tokens": {"owls": owls, "larks": larks},
            "running": running,
            "waiting": waiting,
            "room": room,
            "seat": {name: value for name, value in cookies.items() if name != "csrftoken"},
            "human_play": play,
            "replies": replies,
        }
        (out / "site.json").write_text(json.dumps(facts, indent=1) + "\n")


def write_run(out, scratch):
    """An entry, its run stopped after five questions, and the rows of its whole run."""
    (out / "entry.zip").write_bytes(artifact(KNOWS)[1])
    questions = quizbowl.read_questions(samples.PACKET)
    with arena.open_system(arena.inspect_artifact(out / "entry.zip")) as system:
        arena.play(system, questions, out / "half-played", stop_after=5)
        arena.play(system, questions, scratch / "whole")
    (out / "whole").mkdir()
    for name in ("tossup.jsonl", "bonus.jsonl"):
        shutil.copy(scratch / "whole" / name, out / "whole")


def write_own_run(out, scratch):
    """The same for the Lightweight player, and the files of its packed folder."""

    def quizbowl_command(*arguments):
        words = ["quizbowl", *arguments, "--system", "lightweight"]
        subprocess.run([sys.executable, "-m", "podium", *map(str, words)], check=True)

    play = ("play", "--questions", samples.PACKET, "--out")
    quizbowl_command(*play, out / "lightweight-half-played", "--stop-after", 5)
    quizbowl_command(*play, scratch / "lightweight")
    (out / "lightweight-whole").mkdir()
    for name in ("tossup.jsonl", "bonus.jsonl"):
        shutil.copy(scratch / "lightweight" / name, out / "lightweight-whole")
    quizbowl_command("pack", "--out", packed := scratch / "packed")
    files = sorted(str(file.relative_to(packed)) for file in packed.rglob("*") if file.is_file())
    (out / "lightweight-files.txt").write_text("\n".join(files) + "\n")


def write_players(out, scratch):
    """A small trained player in its packed entry, and a built one without its models."""
    from podium.players.building import build, things
    from podium.players.packing import pack
    from podium.players.training import train
    from tests.players.middleweight.test_whole_player import KINDS, NEW, THINGS

    rows = [*ROWS, *World(9).tournaments(40, 40)]
    train([write_rows(scratch / "many.jsonl", rows)], scratch / "trained", megabytes=0.32)
    pack(out / "lightweight-trained.zip", scratch / "trained")

    train([write_rows(scratch / "few.jsonl", [*ROWS, *KINDS])], scratch / "index")
    for name in FLAGS:
        saved(tricolour(name), scratch / "gallery" / f"{name}.png")
    things.LIST = scratch / "things.toml"
    things.LIST.write_text(THINGS)
    data, built = write_rows(scratch / "new.jsonl", [NEW]), scratch / "built"
    build(built, data=[data], gallery=[scratch / "gallery"], index=scratch / "index")
    (built / "models.npz").unlink()
    shutil.make_archive(out / "middleweight-built", "zip", built)


def write_commands(out):
    flags = {
        name: sorted(flag for each in command.params for flag in each.opts if flag[:2] == "--")
        for name, command in commands(typer.main.get_command(app))
    }
    lines = (f" {json.dumps(name)}: {json.dumps(own)}" for name, own in flags.items())
    (out / "commands.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir()
    write_commands(folder)
    with tempfile.TemporaryDirectory() as temporary:
        write_run(folder, Path(temporary))
        write_own_run(folder, Path(temporary))
        write_players(folder, Path(temporary))
        write_site(folder, Path(temporary))

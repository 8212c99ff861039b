"""Matches on real servers: two of them at once, killed, stopped, backed up and restored."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.server.live import Site, eventually, free_port
from tests.server.quizbowl.rooms.live import FINAL, Player, competition, systems


def test_a_match_on_two_servers_has_one_winner_a_buzz_and_outlives_them(site, tmp_path):
    first = site.serve(competition(tmp_path / "files"), "--no-worker")
    entries = systems(site, Sage=([], ["Sverige"]))
    urls = [site.url, f"http://127.0.0.1:{(port := free_port())}"]
    second = site.serve("--no-worker", port=port)
    players = [Player(urls[number % 2]) for number in range(6)]
    host, room = players[0], players[0].open_room(entries)
    for number, player in enumerate(players):
        player.watch(room)
        player.move("join", team=f"Team {number}")
    host.move("next")

    # All who still may buzz do so at once, and each winner is wrong.
    left = list(players)
    with ThreadPoolExecutor(len(players)) as pool:
        while len(left) > 1:
            for player in left:
                eventually(lambda p=player: p.sees(stage="reading")["tokens"])
            replies = list(pool.map(lambda player: player.move("buzz"), left))
            assert sorted(replies) == [204] + [409] * (len(left) - 1)
            winner = left.pop(replies.index(204))
            for player in players:
                # A player who is locked out may still be looking at the buzz before this one.
                eventually(lambda p=player: len(p.view["buzzes"]) >= 6 - len(left))
                buzzes = player.sees(stage="answering")["buzzes"]
                assert (len(buzzes), buzzes[-1]["side"]) == (6 - len(left), winner.view["you"])
            winner.move("answer", guess="Taurus")
            step = host.sees(stage="ruling")["step"]
            host.move("next", step=step)
    eventually(lambda: left[0].view["step"] == step + 1)
    assert "Orion" not in json.dumps([player.events for player in players])
    host.move("next", step=step + 1)
    host.sees(stage="review")
    host.move("next")
    for player in players[:3]:
        player.sees(stage="first")
        assert player.move("answer", guess=f"Land {player.view['you']}") == 204

    first.kill()
    second.terminate()
    assert second.wait(20) == 0  # Well short of the 30 s that it would wait for an open stream.
    site.podium("backup", tmp_path / "site.zip")
    with Site(tmp_path / "restored") as restored:
        restored.podium("restore", tmp_path / "site.zip")
        restored.serve("--no-worker")
        for player in players:
            player.http.base_url = restored.url
        firsts = [player.watch(room)["ours"]["first"] for player in players]
        assert firsts == ["Land t1", "Land t2", "Land t3", None, None, None]
        for player in players[3:]:
            player.move("answer", guess="")
        assert host.sees(stage="final")["suggestions"][0]["guess"] == "Sverige"
        assert "Traceback" not in site.log.read_text() + restored.log.read_text()


def test_a_secret_room_streams_its_questions_only_to_those_seated(tmp_path):
    with Site(tmp_path / "site") as site:
        site.serve(competition(tmp_path / "files"), "--no-worker")
        organiser, seated, outsider = (Player(site.url) for _ in range(3))
        organiser.sign_in(*site.organiser())
        room = organiser.open_room([], phase=FINAL, words_a_minute=600)
        for each in (organiser, seated, outsider):
            each.watch(room)
        seated.move("join", team="Owls")
        organiser.move("next")
        eventually(lambda: len(seated.sees(stage="reading")["tokens"]) > 3)
        organiser.move("next")
        assert seated.sees(stage="review")["answer"] == organiser.sees(stage="review")["answer"]
        outsider.sees(stage="review")
        keys = {key for event in outsider.events for key in event}
        assert keys == {"step", "stage", "paused", "door", "you", "sides"}
        assert [(side["name"], side["points"]) for side in outsider.view["sides"]] == [("Owls", "")]

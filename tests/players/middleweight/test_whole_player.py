"""One real build, with SigLIP and the OCR models, on a handful of questions and things."""

import base64
import json
import logging
import shutil
import threading
import zipfile
from io import BytesIO

import httpx
import numpy as np
import pytest
from PIL import Image

from podium import arena, quizbowl
from podium.players.lightweight.server import PlayerServer
from podium.players.lightweight.store import WeightsError, read_card, write_card
from tests.players.builders import ROWS, write_rows
from tests.players.drawings import FLAGS, framed, japanese_flag, saved, sign, tricolour
from tests.release.test_players import BUILT

pytest.importorskip("onnxruntime")
pytest.importorskip("lightgbm")

LABELS = '''
[[group]]
kind = "country"
pointers = ["capital"]
captions = ["flag of {0}"]
things = """
Tokyo: Japan
Rome: Italy
Ottawa: Canada
"""
'''
KINDS = [
    {"question": f"{clue}, in this {kind}.", "answer": answer}
    for kind, answers in {
        "country": {"Japan": "Sumo began", "Italy": "Pasta began", "Canada": "Hockey began"},
        "capital": {"Tokyo": "Shibuya lies", "Rome": "Trastevere lies", "Ottawa": "Rideau lies"},
    }.items()
    for answer, clue in answers.items()
    for _ in range(8)
]
NEW = {"question": "Rufus Firefly leads this country against Sylvania.", "answer": "Freedonia"}
AUTHOR = {"question": "This author dreamt up Freedonia.", "answer": "Groucho"}
WHICH = "Which country flies this flag?"


@pytest.fixture(scope="module")
def built(train, tmp_path_factory):
    from podium.players.building import build, labels

    folder = tmp_path_factory.mktemp("middleweight")
    train([write_rows(folder / "base.jsonl", [*ROWS, *KINDS])], folder / "index")
    for name in FLAGS:
        saved(tricolour(name), folder / "gallery" / f"{name}.png")
    (folder / "labels.toml").write_text(LABELS)
    data = write_rows(folder / "new.jsonl", [NEW, AUTHOR])
    sources = {"data": [data], "gallery": [folder / "gallery"]}

    def rebuild(out, **changes):
        build(out, index=folder / "index", **sources | changes)
        return out

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PODIUM_CACHE", str(folder / "cache"))
        patch.setattr(labels, "LIST", folder / "labels.toml")
        yield rebuild(folder / "built"), rebuild


@pytest.fixture(scope="module")
def player(built):
    from podium.players.middleweight import Player

    return Player(built[0])


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flags")
    drawn = {"Japan": japanese_flag(), **{name: tricolour(name, 330) for name in FLAGS}}
    return {
        name: saved(framed(flag), folder / f"{at}.jpg")
        for at, (name, flag) in enumerate(drawn.items())
    }


def test_a_flag_that_no_gallery_has_is_known_by_its_name(player, flags):
    reply = player.bonus("", WHICH, [flags["Japan"]])
    assert reply["answer"] == "Japan"
    assert reply["explanation"].startswith("The picture suggests Japan.")
    assert player.bonus("", WHICH)["confidence"] < reply["confidence"]


@pytest.mark.parametrize("name", FLAGS)
def test_a_gallery_picture_is_known_at_another_size_and_in_a_margin(player, flags, name):
    assert player.bonus("", WHICH, [flags[name]])["answer"] == name


@pytest.mark.parametrize(("country", "capital"), [("Japan", "Tokyo"), ("Italy", "Rome")])
def test_the_question_decides_between_a_thing_and_what_it_points_to(
    player, flags, country, capital
):
    asked = "Name the capital of the country with this flag."
    assert player.bonus("", asked, [flags[country]])["answer"] == capital


def test_the_example_in_a_lead_in_is_not_the_answer(player, flags):
    leadin = "For example, for this flag you'd say Japan."
    assert player.bonus(leadin, WHICH, [flags["Japan"], flags["Ireland"]])["answer"] == "Ireland"


def test_a_lead_ins_picture_does_not_overturn_a_part_that_is_all_words(player, flags):
    leadin = "Answer these questions about travel, for 10 points each."
    part = "Machu Picchu and the old Inca capital of Cuzco lie in this Andean country."
    assert player.bonus(leadin, part, [flags["Japan"]])["answer"] == "Peru"


def test_a_picture_makes_it_commit_sooner(player, flags):
    text = "Few people know much about this country, whose flag is shown here. <img:1> <delay>"
    assert player.tossup(text)["commit"] == "do_not_commit"
    reply = player.tossup(text, [flags["Italy"]])
    assert (reply["answer"], reply["commit"]) == ("Italy", "commit")
    assert player.consider(text, [flags["Italy"]]).commit is True


def test_an_irrelevant_picture_does_not_overturn_a_clear_text(player, flags):
    text = "This planet has the volcano Olympus Mons <img:1> and the moons Phobos and Deimos."
    assert player.tossup(text, [flags["Italy"]])["answer"] == "Mars"


@pytest.mark.parametrize("kind", ["blank", "noise", "blurred noise"])
def test_a_picture_that_it_does_not_recognise_adds_nothing(player, flags, tmp_path, kind):
    side = {"blank": 1, "noise": 300, "blurred noise": 20}[kind]
    noise = np.random.default_rng(0).integers(256, size=(side, side, 3), dtype=np.uint8)
    picture = Image.fromarray(noise).resize((300, 300))
    unknown = saved(picture, tmp_path / "unknown.png")
    for text in ("Name this country, shown here.", "Pasta began in this country <img:1>"):
        assert player.consider(text, [unknown]) == player.consider(text)
        assert player.bonus("", text, [unknown]) == player.bonus("", text)
        known = [flags["Japan"]]
        beside = player.consider(text, [*known, unknown])
        assert beside.guesses == player.consider(text, known).guesses


def test_a_player_that_the_release_built_still_sees(built, flags, tmp_path):
    from podium.players.middleweight import Player

    with zipfile.ZipFile(BUILT) as archive:
        archive.extractall(tmp_path)
    # The models are too large to keep, and are made as the release made them.
    shutil.copy(built[0] / "models.npz", tmp_path)
    card = read_card(tmp_path, "middleweight.json", 1)
    write_card(tmp_path / "middleweight.json", card, card["checksums"])
    player = Player(tmp_path)
    for name in ("Japan", "Freedonia"):
        assert player.bonus("", WHICH, [flags[name]])["answer"] == name


def test_a_picture_that_the_words_do_not_point_at_is_not_enough_to_commit(player, flags):
    assert player.tossup("This country <img:1>", [flags["Italy"]])["commit"] == "do_not_commit"


def test_a_tossup_of_several_pictures_waits_for_its_last(player, flags):
    text, shown = (
        "<img:1> <img:2> For 10 points, name this thing.",
        [flags["Italy"], flags["Japan"]],
    )
    assert player.tossup(text, shown)["commit"] == "do_not_commit"
    assert player.tossup(f"{text} <img:3>", [*shown, flags["Ireland"]])["commit"] == "commit"


def test_words_in_a_picture_are_a_clue(player, tmp_path):
    board = saved(sign("Captain Ahab and the", "Pequod white whale"), tmp_path / "sign.png")
    assert player.bonus("", "Name this author.", [board])["answer"] == "Melville"


def test_an_answer_reached_through_a_mention_is_plain_json(player, tmp_path):
    board = saved(sign("Freedonia"), tmp_path / "sign.png")
    opinion = player.consider("Name this author.", [board])
    assert "Groucho" in dict(opinion.guesses)
    assert {type(each.confidence) for each in opinion.guesses} == {float}
    assert type(opinion.commit) is bool


def test_questions_add_to_what_the_index_knew(player):
    assert player.tossup("Firefly went to war with Sylvania")["answer"] == "Freedonia"
    assert player.tossup("Phobos and Deimos")["answer"] == "Mars"


def test_a_tossup_or_a_repeat_between_parts_changes_no_part(player):
    leadin = "Answer these questions about a journey."
    parts = ["Pasta began in this country.", "Name its capital.", "Name this other place."]
    replies = [player.bonus(leadin, part) for part in parts]
    for at in (0, 2, 1, 1, 2):
        assert player.bonus(leadin, parts[at]) == replies[at]
    for part, reply in zip(parts, replies, strict=True):
        player.tossup("Phobos and Deimos")
        assert player.bonus(leadin, part) == reply


def as_stored(form):
    flag, data = tricolour("Ireland"), BytesIO()
    if form == "rotated":
        (exif := Image.Exif())[0x0112] = 3
        flag.rotate(180).save(data, "JPEG", exif=exif)
    elif form == "transparent":
        (layer := flag.convert("RGBA")).paste((0, 0, 0, 0), (80, 0, 160, 160))
        layer.save(data, "PNG")
    elif form == "cmyk":
        flag.convert("CMYK").save(data, "JPEG")
    elif form == "huge":
        tricolour("Ireland", 6_000).save(data, "JPEG")
    else:
        flag.save(data, form)
    return data.getvalue()


@pytest.mark.parametrize("form", ["rotated", "transparent", "cmyk", "huge", "WEBP", "GIF"])
def test_pictures_as_people_have_them(player, form):
    assert player.bonus("", WHICH, [as_stored(form)])["answer"] == "Ireland"


def test_a_broken_picture_is_skipped_with_one_warning(player, tmp_path, caplog):
    (cut := tmp_path / "cut.jpg").write_bytes(as_stored("cmyk")[:900])
    broken = [cut, tmp_path / "gone.png", tmp_path, "data:image/png;base64,A", 7]
    with caplog.at_level(logging.WARNING, "podium.players"):
        for _ in range(2):
            assert player.tossup("Phobos and Deimos", broken)["answer"] == "Mars"
    assert len(caplog.messages) == 4
    assert "cut.jpg' is a damaged picture" in caplog.messages[0]


def test_a_picture_is_embedded_once(player, tmp_path, monkeypatch):
    from podium.players.middleweight.embeddings import ImageEncoder

    embedded = []
    monkeypatch.setattr(
        ImageEncoder, "embed", lambda _, picture: embedded.append(picture) or np.zeros(768)
    )
    picture = saved(Image.new("RGB", (40, 40), "teal"), tmp_path / "teal.png")
    for text in ("This planet <img:1>", "This planet <img:1> has moons."):
        player.tossup(text, [picture])
    assert len(embedded) == 1


def test_the_server_takes_data_uris_and_opens_no_path(player, flags):
    uri = "data:image/jpeg;base64," + base64.b64encode(flags["Freedonia"].read_bytes()).decode()
    parts = [{"question": WHICH, "images": [each]} for each in (uri, str(flags["Freedonia"]))]
    with PlayerServer(player, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_address[1]}/predict/bonus"
        reply = httpx.post(url, json={"parts": parts}, timeout=60, trust_env=False).json()
        server.shutdown()
    seen = ["picture suggests" in each["explanation"] for each in reply["part_outputs"]]
    assert seen == [True, False]


def test_a_second_build_does_no_work_and_gives_the_same_bytes(built, tmp_path):
    steps = []
    again = built[1](tmp_path / "again", progress=lambda step, *_: steps.append(step))
    assert steps == []
    assert all(file.read_bytes() == (again / file.name).read_bytes() for file in built[0].iterdir())


def test_a_damaged_folder_is_refused(built, tmp_path):
    from podium.players.middleweight import Player

    shutil.copyfile(built[0] / "middleweight.json", card := tmp_path / "middleweight.json")
    with pytest.raises(WeightsError, match=r"mentions\.npz: is missing or damaged"):
        Player(tmp_path)
    card.write_text(json.dumps({"format": 2, "checksums": {}}))
    with pytest.raises(WeightsError, match="has format 2"):
        Player(tmp_path)


def test_the_packed_entry_sees_and_reads_in_the_sandbox(built, flags, podium, program, tmp_path):
    program("bwrap")
    board = saved(sign("Phobos and Deimos"), tmp_path / "sign.png")
    asked = [(WHICH, "Japan", flags["Japan"]), ("Name this planet.", "Mars", board)]
    bonus = {
        "qid": "b",
        "leadin": "For 10 points each:",
        "parts": [
            {"question": q, "answer": a, "image_idx": at} for at, (q, a, _) in enumerate(asked)
        ],
        "part_images": [shutil.copy(file, tmp_path / f"p{file.name}").name for *_, file in asked],
    }
    questions = quizbowl.read_questions(write_rows(tmp_path / "bonus.jsonl", [bonus]))
    packed = podium("quizbowl", "pack", "--system", built[0], "--out", tmp_path / "entry")
    artifact = arena.inspect_artifact(tmp_path / "entry")
    assert f"{artifact.size_bytes:,} bytes" in packed.out
    with arena.open_system(artifact) as system:
        assert not arena.play(system, questions, tmp_path / "run").failures
    outputs = json.loads((tmp_path / "run" / "bonus.jsonl").read_text())["part_outputs"]
    assert [each["guess"] for each in outputs] == ["Japan", "Mars"]

import json
import re
import shutil

import pytest
import soundfile

from podium import InputError, samples
from podium.server.accounts.models import Enrolment
from podium.server.audio.clips import fault_of
from podium.server.competitions.models import Phase
from podium.server.competitions.presets import preset
from podium.server.organiser.loading import load
from podium.server.quizbowl.kind import KIND
from tests.server.conftest import IN_FINALS, path, phase_row
from tests.server.entries import AUDIO, QUIZ, answers, edit
from tests.server.quizbowl.rooms.live import FORM

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"


@pytest.mark.parametrize(
    ("competition", "old", "new", "cause"),
    [
        (
            QUIZ,
            "opens = 2026-01-29T00:00:00Z",
            "opens = 2026-01-28T23:59:59Z",
            "practice and final overlap",
        ),
        (QUIZ, "closes = 2026-01-28", "closes = 2025-01-28", "closes before it opens"),
        (QUIZ, "closes = 2026-02-04", "closes = 9999-12-31", "a year from 2000 to 2999"),
        (QUIZ, "T00:00:00Z", "T00:00:00", "needs a time and its zone"),
        (QUIZ, '["packet"]', '["packet/tossup.json"]', "has 6 tossups and 0 bonuses"),
        (QUIZ, '["final.jsonl"]', '["packet"]', "would give away questions"),
        (QUIZ, '["final.jsonl"]', '["absent.jsonl"]', "absent.jsonl: cannot be read"),
        (QUIZ, "per_day", "perday", "`phases[0].perday` is not a known setting"),
        (QUIZ, '"quizbowl"', '"chess"', "should be audio or quizbowl"),
        (QUIZ, "[[tracks]]", '[runtimes]\nx = "absent"\n[[tracks]]', "is not a folder"),
        (QUIZ, "[[tracks]]", "[scoring]\nmiddleweight_cap = 9\n[[tracks]]", "from small to large"),
        (AUDIO, "items = 12", "items = 1000", "`items` is 1,000, but there are 12"),
        (AUDIO, "items = 8", "items = 13", "`items` is 13, but the benchmark has 12"),
        (AUDIO, "subset_seed = 2026", 'ids = ["nothing"]', "has no item 'nothing'"),
        (AUDIO, '"single-model"', '"agent"', "two tracks are called agent"),
    ],
)
def test_a_faulty_competition_is_refused_and_changes_nothing(files, competition, old, new, cause):
    before = list(Phase.objects.values())
    with pytest.raises(InputError, match=re.escape(cause)):
        load(edit(files[competition], old, new))
    assert list(Phase.objects.values()) == before


def test_a_fault_in_the_settings_names_the_file_once(files):
    faults = "[scoring]\nmiddleweight_cap = 9\n[limits.tiny]\ncpus = 1\n[[tracks]]"
    with pytest.raises(InputError, match="limits for `tiny`") as caught:
        load(edit(files[QUIZ], "[[tracks]]", faults))
    assert [problem.file for problem in caught.value.problems] == [files[QUIZ]] * 2


def test_a_file_that_two_phases_miss_is_named_once(files):
    files[AUDIO].with_name("benchmark.jsonl").unlink()
    with pytest.raises(InputError) as caught:
        load(files[AUDIO])
    assert len(caught.value.problems) == 1


def test_loading_again_changes_only_what_changed(files):
    assert load(edit(files[QUIZ], "total = 3", "total = 4")) == [
        f"{QUIZ}/practice: unchanged",
        f"{QUIZ}/final: updated",
    ]


@pytest.mark.parametrize("old", ["How does the ambulance", "It stays parked"])
def test_a_phase_with_submissions_keeps_its_questions_and_tracks(files, team, clock, old):
    clock.set(IN_FINALS)
    team().entered(AUDIO, answers())
    edit(files[AUDIO].with_name("benchmark.jsonl"), old, "Other words")
    with pytest.raises(InputError) as caught:
        load(edit(files[AUDIO], '"agent"', '"tools"'))
    assert "the track agent has submissions" in str(caught.value)
    assert "no question added or changed" in str(caught.value)
    assert phase_row(f"{AUDIO}/final").scores.count() == 1


def test_no_load_can_expose_a_secret_phase_that_is_still_to_close(files, organiser, clock):
    clock.set(IN_FINALS)
    organiser.act(f"{AUDIO}/final", "close")
    organiser.act(f"{AUDIO}/preliminary", "release")
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(files[AUDIO], "closes = 2026-02-01", "closes = 2026-02-09"))
    edit(files[QUIZ].with_name("final.jsonl"), "sample-final", "renamed")
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(edit(files[QUIZ], QUIZ, "another"), "total = 3", "public = true"))


def test_a_secret_question_is_known_in_a_public_phase_that_lacks_its_picture(files):
    packet, copy = (files[QUIZ].with_name(name) for name in ("packet", "copy"))
    copy.mkdir()
    for name in ("tossup.json", "bonus.json"):
        (copy / name).write_text(json.dumps(json.loads((packet / name).read_text())[:1]))
    with pytest.raises(InputError, match="would give away questions"):
        load(edit(files[QUIZ], '["final.jsonl"]', '["copy"]'))


def test_loading_warns_of_blank_answers_and_missing_pictures(files):
    (files[QUIZ].parent / "packet/images/1.png").unlink()
    edit(files[QUIZ].with_name("final.jsonl"), "<b><u>Mercury</u></b>", "")
    edit(files[QUIZ], "public = true", "public = true\nallow_missing_pictures = true")
    warnings = []
    load(files[QUIZ], warn=warnings.extend)
    assert [text.split(": ")[1] for text in warnings] == [
        "the text plays without the pictures that are missing",
        "a blank answer can be won only by adjudication",
    ]


def test_a_missing_picture_is_refused_and_can_be_put_back(files):
    picture = files[QUIZ].parent / "packet/images/1.png"
    picture.rename(kept := picture.with_name("kept"))
    with pytest.raises(
        InputError, match=r"practice: pictures are missing.*1\.png.*allow_missing_p"
    ):
        load(files[QUIZ])
    for damaged in (b"", POINTER, kept.read_bytes()[:-200]):
        picture.write_bytes(damaged)
        with pytest.raises(InputError, match=r"pictures are damaged.*1\.png.*allow_missing_p"):
            load(files[QUIZ])
    kept.replace(picture)
    assert load(files[QUIZ])[0].endswith("unchanged")


def test_missing_clips_are_refused_unless_the_site_already_has_the_phase_so(files, podium):
    edit(files[AUDIO], "allow_missing_clips = true\n", "")
    warnings = []
    assert load(files[AUDIO], warn=warnings.extend)[1].endswith("unchanged")
    assert "12 clips are not beside the benchmark" in warnings[1]
    assert podium("competition", "check", files[AUDIO]).status == 2
    with pytest.raises(InputError, match="allow_missing_clips"):
        load(edit(files[AUDIO], AUDIO, "another"))
    for row in map(json.loads, samples.BENCHMARK.read_text().splitlines()):
        (clip := files[AUDIO].parent / row["audio_path"]).parent.mkdir(exist_ok=True)
        soundfile.write(clip, [0.0] * 1_000, 8_000, format="WAV")
    whole = clip.read_bytes()
    for damaged, fault in {b"": "empty", POINTER: "not audio", whole[:999]: "cut off"}.items():
        clip.write_bytes(damaged)
        with pytest.raises(InputError, match=f"{clip.name} is {fault}.*allow_missing_clips"):
            load(files[AUDIO])
    clip.write_bytes(whole)
    assert load(files[AUDIO])[1] == "another/final: created"


@pytest.mark.parametrize("format", ["WAV", "W64", "RF64", "AIFF", "CAF", "FLAC", "OGG", "MP3"])
def test_a_whole_clip_in_any_usual_format_is_no_fault(tmp_path, format):
    soundfile.write(clip := tmp_path / "clip.wav", [0.0] * 1_000, 8_000, format=format)
    assert fault_of(clip) is None


@pytest.mark.parametrize(
    ("route", "form", "cause"),
    [
        ("{}play/", FORM | {"systems": []}, "rooms"),
        ("/organise{}", {"action": "hide"}, "a hidden or frozen board"),
    ],
    ids=["rooms", "hidden"],
)
def test_a_load_never_deletes_what_is_recorded(files, organiser, route, form, cause):
    assert organiser.post(route.format(path(f"{QUIZ}/practice")), form).status_code == 302
    with pytest.raises(InputError, match=f"the phase practice has {cause}, so it must stay"):
        load(edit(files[QUIZ], '"practice"', '"warm-up"'))
    assert phase_row(f"{QUIZ}/practice").rooms.count() == (cause == "rooms")


def test_an_unused_phase_or_track_can_go_and_teams_keep_their_choice(files, team, organiser):
    team()
    KIND.tend_cases(phase_row(f"{QUIZ}/final"))
    for tab in ("", "desk/", "finalise/"):
        assert organiser.get(f"/organise{path(f'{QUIZ}/final')}{tab}").status_code == 200
    warnings = []
    load(edit(edit(files[QUIZ], '"final"', '"last"'), '"systems"', '"open"'), warn=warnings.extend)
    assert [each.slug for each in Phase.objects.filter(competition__slug=QUIZ)] == [
        "practice",
        "last",
    ]
    assert warnings == [
        "teams whose tracks are all gone, and who must join another on their page: 1"
    ]
    assert Enrolment.objects.get(competition__slug=QUIZ).tracks == ["systems"]


def test_the_audio_presets_final_has_an_endpoint_judge_and_its_first_phase_needs_no_key(
    db, anyone, tmp_path, monkeypatch
):
    monkeypatch.delenv("PODIUM_JUDGE_KEY", raising=False)
    shutil.copy(samples.BENCHMARK, tmp_path / "MMAR-meta.jsonl")
    (file := tmp_path / "preset.toml").write_text(preset("audio-reasoning-2026"))
    edit(edit(edit(file, "items = 500", "items = 6"), "items = 1000", ""), "# allow_", "allow_")
    warnings = []
    load(file, warn=warnings.extend)
    assert [text.split(":")[0] for text in warnings if "PODIUM_JUDGE_KEY" in text] == [
        "phase final"
    ]
    first, final = (f"audio-reasoning-2026/{slug}" for slug in ("preliminary", "final"))
    judges = [phase_row(each).edition.settings["judge"] for each in (first, final)]
    assert [(each["kind"], each["model"]) for each in judges] == [
        ("local", None),
        ("endpoint", "gpt-4o-2024-11-20"),
    ]
    assert [anyone.board(each)["estimate"] for each in (first, final)] == [True, False]

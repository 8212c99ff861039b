import json
from collections import Counter

from podium import audio
from podium.server.audio.key import read_key, stratified
from podium.server.organiser.loading import load
from tests.server.conftest import phase_row
from tests.server.entries import AUDIO, answers, edit


def test_an_item_is_dropped_without_redrawing_the_subset(files, team):
    team().entered(AUDIO, answers())
    first, *rest = read_key(phase_row(f"{AUDIO}/preliminary").edition.key).ids
    load(edit(files[AUDIO], "per_day", f'exclude = ["{first}"]\nper_day'))
    assert list(read_key(phase_row(f"{AUDIO}/preliminary").edition.key).ids) == rest


def test_the_preliminary_subset_is_seeded_and_keeps_every_share(data):
    benchmark = audio.read_benchmark(data / "mmar" / "MMAR-meta.jsonl")
    subset = stratified(benchmark, 500, 1)
    assert len(subset.items) == 500
    assert stratified(benchmark, 500, 1).ids == subset.ids != stratified(benchmark, 500, 2).ids
    whole, half = (
        Counter((i.modality, i.sub_category) for i in b.items) for b in (benchmark, subset)
    )
    assert all(abs(half[kind] - count / 2) <= 1 for kind, count in whole.items())


def test_audio_clips_are_handed_out_beside_the_questions(files):
    first = json.loads(files[AUDIO].with_name("benchmark.jsonl").read_text().splitlines()[0])
    clip = files[AUDIO].parent / first["audio_path"]
    clip.parent.mkdir(exist_ok=True)
    clip.write_bytes(b"RIFF")
    load(files[AUDIO])
    assert set(phase_row(f"{AUDIO}/final").edition.handouts) == {"questions.jsonl", "audio.zip"}
    assert load(files[AUDIO])[1].endswith("unchanged")

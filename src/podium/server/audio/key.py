"""An audio phase's items: which they are, the key, and what teams may download."""

import hashlib
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from podium import audio
from podium.files import InputError, Problems, read_records
from podium.server.audio.clips import fault_of
from podium.server.services import storage

BENCHMARK = "benchmark.jsonl"


def stratified(benchmark: audio.Benchmark, count: int, seed: int) -> audio.Benchmark:
    """A seeded draw in which every kind of item keeps its share, to within one item."""
    if count > len(benchmark.items):
        raise InputError(f"`items` is {count:,}, but the benchmark has {len(benchmark.items):,}")

    def place(item: audio.Item) -> tuple[str, str, str, bytes]:
        lot = hashlib.sha256(f"{seed} {item.id}".encode()).digest()
        return item.modality, item.category, item.sub_category, lot

    ordered = sorted(benchmark.items, key=place)
    evenly = ((2 * step + 1) * len(ordered) // (2 * count) for step in range(count))
    return benchmark.subset(ordered[index].id for index in evenly)


def write_key(source: Path, phase: audio.Benchmark, key: Path) -> None:
    """The phase's rows as the organiser wrote them."""
    wanted = set(phase.ids)
    rows = (record.fields for record in read_records(source, Problems()))
    _write_rows(key / BENCHMARK, (row for row in rows if str(row["id"]).strip() in wanted))


def write_handouts(items: Sequence[audio.Item], clips: Path, handouts: Path) -> None:
    """Only what a system may use, field by field, so that no new field can slip out."""
    rows = (
        {"id": i.id, "audio_path": i.audio_path, "question": i.question, "choices": i.choices}
        for i in items
    )
    _write_rows(handouts / "questions.jsonl", rows)
    if found := sorted(set(_clips(items, clips))):
        with zipfile.ZipFile(handouts / "audio.zip", "w") as archive:
            for path in found:
                # A fixed date, so that loading the same clips again is seen to change nothing.
                archive.writestr(zipfile.ZipInfo(path.as_posix()), (clips / path).read_bytes())


def missing_clips(items: Sequence[audio.Item], clips: Path) -> list[str]:
    found = set(_clips(items, clips))
    return [i.audio_path for i in items if i.audio_path and Path(i.audio_path) not in found]


def damaged_clips(items: Sequence[audio.Item], clips: Path) -> list[str]:
    """Each one's path, and what is wrong with it."""
    found = sorted(set(_clips(items, clips)))
    return [f"{path} {fault}" for path in found if (fault := fault_of(clips / path))]


@lru_cache(maxsize=8)
def read_key(key: str) -> audio.Benchmark:
    return audio.read_benchmark(storage.unpacked(key) / BENCHMARK)


def _clips(items: Sequence[audio.Item], folder: Path) -> Iterator[Path]:
    for path in (Path(item.audio_path) for item in items):
        if not path.is_absolute() and ".." not in path.parts and (folder / path).is_file():
            yield path


def _write_rows(path: Path, rows: Iterable[object]) -> None:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")

"""The whole of a build, stage by stage. A stage is kept for as long as its inputs stand."""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import numpy as np

from podium.files import InputError, Problem
from podium.players.building import print_models, things, towers
from podium.players.building.cache import digest, remembered, stage
from podium.players.building.captions import CaptionEncoder
from podium.players.building.extending import extend
from podium.players.building.galleries import Exhibit, gallery_tables, read_galleries
from podium.players.building.mentioning import mention_tables
from podium.players.building.names import find_names
from podium.players.building.subjects import Subjects
from podium.players.lightweight import store as index_store
from podium.players.lightweight.index import Index
from podium.players.lightweight.player import SHIPPED
from podium.players.middleweight import store
from podium.players.middleweight.knowledge import Knowledge
from podium.players.middleweight.lists import Array
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.sight import Eye
from podium.players.progress import Progress, with_progress
from podium.players.training.corpus import read_items, training_files
from podium.players.training.recipe import without_cycle_collection

SIGLIP = "google/siglip-base-patch16-224"

_VERSIONS = {"models": "2", "captions": "1", "pictures": "1", "text": "1", "things": "1"}
"""Raise a stage's version with any change to what it makes, or caches will keep the old."""
_STEP = 0.35
"""Of a standard deviation. A name's vector is stored in whole steps, about 3.6 bits each."""


def build(
    out: str | Path,
    *,
    data: Iterable[str | Path] = (),
    gallery: Iterable[str | Path] = (),
    index: str | Path = SHIPPED,
    progress: Progress = lambda step, done, total: None,
) -> None:
    """Build a Middleweight player in the folder `out`.

    It starts from the Lightweight player in the folder `index`, and adds the questions of `data`
    and the named pictures of `gallery`. Raises InputError for faults in those. A broken picture is
    skipped, with a warning to the logger `podium.players`.
    """
    out = Path(out)
    if out.is_dir() and any(out.iterdir()) and not (out / store.CARD).is_file():
        raise InputError(Problem("holds other files; give a new or empty folder", out))
    out.mkdir(parents=True, exist_ok=True)
    exhibits = read_galleries([Path(path) for path in gallery])
    with without_cycle_collection():
        text = _text(Path(index), [Path(path) for path in data], progress)
        models = stage("models", [_VERSIONS["models"]], lambda folder: _models(folder, progress))
        inputs: list[Path | str] = [
            _VERSIONS["things"],
            _VERSIONS["captions"],
            text.name,
            things.LIST,
        ]
        named = stage("things", inputs, lambda folder: _things(folder, text, progress))
        shown = _gallery(exhibits, text, models, progress)
    for file in (file for folder in (text, models, named) for file in folder.iterdir()):
        # A running player has the old postings mapped.
        (out / file.name).unlink(missing_ok=True)
        shutil.copyfile(file, out / file.name)
    _save(out / store.GALLERY, shown)
    checksums = {name: index_store.checksum(out / name) for name in store.FILES}
    card = {"format": store.FORMAT, "player": "middleweight", "checksums": checksums}
    card["base_models"] = [SIGLIP, f"PP-OCRv6 small, from RapidOCR {version('rapidocr')}"]
    (out / store.CARD).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")


@cache
def checkpoint() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        names = "config.json", "spiece.model", "model.safetensors"
        return Path([hf_hub_download(SIGLIP, name) for name in names][-1]).parent
    except Exception as error:  # The hub's client has many, with no one base class.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"the model {SIGLIP} could not be downloaded: {cause}") from error


def _text(index: Path, data: Sequence[Path], progress: Progress) -> Path:
    try:
        base = index_store.Store(index)
    except index_store.WeightsError as error:
        raise InputError(str(error)) from None

    def write(folder: Path) -> None:
        progress("Reading", 0, 1)
        items = read_items(data) if data else []
        extend(base, items, folder, progress)
        found = find_names(
            text
            for item in with_progress("Finding names", items, progress)
            for text in (item.leadin or "", *item.texts)
        )
        progress("Finding where each name is mentioned", 0, 1)
        _save(folder / store.MENTIONS, mention_tables(Knowledge(index_store.Store(folder)), found))

    files = [file for path in data for file in training_files(path)]
    if not all(file.is_file() for file in files):
        read_items(data)  # It words the fault.
    return stage("text", [_VERSIONS["text"], index / index_store.CARD, *files], write)


def _models(folder: Path, progress: Progress) -> None:
    progress(f"Fetching and shrinking {SIGLIP}", 0, 1)
    models = {
        store.VISION: towers.vision_tower(checkpoint()),
        store.DETECTOR: print_models.detector(),
        store.RECOGNISER: print_models.recogniser(),
    }
    _save(folder / store.MODELS, {name: _squeezed(model) for name, model in models.items()})


def _squeezed(weights: bytes) -> Array:
    """Repeats among weights are chance, and looking for them makes the result larger."""
    stream = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return np.frombuffer(stream.compress(weights) + stream.flush(), np.uint8)


def _things(folder: Path, text: Path, progress: Progress) -> None:
    knowledge = Knowledge(index_store.Store(text))
    mentions = Mentions(knowledge, store.read_arrays(text / store.MENTIONS))
    chosen = [*things.listed_things(), *things.pictured_answers(knowledge)]
    titles = {thing.name.casefold() for thing in chosen}
    chosen += [
        each for each in things.mentioned_works(mentions) if each.name.casefold() not in titles
    ]

    def embed(captions: list[str]) -> Iterator[tuple[str, Array]]:
        for done, pair in enumerate(CaptionEncoder(checkpoint()).encode(captions), 1):
            progress("Embedding names", done, len(captions))
            yield pair

    known = remembered(f"captions-{_VERSIONS['captions']}", [t.caption for t in chosen], embed)
    vectors = np.array([known[thing.caption] for thing in chosen], np.float32)
    mean = vectors.mean(axis=0)
    step = _STEP * (vectors - mean).std(axis=0) + 1e-6
    subjects = Subjects(knowledge)
    tables = {
        "things": store.to_array([subjects.of_thing(thing) for thing in chosen]),
        "fame": np.array([thing.fame for thing in chosen], np.float32),
        "steps": np.clip(np.round((vectors - mean) / step), -127, 127).astype(np.int8),
    }
    _save(folder / store.THINGS, {**tables, "mean": mean, "step": step})


def _gallery(
    exhibits: Sequence[Exhibit], text: Path, models: Path, progress: Progress
) -> dict[str, Array]:
    def open_eye() -> Eye:
        return Eye(store.read_model(models, store.VISION))

    made_by = digest([_VERSIONS["models"], _VERSIONS["pictures"]])
    exhibits, tables = gallery_tables(exhibits, made_by, open_eye, progress)
    described = []
    if exhibits:
        subjects = Subjects(Index(index_store.Store(text)))
        described = [subjects.of_exhibit(title, kind) for title, kind, _ in exhibits]
    return {**tables, "things": store.to_array(described)}


def _save(path: Path, arrays: Mapping[str, Array]) -> None:
    """As `numpy.savez_compressed`, with no dates, so that a build repeats itself byte for byte."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            np.save(data := BytesIO(), array)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), data.getvalue(), zipfile.ZIP_DEFLATED)

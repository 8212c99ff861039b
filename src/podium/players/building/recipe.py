"""The whole of a build, stage by stage. A stage is kept for as long as its inputs stand."""

import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import numpy as np

from podium.files import InputError
from podium.files.atomic import updating_folder
from podium.files.folders import check_output_folder
from podium.models import hub
from podium.players.building import labels, ocr_models, siglip
from podium.players.building.cache import cached_stage, cached_vectors, digest
from podium.players.building.captions import embed_captions
from podium.players.building.entity_linking import EntityLinker
from podium.players.building.galleries import GalleryItem, gallery_tables, read_galleries
from podium.players.building.mentions import mention_tables
from podium.players.building.merging import extend
from podium.players.building.names import find_names
from podium.players.lightweight import store as index_store
from podium.players.lightweight.index import Index
from podium.players.lightweight.player import SHIPPED
from podium.players.middleweight import store
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.embeddings import ImageEncoder
from podium.players.middleweight.mentions import Mentions
from podium.players.middleweight.ragged import Array
from podium.players.progress import Progress, with_progress
from podium.players.training.corpus import read_items, training_files
from podium.players.training.recipe import gc_paused

SIGLIP = "google/siglip-base-patch16-224"

_VERSIONS = {"models": "2", "captions": "2", "pictures": "1", "text": "2", "things": "2"}
"""Raise a stage's version with any change to what it makes, or caches will keep the old."""
_STEP = 0.35
"""Of a standard deviation. A name's vector is stored in whole steps, about 3.6 bits each."""


@gc_paused()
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
    check_output_folder(out := Path(out), store.CARD)
    items = read_galleries([Path(path) for path in gallery])
    text = _text(Path(index), [Path(path) for path in data], progress)
    models = cached_stage("models", [_VERSIONS["models"]], lambda to: _models(to, progress))
    inputs = (_VERSIONS["things"], _VERSIONS["captions"], text.name, labels.LIST)
    named = cached_stage("things", inputs, lambda to: _labels(to, text, progress))
    shown = _gallery(items, text, models, progress)
    base_models = [SIGLIP, f"PP-OCRv6 small, from RapidOCR {version('rapidocr')}"]
    card = {"format": store.FORMAT, "player": "middleweight", "base_models": base_models}
    with updating_folder(out) as draft:
        for stage in (text, models, named):
            shutil.copytree(stage, draft, copy_function=shutil.copyfile, dirs_exist_ok=True)
        _save(draft / store.GALLERY, shown)
        index_store.write_card(draft / store.CARD, card, store.FILES)


@cache
def checkpoint() -> Path:
    return hub.download(SIGLIP, ["config.json", "spiece.model", "model.safetensors"])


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
        _save(folder / store.MENTIONS, mention_tables(ArrayIndex(index_store.Store(folder)), found))

    files = [file for path in data for file in training_files(path)]
    if not all(file.is_file() for file in files):
        read_items(data)  # It words the fault.
    return cached_stage("text", [_VERSIONS["text"], index / index_store.CARD, *files], write)


def _models(folder: Path, progress: Progress) -> None:
    progress(f"Fetching and shrinking {SIGLIP}", 0, 1)
    models = {
        store.VISION: siglip.vision_tower(checkpoint()),
        store.DETECTOR: ocr_models.detector(),
        store.RECOGNISER: ocr_models.recogniser(),
    }
    _save(folder / store.MODELS, {name: _compressed(model) for name, model in models.items()})


def _compressed(weights: bytes) -> Array:
    """Repeats among weights are chance, and looking for them makes the result larger."""
    stream = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return np.frombuffer(stream.compress(weights) + stream.flush(), np.uint8)


def _labels(folder: Path, text: Path, progress: Progress) -> None:
    index = ArrayIndex(index_store.Store(text))
    mentions = Mentions(index, store.read_arrays(text / store.MENTIONS))
    chosen = [*labels.listed_labels(), *labels.pictured_answers(index)]
    titles = {label.name.casefold() for label in chosen}
    chosen += [
        each for each in labels.mentioned_works(mentions) if each.name.casefold() not in titles
    ]

    def embed(captions: list[str]) -> Iterator[tuple[str, Array]]:
        for done, pair in enumerate(embed_captions(checkpoint(), captions), 1):
            progress("Embedding names", done, len(captions))
            yield pair

    known = cached_vectors(f"captions-{_VERSIONS['captions']}", [t.caption for t in chosen], embed)
    vectors = np.array([known[label.caption] for label in chosen], np.float32)
    mean = vectors.mean(axis=0)
    step = _STEP * (vectors - mean).std(axis=0) + 1e-6
    linker = EntityLinker(index)
    tables = {
        "things": store.to_array([linker.link_label(label) for label in chosen]),
        "fame": np.array([label.log_prior for label in chosen], np.float32),
        "steps": np.clip(np.round((vectors - mean) / step), -127, 127).astype(np.int8),
    }
    _save(folder / store.LABELS, {**tables, "mean": mean, "step": step})


def _gallery(
    items: Sequence[GalleryItem], text: Path, models: Path, progress: Progress
) -> dict[str, Array]:
    def open_encoder() -> ImageEncoder:
        return ImageEncoder(store.read_model(models, store.VISION))

    made_by = digest([_VERSIONS["models"], _VERSIONS["pictures"]])
    items, tables = gallery_tables(items, made_by, open_encoder, progress)
    described = []
    if items:
        linker = EntityLinker(Index(index_store.Store(text)))
        described = [linker.link_title(title, kind) for title, kind, _ in items]
    return {**tables, "things": store.to_array(described)}


def _save(path: Path, arrays: Mapping[str, Array]) -> None:
    """As `numpy.savez_compressed`, with no dates, so that a build repeats itself byte for byte."""
    buffers = {f"{name}.npy": BytesIO() for name in arrays}
    for buffer, array in zip(buffers.values(), arrays.values(), strict=True):
        np.save(buffer, array)
    index_store.write_zip(path, {name: buffer.getvalue() for name, buffer in buffers.items()})

"""Pretrained models, from the hub or a folder, and their int8 copies for CTranslate2."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from podium.caches import cache_folder
from podium.files import InputError, quote

_WEIGHTS = "model.bin"


@contextmanager
def loading(source: str) -> Iterator[Any]:
    """Yields transformers, without its bars and notes. A model that is not there is bad input."""
    import transformers
    from huggingface_hub.utils.tqdm import enable_progress_bars

    log: Any = transformers.utils.logging
    shown, verbosity = log.is_progress_bar_enabled(), log.get_verbosity()
    log.disable_progress_bar()
    log.set_verbosity_error()
    if shown:
        enable_progress_bars()  # A download can take minutes, so the hub's own bars stay.
    try:
        yield transformers
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"the model {quote(source)} cannot be loaded: {cause}") from error
    finally:
        log.set_verbosity(verbosity)
        if shown:
            log.enable_progress_bar()


def configuration(source: str, *, kind: str | None = None) -> Any:
    with loading(source) as transformers:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    if kind and config.model_type != kind:
        raise InputError(f"the model {quote(source)} is a {config.model_type}, not a {kind}")
    return config


def in_int8(source: str, *, beside: tuple[str, ...] = ()) -> str:
    """A folder with the model as CTranslate2 reads it, and the files named `beside` it.

    It is made once for each revision of the model, and kept in Podium's cache.
    """
    from ctranslate2.converters import TransformersConverter

    with loading(source) as transformers:
        origin = Path(transformers.utils.cached_file(source, "config.json")).parent
        folder = cache_folder("models") / f"{Path(source).name}-{_revision(source, origin)}"
        if not (folder / _WEIGHTS).is_file():
            folder.parent.mkdir(parents=True, exist_ok=True)
            # Built aside and moved whole, so that a kill or a second process leaves no half.
            with TemporaryDirectory(dir=folder.parent) as scratch:
                converter = TransformersConverter(source, copy_files=list(beside))
                converter.convert(f"{scratch}/model", quantization="int8")
                if not folder.exists():
                    Path(scratch, "model").rename(folder)
    return str(folder)


def _revision(source: str, origin: Path) -> str:
    if not Path(source).is_dir():
        return origin.name[:16]
    files = sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in origin.iterdir())
    return hashlib.sha256(ascii((origin.resolve(), files)).encode()).hexdigest()[:16]

"""Pretrained models, from the hub or a folder, on the best device that there is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from podium.audio import JudgeError


def load(kind: str, name: str, revision: str | None) -> tuple[Any, Any]:
    """A tokenizer, and the model as transformers' `kind` of class. No code of its own is run."""
    import torch
    import transformers

    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    # Half precision is slow on most processors, and is what lets a large model fit a GPU.
    large = kind == "AutoModelForCausalLM" and device.type != "cpu"
    source = {"revision": revision, "trust_remote_code": False}
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        model = getattr(transformers, kind).from_pretrained(
            name, dtype="auto" if large else torch.float32, **source
        )
    return tokenizer, model.to(device).eval()


def configuration(name: str, revision: str | None) -> Any:
    from transformers import AutoConfig

    with _loading(name):
        return AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    from transformers.utils import logging

    # The library's own bar would fight with Podium's for the terminal's last line.
    bars: Any = logging
    shown = bars.is_progress_bar_enabled()
    bars.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise JudgeError(f"the model {name} could not be downloaded or read: {error}") from error
    finally:
        if shown:
            bars.enable_progress_bar()

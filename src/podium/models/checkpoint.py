"""The loader of pretrained models, from the Hugging Face hub or a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from podium.files import InputError, quote, some


class ModelError(InputError):
    """A model cannot be downloaded or read, or is of the wrong kind."""


class Checkpoint:
    """A model's files, by hub name or folder. Each is downloaded when it is first needed.

    They all come from one commit, and no code that comes with them is run.
    """

    def __init__(self, name: str, revision: str | None = None) -> None:
        self.name, self._revision = name, revision
        self.is_local = Path(name).expanduser().is_dir()
        self.source = str(Path(name).expanduser()) if self.is_local else name

    @cached_property
    def folder(self) -> Path:
        """The model's own folder, or its snapshot in the hub's cache."""
        if self.is_local:
            if not Path(self.source, "config.json").is_file():
                raise self.error("its folder has no config.json")
            return Path(self.source)
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.name, "config.json", revision=self._revision)).parent
        except Exception as error:  # The hub's client has many, with no one base class.
            raise self.error(f"it is no folder, and the hub has not given it: {error}") from error

    @property
    def commit(self) -> str | None:
        return None if self.is_local else self.folder.name

    @cached_property
    def config(self) -> Any:
        return self.load("AutoConfig")

    def load(self, class_name: str, **options: object) -> Any:
        """A tokenizer, a processor or any other part, by the name of its class in transformers."""
        with self.loading() as transformers:
            return getattr(transformers, class_name).from_pretrained(
                self.source, revision=self.commit, trust_remote_code=False, **options
            )

    def load_model(
        self, class_name: str, *, device: str = "cpu", dtype: str = "float32", unused: str = ""
    ) -> Any:
        """The model, ready to run. Only weights with `unused` in their names may be missing."""
        model, report = self.load(class_name, dtype=dtype, output_loading_info=True)
        # transformers fills a gap with random numbers, and the model's answers with them.
        if missing := [key for key in report["missing_keys"] if not (unused and unused in key)]:
            raise self.error(f"it lacks the weights {some(sorted(missing))}")
        return model.to(device).eval()

    @contextmanager
    def loading(self) -> Iterator[Any]:
        """Yield transformers without its bars and notes, and turn a failure into a ModelError."""
        import transformers
        from huggingface_hub.utils.tqdm import enable_progress_bars
        from safetensors import SafetensorError

        log: Any = transformers.utils.logging
        shown, verbosity = log.is_progress_bar_enabled(), log.get_verbosity()
        log.disable_progress_bar()
        log.set_verbosity_error()
        if shown:
            enable_progress_bars()  # A download can take minutes, so the hub's own bars stay.
        try:
            yield transformers
        except ModelError:
            raise
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            raise self.error(str(error)) from error
        finally:
            log.set_verbosity(verbosity)
            if shown:
                log.enable_progress_bar()

    def error(self, cause: str) -> ModelError:
        first_line = cause.strip().partition("\n")[0]
        return ModelError(f"the model {quote(self.name, 200)} cannot be loaded: {first_line}")


def best_device() -> str:
    """A GPU if PyTorch finds one, and otherwise `cpu`."""
    import torch

    found = torch.accelerator.current_accelerator(check_available=True)
    return found.type if found else "cpu"

"""The entries that `podium quizbowl new` writes."""

import shutil
from pathlib import Path

from pydantic import ValidationError

from podium.arena.artifacts.settings import PIPELINE_RUNTIME, SETTINGS_FILE, ArtifactSettings
from podium.files import InputError, Problem
from podium.files.atomic import updating_folder
from podium.files.folders import check_output_folder
from podium.files.problems import causes
from podium.files.settings import flat_toml
from podium.models import ModelError
from podium.models.hub import download

_HERE = Path(__file__).parent
_TAKEN = "is already there; choose a new or an empty folder"
# A repository often holds the same weights in other formats too, and all of them would count.
_MODEL_FILES = ["*.json", "*.jinja", "*.model", "*.safetensors", "*.txt"]


def write_starter(folder: Path) -> None:
    _write(folder, _settings(folder), ["player.py", "facts.json"])


def write_workflow_starter(folder: Path) -> Path:
    """A workflow for each task. Returns a `--models` file that serves the model that they call."""
    check_output_folder(folder, cause=_TAKEN)
    _write(folder, None, ["workflow/tossup.yaml", "workflow/bonus.yaml", "workflow/models.toml"])
    return folder / "models.toml"


def write_prompted_starter(folder: Path, name: str, model: Path | None) -> Path:
    """An entry that prompts the base model `name`. Returns the folder of that model."""
    settings = _settings(folder, runtime=PIPELINE_RUNTIME, base_models=[name])
    model = model or _download(name)
    if not (model / "config.json").is_file():
        raise InputError(Problem("is not a model's folder: it has no config.json", model))
    if not any([*model.glob("*.safetensors"), *model.glob("pytorch_model*.bin")]):
        raise InputError(Problem("has no weights in safetensors", model))
    _write(folder, settings, ["prompted/player.py", "prompted/prompt.toml"])
    return model


def _settings(folder: Path, **more: object) -> str:
    """The podium.toml of a new entry in this folder, checked before anything is downloaded."""
    check_output_folder(folder, cause=_TAKEN)
    name = "".join(filter(str.isprintable, folder.resolve().name)).strip()[:200] or "starter"
    settings = {"name": name, "command": ["python3", "player.py"], **more}
    try:
        ArtifactSettings.model_validate(settings)
    except ValidationError as error:
        raise InputError(*causes(error), "a folder is given as --base-model NAME=DIR") from None
    return flat_toml(settings)


def _write(folder: Path, settings: str | None, files: list[str]) -> None:
    with updating_folder(folder) as draft:
        for file in map(_HERE.joinpath, files):
            shutil.copyfile(file, draft / file.name)
        if settings:
            (draft / SETTINGS_FILE).write_text(settings, encoding="utf-8")


def _download(name: str) -> Path:
    try:
        return download(name, _MODEL_FILES, ignored=["*/*"])
    except ModelError as error:
        raise InputError(*error.problems, "a folder is given as --base-model NAME=DIR") from None

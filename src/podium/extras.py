"""The heavy parts that are installed on request."""

from importlib.util import find_spec

MODULES = {
    "train": ("lightgbm", "scipy"),
    "endpoint": ("openai",),
    "parquet": ("pyarrow",),
    "hub": ("huggingface_hub",),
    "server": ("django", "dbos", "ninja", "segno", "uvicorn"),
    "judge": ("torch", "transformers"),
    "vision": ("lightgbm", "onnx", "onnxruntime", "rapidocr", "safetensors", "sentencepiece"),
    "listen": ("av", "faster_whisper", "librosa", "scipy", "torch", "transformers"),
}


class MissingExtraError(ImportError):
    """A feature was used whose extra is not installed."""


def installed(extra: str) -> bool:
    return all(find_spec(module) is not None for module in MODULES[extra])


def install_command(extra: str) -> str:
    return f'pip install ".[{extra}]"'


def require(extra: str, purpose: str) -> None:
    """Raise MissingExtraError, with the install command, unless the extra is there."""
    if not installed(extra):
        raise MissingExtraError(
            f"{purpose} needs the `{extra}` extra. In a clone of Podium, run: "
            f"{install_command(extra)}"
        )

"""Load one task of the Hugging Face pipeline in the working folder, and serve it as JSON lines."""

import json
import os
import sys
import tempfile
import traceback
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

KEYS = ("answer", "confidence", "buzz", "commit", "explanation")
# How much of its memory a model's weights may take once they are widened to 32 bits.
WEIGHTS_SHARE = 2 / 3


def load(task: str, memory_bytes: int) -> Any:
    """Load as the organisers do, with the allowances that their entrants have come to rely on."""
    registry = import_module("transformers.pipelines").PIPELINE_REGISTRY
    transformers: Any = import_module("transformers")
    transformers.PIPELINE_REGISTRY = registry
    folder = str(Path.cwd())
    config = json.loads(Path("config.json").read_text(encoding="utf-8-sig"))
    if transformers.__version__.startswith("4."):
        cache_modules(folder, config["custom_pipelines"][task]["impl"])
    return transformers.pipeline(
        task,
        model=folder,
        config=load_config(transformers, config),
        tokenizer=transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=True),
        trust_remote_code=True,
        model_kwargs=model_options(transformers, memory_bytes),
    )


def cache_modules(folder: str, impl: str) -> None:
    """From the hub, version 4 follows relative imports to any depth; in a folder, only to one."""
    modules: Any = import_module("transformers.dynamic_module_utils")
    first = Path(folder, impl.rpartition("--")[2].rpartition(".")[0] + ".py")
    for file in modules.get_relative_import_files(first):
        modules.get_cached_module_file(folder, os.path.relpath(file, folder))


def load_config(transformers: Any, config: dict[str, Any]) -> Any:
    # A model that was saved again may point at code in the repository that it came from, as
    # `repo--module.Class`. Its pipelines were saved with it, and its architecture is built in.
    pipelines = config["custom_pipelines"].values()
    if "--" not in json.dumps([config.get("auto_map"), *(each.get("impl") for each in pipelines)]):
        return None
    config.pop("auto_map", None)
    for each in pipelines:
        each["impl"] = each.get("impl", "").rpartition("--")[2]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config), encoding="utf-8")
        return transformers.AutoConfig.from_pretrained(folder)


def model_options(transformers: Any, memory_bytes: int) -> dict[str, Any]:
    """On a GPU the organisers load in 4-bit NF4, or in 16 bits if they lack bitsandbytes.

    Most weights are saved in 16 bits, in which most CPUs are several times slower than in 32. The
    choice does not look at the CPU, so that an entry answers alike on a laptop and on the site.
    """
    cuda: Any = import_module("torch").cuda
    if not cuda.is_available():
        files = [*Path().glob("*.safetensors")] or Path().glob("pytorch_model*.bin")
        widened = 2 * sum(file.stat().st_size for file in files)
        return {"dtype": "float32"} if widened <= WEIGHTS_SHARE * memory_bytes else {}
    dtype = "bfloat16" if cuda.is_bf16_supported() else "float16"
    if not find_spec("bitsandbytes"):
        return {"device_map": "auto", "dtype": dtype}
    quantization = transformers.BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=dtype,
    )
    return {"device_map": "auto", "quantization_config": quantization}


def plain(value: Any) -> Any:
    """A tensor or a NumPy scalar as the number that it holds."""
    return value.item() if hasattr(value, "item") else value


def answer(pipeline: Any, request: dict[str, Any]) -> str:
    reply = {"id": request.pop("id"), "answer": None}
    del request["type"]
    try:
        output = pipeline(request)
        if not isinstance(output, dict) or "answer" not in output:
            raise TypeError(f"the pipeline must return a dict with `answer`, not {output!r}")
        return json.dumps(reply | {key: plain(output[key]) for key in KEYS if key in output})
    except Exception as error:
        traceback.print_exc()
        return json.dumps(reply | {"raised": f"{type(error).__name__}: {error}"})


def main() -> None:
    # Whatever the pipeline prints, even from C, is a log and can never pass for a reply.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    sys.path[0] = str(Path.cwd())
    # Threads that spin as they wait slow torch severalfold on a busy machine. It reads this once.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    pipeline = load(sys.argv[1], int(sys.argv[2]))
    print(json.dumps({"answer": "ready"}), file=replies)
    for line in sys.stdin:
        print(answer(pipeline, json.loads(line)), file=replies)


if __name__ == "__main__":
    main()

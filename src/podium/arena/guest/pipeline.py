"""Load one task of the Hugging Face pipeline in the working folder, and serve it as JSON lines."""

import json
import os
import sys
import tempfile
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

KEYS = ("answer", "confidence", "buzz", "commit", "explanation")


def load(task: str) -> Any:
    """Load as the organisers do, with the allowances that their entrants have come to rely on."""
    registry = import_module("transformers.pipelines").PIPELINE_REGISTRY
    transformers: Any = import_module("transformers")
    transformers.PIPELINE_REGISTRY = registry
    folder = str(Path.cwd())
    return transformers.pipeline(
        task,
        model=folder,
        config=load_config(transformers),
        tokenizer=transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=True),
        trust_remote_code=True,
    )


def load_config(transformers: Any) -> Any:
    config = json.loads(Path("config.json").read_text(encoding="utf-8-sig"))
    # A fine-tuned model often still points at code in its base model's repository: `repo--class`.
    if "--" not in json.dumps(config.get("auto_map")):
        return None
    del config["auto_map"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config), encoding="utf-8")
        return transformers.AutoConfig.from_pretrained(folder)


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
    pipeline = load(sys.argv[1])
    print(json.dumps({"answer": "ready"}), file=replies)
    for line in sys.stdin:
        print(answer(pipeline, json.loads(line)), file=replies)


if __name__ == "__main__":
    main()

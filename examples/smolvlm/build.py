"""Make a pipeline entry of pipeline.py and SmolVLM's weights: `python build.py DIR`."""

import json
import shutil
import sys
from pathlib import Path

from podium.models import hub

MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
PIPELINES = {
    f"quizbowl-{task}": {"impl": f"pipeline.{name}", "pt": ["AutoModelForVision2Seq"], "tf": []}
    for task, name in (("tossup", "TossupPipeline"), ("bonus", "BonusPipeline"))
}


def build(entry: Path) -> None:
    model = hub.download(MODEL, ["*.json", "*.txt", "*.safetensors"], ignored=["*/*"])
    entry.mkdir(parents=True)
    for file in (*filter(Path.is_file, model.iterdir()), Path(__file__).with_name("pipeline.py")):
        shutil.copyfile(file, entry / file.name)
    config = json.loads((entry / "config.json").read_text()) | {"custom_pipelines": PIPELINES}
    (entry / "config.json").write_text(json.dumps(config, indent=2))


if __name__ == "__main__":
    build(Path(sys.argv[1]))

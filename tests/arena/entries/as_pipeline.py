from pathlib import Path

import torch
from transformers import PIPELINE_REGISTRY, Pipeline  # noqa: F401 (as older entries import it)

from .brain import bonus, tossup


class Player(Pipeline):
    def _sanitize_parameters(self, **options):
        return {}, {}, {}

    def preprocess(self, inputs):
        return inputs

    def _forward(self, inputs):
        assert self.model.dtype == torch.float32, "16 bits are slow on a CPU"
        self.model(**self.tokenizer("hello", return_tensors="pt"))
        return inputs

    def postprocess(self, inputs):
        print('{"answer": "only a log"}')
        pictures = [Path(path).read_bytes() for path in inputs["images"]]
        if "part" in inputs:
            return bonus(inputs["leadin"], inputs["part"], pictures)
        if inputs["question_text"] == "Raise.":
            raise ValueError("no idea")
        reply = tossup(inputs["question_text"], pictures)
        return reply | {"buzz": torch.tensor(reply["buzz"])}

"""Quiz bowl pipelines on SmolVLM, written for transformers 4 as the QANTA organisers' starters are.

`build.py` puts this file in a model folder, and names its two classes in the config.json there.
"""

import re

import torch
from loguru import logger
from PIL import Image
from transformers import (
    PIPELINE_REGISTRY,
    AutoModelForVision2Seq,
    AutoProcessor,
    Pipeline,
    TFAutoModelForCausalLM,
)

ANSWER_TOKENS = 6
BUZZ_AT = 0.05
PICTURES_SEEN = 1


class VisionPipeline(Pipeline):
    """Asks the model for a few words. Their probability is the confidence."""

    def __init__(self, *arguments, **settings):
        super().__init__(*arguments, **settings)
        # One tile for each picture. By default it is cut into 17, which a CPU is slow to read.
        self.processor = AutoProcessor.from_pretrained(
            self.model.name_or_path, do_image_splitting=False
        )
        logger.info("loaded {} on {}", type(self.model).__name__, self.model.device)

    def _sanitize_parameters(self, **_):
        return {}, {}, {}

    def encode(self, clues, images):
        pictures = [
            image if isinstance(image, Image.Image) else Image.open(image)
            for image in images[-PICTURES_SEEN:]
        ]
        clues = " ".join(re.sub(r"<[^<>\s]*>", " ", clues).split())
        text = {"type": "text", "text": f"{clues}\nAnswer with only a name."}
        turn = {"role": "user", "content": [*[{"type": "image"}] * len(pictures), text]}
        prompt = self.processor.apply_chat_template([turn], add_generation_prompt=True)
        inputs = self.processor(text=prompt, images=pictures or None, return_tensors="pt")
        return inputs.to(self.model.dtype)

    def _forward(self, inputs):
        output = self.model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=ANSWER_TOKENS,
            output_logits=True,
            return_dict_in_generate=True,
        )
        written = output.sequences[0, inputs["input_ids"].shape[1] :]
        chances = torch.cat(output.logits).float().softmax(-1)[range(len(written)), written]
        answer = self.tokenizer.decode(written, skip_special_tokens=True)
        return {"answer": answer.strip().removesuffix("."), "confidence": chances.prod().item()}


class TossupPipeline(VisionPipeline):
    def preprocess(self, inputs):
        return self.encode(inputs["question_text"], inputs.get("images", []))

    def postprocess(self, guess):
        return guess | {"buzz": guess["confidence"] >= BUZZ_AT}


class BonusPipeline(VisionPipeline):
    def preprocess(self, inputs):
        return self.encode(f"{inputs['leadin']} {inputs['part']}", inputs.get("images", []))

    def postprocess(self, guess):
        return guess | {"explanation": f"The model is {guess['confidence']:.0%} sure."}


for task, pipeline_class in (("tossup", TossupPipeline), ("bonus", BonusPipeline)):
    PIPELINE_REGISTRY.register_pipeline(
        f"quizbowl-{task}",
        pipeline_class=pipeline_class,
        pt_model=AutoModelForVision2Seq,
        tf_model=TFAutoModelForCausalLM,
    )

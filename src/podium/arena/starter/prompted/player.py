"""A quiz bowl player that asks a language model, and commits when the model is sure enough.

The model is the first of `base_models` in podium.toml, and its prompt is in prompt.toml. Podium
sends one JSON object a line on standard input and reads one a line back. Anything else that you
print goes to the run's system.log.
"""

import inspect
import json
import os
import re
import sys
import tomllib
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import Any

# Threads that spin as they wait would slow it severalfold on a busy machine. Torch reads this once.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
torch: Any = import_module("torch")
transformers: Any = import_module("transformers")
transformers.logging.disable_progress_bar()


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8-sig"))


PROMPT = read_toml("prompt.toml")


class Model:
    """A chat model, which may see pictures. It reads only what is new since its last call."""

    def __init__(self, name: str) -> None:
        config = transformers.AutoConfig.from_pretrained(name)
        self.sees = hasattr(config, "vision_config")
        reader = transformers.AutoProcessor if self.sees else transformers.AutoTokenizer
        kind = "AutoModelForImageTextToText" if self.sees else "AutoModelForCausalLM"
        self.reader = reader.from_pretrained(name)
        self.tokenizer = self.reader.tokenizer if self.sees else self.reader
        self.model = getattr(transformers, kind).from_pretrained(name, dtype=PROMPT["dtype"])
        # transformers 5 has had two names for it.
        renamed = "cache" in inspect.signature(self.model.forward).parameters
        self.cache_name = "cache" if renamed else "past_key_values"
        self.cache: Any = None
        self.tokens: list[int] = []
        self.pictures: list[str] = []

    def guess(self, clues: str, images: list[str]) -> tuple[str, float]:
        """The likeliest answer, and the product of its tokens' probabilities."""
        pictures = images[max(0, len(images) - PROMPT["pictures"]) :] if self.sees else []
        inputs = self.encode(clues, pictures)
        prompt = inputs["input_ids"][0].tolist()
        if self.rewind(prompt, pictures):
            inputs = {key: inputs[key] for key in ("input_ids", "attention_mask")}
            inputs[self.cache_name] = self.cache
        output = self.model.generate(
            **inputs,
            do_sample=False,
            repetition_penalty=1.0,  # An answer may well repeat a word of the clues.
            max_new_tokens=PROMPT["answer_tokens"],
            return_dict_in_generate=True,
            output_logits=True,
        )
        self.cache, self.tokens, self.pictures = output[self.cache_name], prompt, pictures
        written = output.sequences[0, len(prompt) :].tolist()
        while len(written) > 1 and "\n" in self.tokenizer.decode(written[:-1]).lstrip():
            written.pop()  # What it goes on to say is no part of the answer.
        chances = torch.cat(output.logits).softmax(-1)[range(len(written)), written]
        text = self.tokenizer.decode(written, skip_special_tokens=True)
        return text.strip().removesuffix("."), float(chances.prod())

    def encode(self, clues: str, pictures: list[str]) -> Any:
        # Podium's marks mean nothing to the model, and a clue must not pass for a control token.
        clues = " ".join(re.sub(r"<img:\w+>|<delay>", " ", clues).split())
        for token in self.tokenizer.added_tokens_decoder.values():
            clues = clues.replace(token.content, " ") if token.special else clues
        chat = [self.turn("system", PROMPT["instructions"])] if PROMPT["instructions"] else []
        for example in PROMPT.get("examples", []):
            chat += [self.turn("user", example["clues"]), self.turn("assistant", example["answer"])]
        chat.append(self.turn("user", clues, len(pictures)))
        # A model that thinks aloud first would use up the call's time.
        thinks = "enable_thinking" in str(self.reader.chat_template)
        brief = {"enable_thinking": False} if thinks else {}
        text = self.reader.apply_chat_template(
            chat, add_generation_prompt=True, tokenize=False, **brief
        )
        options = {"add_special_tokens": False, "return_tensors": "pt"}
        if not pictures:
            return self.tokenizer(text, **options)
        # One tile for each picture: cut into 17, a single one would take more than a call's time.
        return self.reader(text=text, images=[pictures], do_image_splitting=False, **options)

    def turn(self, role: str, text: str, pictures: int = 0) -> dict[str, object]:
        parts = [*[{"type": "image"}] * pictures, {"type": "text", "text": text}]
        return {"role": role, "content": parts if self.sees else text}

    def rewind(self, prompt: list[int], pictures: list[str]) -> bool:
        """Cut the cache back to where this prompt parts from the last, if that can be done."""
        if self.cache is None or pictures != self.pictures:
            return False
        if any(type(layer) is not transformers.DynamicLayer for layer in self.cache.layers):
            return False  # A sliding window has forgotten what it would go back to.
        pairs = zip(self.tokens, prompt[:-1], strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        self.cache.crop(shared - self.cache.get_seq_length())
        return True


def tossup(model: Model, question_text: str, images: list[str]) -> dict[str, object]:
    """Called with all that has been read so far. Only the first commit scores."""
    answer, chance = model.guess(question_text, images)
    chance = chance if answer else 0.0
    at_the_end = PROMPT.get("last_clue") and re.search(PROMPT["last_clue"], question_text)
    ready = chance >= PROMPT["commit_at"] or (answer and at_the_end)
    commit = "commit" if ready else "do_not_commit"
    return {"answer": answer, "commit": commit, "confidence": chance}


def bonus(model: Model, leadin: str, part: str, images: list[str]) -> dict[str, object]:
    """Called once for each part. `images` holds the paths of PNG files."""
    answer, chance = model.guess(f"{leadin} {part}", images)
    explanation = f"The model gives this answer a probability of {chance:.0%}."
    return {"answer": answer, "confidence": chance, "explanation": explanation}


if __name__ == "__main__":
    model = Model(read_toml("podium.toml")["base_models"][0])
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "tossup":
            reply = tossup(model, request["question_text"], request["images"])
        else:
            reply = bonus(model, request["leadin"], request["part"], request["images"])
        print(json.dumps({"id": request["id"], **reply}), flush=True)

"""A Hugging Face model folder around the player, written without transformers."""

import json
import struct
from collections.abc import Iterable
from pathlib import Path

from podium.players import lightweight

_PIPELINES = Path(__file__).with_name("pipelines.py")
_WEIGHTS = "model.safetensors"

_CONFIG = {
    "model_type": "gpt2",
    "architectures": ["GPT2Model"],
    **{"n_layer": 0, "n_head": 1, "n_embd": 1, "n_positions": 1, "vocab_size": 1},
    **{"bos_token_id": 0, "eos_token_id": 0},
    "custom_pipelines": {
        "quizbowl-tossup": {"impl": "pipelines.TossupPipeline", "pt": ["AutoModel"]},
        "quizbowl-bonus": {"impl": "pipelines.BonusPipeline", "pt": ["AutoModel"]},
    },
}
_TENSORS = {"wte.weight": [1, 1], "wpe.weight": [1, 1], "ln_f.weight": [1], "ln_f.bias": [1]}
_TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "model": {"type": "WordLevel", "vocab": {"[UNK]": 0}, "unk_token": "[UNK]"},
}
_TOKENIZER_CONFIG = {"tokenizer_class": "PreTrainedTokenizerFast", "unk_token": "[UNK]"}
_README = """\
---
library_name: transformers
tags: [quizbowl]
---
# Podium's Lightweight quiz bowl player

```python
from transformers import pipeline

tossup = pipeline("quizbowl-tossup", model=FOLDER, trust_remote_code=True)
tossup({"question_text": "This author wrote about a white whale.", "images": []})

bonus = pipeline("quizbowl-bonus", model=FOLDER, trust_remote_code=True)
bonus({"leadin": "For 10 points each:", "part": "Name the capital of Peru.", "images": []})
```

It reads text and ignores pictures. `weights/player.json` says what it was trained on.
"""
_MODULE_LIST = """

if False:  # From a folder, transformers 4 loads only the modules that this file names.
"""


def model_files(modules: Iterable[Path]) -> dict[str, bytes]:
    """The files that go beside the player's `modules`."""
    source = _PIPELINES.read_text(encoding="utf-8").replace(f"{lightweight.__name__}.", ".")
    source += _MODULE_LIST + "".join(f"    from .{each.stem} import *\n" for each in modules)
    texts = {
        _PIPELINES.name: source,
        "README.md": _README,
        "config.json": json.dumps(_CONFIG, indent=2),
        "tokenizer.json": json.dumps(_TOKENIZER, indent=2),
        "tokenizer_config.json": json.dumps(_TOKENIZER_CONFIG, indent=2),
    }
    return {name: text.encode() for name, text in texts.items()} | {_WEIGHTS: _zero_weights()}


def _zero_weights() -> bytes:
    """The safetensors format: the header's length, the header, and the tensors' bytes."""
    tensors = {
        name: {"dtype": "F32", "shape": shape, "data_offsets": [4 * at, 4 * at + 4]}
        for at, (name, shape) in enumerate(_TENSORS.items())
    }
    header = json.dumps({"__metadata__": {"format": "pt"}, **tensors}).encode()
    header += b" " * (-len(header) % 8)
    return struct.pack("<Q", len(header)) + header + bytes(4 * len(tensors))

"""Models in int8 for CTranslate2, which runs them several times as fast on a processor."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from podium.caches import cache_folder
from podium.files.atomic import building_folder
from podium.models.checkpoint import Checkpoint

if TYPE_CHECKING:
    from torch import Tensor

_MAX_TOKENS = 768


def int8_folder(checkpoint: Checkpoint, *, copy: tuple[str, ...] = ()) -> str:
    """A folder with the model as CTranslate2 reads it, and the model's files named in `copy`.

    It is made once for each revision of the model, and kept in Podium's cache.
    """
    from ctranslate2.converters import TransformersConverter

    revision = checkpoint.commit or _stamp(checkpoint.folder)
    folder = cache_folder("models") / f"{Path(checkpoint.source).name}-{revision[:16]}"
    if not (folder / "model.bin").is_file():
        with checkpoint.loading(), building_folder(folder, replace=folder.exists()) as draft:
            converter = TransformersConverter(
                checkpoint.source, revision=checkpoint.commit, copy_files=list(copy)
            )
            converter.convert(str(draft), quantization="int8", force=True)
    return str(folder)


class Int8Reader:
    """A T5 or a chat model, read for the first token of its reply. Only a chat has a `system`."""

    def __init__(self, checkpoint: Checkpoint, *, system: str) -> None:
        from ctranslate2 import Generator, Translator

        self.is_t5 = checkpoint.config.model_type in ("t5", "mt5")
        self.tokenizer = tokenizer = checkpoint.load("AutoTokenizer")
        self._control_ids = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
        if self.is_t5:
            self._template = [[], [tokenizer.eos_token_id]]
        elif tokenizer.chat_template and not checkpoint.config.is_encoder_decoder:
            turns = [{"role": "system", "content": system}, {"role": "user", "content": "\0"}]
            chat = tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
            self._template = [
                tokenizer.encode(part, add_special_tokens=False) for part in chat.split("\0")
            ]
        else:
            raise checkpoint.error("it is not a T5, a chat model or an entailment model")
        runner = Translator if self.is_t5 else Generator
        self._model = runner(int8_folder(checkpoint), compute_type="int8")

    def next_logits(self, prompt: str) -> "Tensor":
        """A control token such as `</s>` in the prompt stays text. A long prompt keeps its end."""
        import numpy as np
        import torch

        ids = self.tokenizer.encode(
            prompt, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        ids = [n for n in ids if n not in self._control_ids][-_MAX_TOKENS:]
        before, after = self._template
        batch = [self.tokenizer.convert_ids_to_tokens([*before, *ids, *after])]
        if self.is_t5:
            (result,) = self._model.translate_batch(
                batch, beam_size=1, max_decoding_length=1, return_logits_vocab=True
            )
        else:
            (result,) = self._model.generate_batch(
                batch, max_length=1, include_prompt_in_result=False, return_logits_vocab=True
            )
        return torch.from_numpy(np.array(result.logits[0][0]).ravel())


def _stamp(folder: Path) -> str:
    """A digest that changes when a folder's files do, without reading them."""
    files = sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in folder.iterdir())
    return hashlib.sha256(ascii((folder.resolve(), files)).encode()).hexdigest()

"""Qwen2.5-Omni or Qwen2-Audio through transformers, on the best device that there is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from podium.files import InputError, quote, some
from podium.listeners.clips import RATE, Samples
from podium.listeners.errors import ItemError
from podium.listeners.single.settings import SingleSettings
from podium.models import Completion

# Of Omni, only the thinker is loaded: the rest turns its text into speech.
_CLASSES = {
    "qwen2_5_omni": "Qwen2_5OmniThinkerForConditionalGeneration",
    "qwen2_5_omni_thinker": "Qwen2_5OmniThinkerForConditionalGeneration",
    "qwen2_audio": "Qwen2AudioForConditionalGeneration",
}
_ENDS = ("<|im_end|>", "<|endoftext|>")


class LocalModel:
    def __init__(self, settings: SingleSettings) -> None:
        import torch

        device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self._processor, model, commit = _load(settings.model, settings.revision)
        self._model = model.to(device).eval()
        self._max_tokens = settings.max_tokens
        window = self._processor.feature_extractor.n_samples / RATE
        self.part_seconds: float = min(window, settings.part_seconds or window)
        self.identity = {"model": settings.model, "revision": commit, "device": device.type}

    def complete(self, parts: Sequence[Samples], prompt: str) -> Completion:
        tokenizer = self._processor.tokenizer
        # A question that spells out a control token must not end the turn or ask for more audio.
        text = {"type": "text", "text": prompt.replace("<|", "< |")}
        audio = [{"type": "audio", "audio": "", "audio_url": ""}] * len(parts)
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": [*audio, text]}], add_generation_prompt=True
        )
        inputs = self._processor(
            text=chat, audio=list(parts), sampling_rate=RATE, return_tensors="pt"
        ).to(self._model.device, self._model.dtype)
        taken = inputs.input_ids.shape[1]
        context = self._model.config.text_config.max_position_embeddings
        if taken >= context:
            raise ItemError(f"it takes {taken:,} tokens, and the model's context is {context:,}")
        ends = tokenizer.convert_tokens_to_ids(list(_ENDS))
        written = self._model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=min(self._max_tokens, context - taken),
            eos_token_id=ends,
            pad_token_id=ends[-1],
        )[0, taken:].tolist()
        ended = written[-1] in ends
        # Special tokens are kept, since a fine-tuned model may have made `<think>` one.
        return Completion(tokenizer.decode(written[:-1] if ended else written), not ended)


def _load(name: str, revision: str | None) -> tuple[Any, Any, str | None]:
    """The processor, the model and its commit on the hub. No code of the model's own is run."""
    import transformers
    from huggingface_hub.utils.tqdm import enable_progress_bars
    from safetensors import SafetensorError

    library: Any = transformers
    folder = Path(name).expanduser()
    source = str(folder) if folder.is_dir() else name
    options = {"revision": revision, "trust_remote_code": False}
    # Its bar would fight with Podium's, and it would list every weight of Omni's voice as unused.
    library.logging.disable_progress_bar()
    enable_progress_bars()  # But a download can take minutes.
    library.logging.set_verbosity_error()
    try:
        config = library.AutoConfig.from_pretrained(source, **options)
        if (kind := _CLASSES.get(config.model_type)) is None:
            raise ValueError(
                f"it is a {config.model_type} model. Qwen2.5-Omni and Qwen2-Audio run here; "
                "serve any other, and give its address with --endpoint"
            )
        # Omni's own processor treats audio in the same way, and needs torchvision for video.
        processor = library.Qwen2AudioProcessor.from_pretrained(source, **options)
        model, report = getattr(library, kind).from_pretrained(
            source, dtype="auto", output_loading_info=True, **options
        )
        if missing := report["missing_keys"]:
            raise ValueError(f"it lacks the weights {some(sorted(missing))}")
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"the model {quote(name, 200)} cannot be loaded: {cause}") from error
    return processor, model, getattr(config, "_commit_hash", None)

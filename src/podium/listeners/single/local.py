"""Qwen2.5-Omni or Qwen2-Audio through transformers, on the best device that there is."""

from collections.abc import Sequence

from podium.listeners.clips import RATE, Samples
from podium.listeners.errors import ItemError
from podium.listeners.single.settings import SingleSettings
from podium.models import Checkpoint, Completion, best_device

# Of Omni, only the thinker is loaded: the rest turns its text into speech.
_CLASSES = {
    "qwen2_5_omni": "Qwen2_5OmniThinkerForConditionalGeneration",
    "qwen2_5_omni_thinker": "Qwen2_5OmniThinkerForConditionalGeneration",
    "qwen2_audio": "Qwen2AudioForConditionalGeneration",
}
_ENDS = ("<|im_end|>", "<|endoftext|>")


class LocalModel:
    def __init__(self, settings: SingleSettings) -> None:
        checkpoint, device = Checkpoint(settings.model, settings.revision), best_device()
        if (kind := checkpoint.config.model_type) not in _CLASSES:
            raise checkpoint.error(
                f"it is a {kind} model. Qwen2.5-Omni and Qwen2-Audio run here; "
                "serve any other, and give its address with --endpoint"
            )
        # Omni's own processor treats audio in the same way, and needs torchvision for video.
        self._processor = checkpoint.load("Qwen2AudioProcessor")
        self._model = checkpoint.load_model(_CLASSES[kind], device=device, dtype="auto")
        self._max_tokens = settings.max_tokens
        window = self._processor.feature_extractor.n_samples / RATE
        self.part_seconds: float = min(window, settings.part_seconds or window)
        self.identity = {"revision": checkpoint.commit, "device": device}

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

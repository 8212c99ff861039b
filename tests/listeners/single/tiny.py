"""Both architectures with a few random weights, saved as their makers lay them out."""

import json

import torch
import transformers
from safetensors.torch import save_file
from tokenizers.pre_tokenizers import ByteLevel

SPECIAL = [
    "<|endoftext|>",
    "<|im_start|>",
    "<|im_end|>",
    "<|AUDIO|>",
    "<|audio_bos|>",
    "<|audio_eos|>",
]
TOKENS = {token: n for n, token in enumerate([*SPECIAL, *sorted(ByteLevel.alphabet())])}
TEXT = {
    "vocab_size": len(TOKENS),
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "max_position_embeddings": 4_096,
    "tie_word_embeddings": False,
    "initializer_range": 0.5,
}
AUDIO = {
    "num_mel_bins": 128,
    "d_model": 8,
    "encoder_layers": 1,
    "encoder_attention_heads": 1,
    "encoder_ffn_dim": 8,
    "initializer_range": 0.5,
}
CHAT = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{% for part in turn.content %}"
    "{{ '<|audio_bos|><|AUDIO|><|audio_eos|>' if part.type == 'audio' else part.text }}"
    "{% endfor %}<|im_end|>\n{% endfor %}<|im_start|>assistant\n"
)


def qwen2_audio(folder):
    torch.manual_seed(0)
    config = transformers.Qwen2AudioConfig(
        audio_config=AUDIO,
        text_config={"model_type": "qwen2", **TEXT},
        audio_token_index=TOKENS["<|AUDIO|>"],
    )
    transformers.Qwen2AudioForConditionalGeneration(config).bfloat16().save_pretrained(folder)
    _save_processor(folder, "Qwen2AudioProcessor", window=30)
    return folder


def omni(folder):
    torch.manual_seed(0)
    rope = {"rope_type": "default", "mrope_section": [2, 1, 1], "rope_theta": 10_000}
    vision = {"depth": 1, "hidden_size": 8, "intermediate_size": 8, "num_heads": 1}
    thinker = {
        "audio_config": {**AUDIO, "output_dim": 16},
        "vision_config": {**vision, "out_hidden_size": 16},
        "text_config": {**TEXT, "rope_parameters": rope},
        "audio_token_index": TOKENS["<|AUDIO|>"],
        "audio_start_token_id": TOKENS["<|audio_bos|>"],
        "audio_end_token_id": TOKENS["<|audio_eos|>"],
        "vision_start_token_id": len(TOKENS),
    }
    config = transformers.Qwen2_5OmniConfig(thinker_config=thinker)
    config.save_pretrained(folder)
    model = transformers.Qwen2_5OmniThinkerForConditionalGeneration(config.thinker_config)
    # The published file has the thinker under a prefix, beside the weights of the voice.
    weights = {
        "thinker." + name.removeprefix("model.").replace("language_model", "model"): weight
        for name, weight in model.bfloat16().state_dict().items()
    }
    save_file({**weights, "talker.codec_head.weight": torch.ones(1)}, folder / "model.safetensors")
    _save_processor(folder, "Qwen2_5OmniProcessor", window=300)
    (folder / "chat_template.json").write_text(json.dumps({"chat_template": CHAT}))
    return folder


def _save_processor(folder, name, window):
    tokenizer = transformers.Qwen2Tokenizer(TOKENS, [], extra_special_tokens=SPECIAL)
    tokenizer.save_pretrained(folder)
    features = transformers.WhisperFeatureExtractor(feature_size=128, chunk_length=window)
    described = {**features.to_dict(), "processor_class": name}
    (folder / "preprocessor_config.json").write_text(json.dumps(described))

"""The endpoint judge against llama.cpp, which makes even a tiny model keep to the schema."""

import json
import re
from pathlib import Path

import pytest

from tests.audio.builders import SAMPLES
from tests.judge.servers import serving

gguf = pytest.importorskip("gguf")
pytest.importorskip("transformers")

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(path):
    """The hub's weights in the one format that llama.cpp reads."""
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    out = gguf.GGUFWriter(path, "llama")
    describe(out, config)
    add_vocabulary(out, tokenizer)
    out.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, weights in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:
            # Rotary positions pair a head's two halves in one library, and neighbours in the other.
            halves = weights.unflatten(0, (-1, 2, half_head))
            weights = halves.transpose(1, 2).reshape(weights.shape)
        stored = weights.float() if weights.ndim == 1 else weights.half()
        out.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored.numpy())
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def describe(out, config):
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])


def add_vocabulary(out, tokenizer):
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    control = {token["id"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocabulary, key=vocabulary.get))
    out.add_token_types([kinds[index in control] for index in range(len(vocabulary))])
    out.add_token_merges(merges)


def test_a_real_server_gives_five_runs_and_counts_its_tokens(
    podium, program, jsonl, tmp_path, monkeypatch
):
    weights = tmp_path / "model.gguf"
    command = [program("llama-server"), "--model", weights, "--threads", "1", "--ctx-size", "2048"]
    write_gguf(weights)
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path))
    entry = (SAMPLES / "submissions" / "sample-careful.jsonl").read_text(encoding="utf-8")
    files = SAMPLES / "benchmark.jsonl", jsonl("one.jsonl", [json.loads(entry.splitlines()[0])])
    with serving(command, tmp_path / "server.log") as url:
        options = "--judge", url, "--model", MODEL, "--concurrency", 1, "--json"
        outcome = podium("audio", "score", *files, *options)
    weights.unlink()
    assert outcome.json["judge"]["runs"] == "calls"
    assert len(outcome.json["submissions"][0]["runs"]) == 5
    assert outcome.json["submissions"][0]["reasoning"] > 0
    forecast, counted = (
        int(tokens.replace(",", ""))
        for tokens in re.findall(r"5 calls, of \D*([\d,]+) tokens in", outcome.err)
    )
    assert forecast == pytest.approx(counted, rel=0.25)

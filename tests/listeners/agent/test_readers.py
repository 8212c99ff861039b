import pytest

from podium import models
from podium.files import InputError
from podium.listeners.agent.readers import open_reader

CHOICES = "blue", "green", "red"


def best(reader, colour):
    scores = reader.scores(f"The car is {colour}.", "What colour is the car?", CHOICES)
    return CHOICES[scores.argmax()]


def test_a_text_to_text_model_follows_the_evidence(reader):
    assert [best(reader, colour) for colour in CHOICES] == list(CHOICES)


def test_an_entailment_model_follows_the_evidence():
    reader = open_reader("cross-encoder/nli-MiniLM2-L6-H768")
    assert [best(reader, colour) for colour in CHOICES] == list(CHOICES)


def test_a_chat_model_gives_the_chances_that_transformers_does(model_cache, tmp_path, monkeypatch):
    import torch
    from ctranslate2 import Generator
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    # Sums in int8 are too rough to compare, in a model as narrow as this.
    monkeypatch.setattr(
        "ctranslate2.Generator", lambda path, **_: Generator(path, compute_type="float32")
    )
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(tokenizer), **sizes, num_hidden_layers=1, initializer_range=0.2
    )
    model = LlamaForCausalLM(config)
    for part in tokenizer, model:
        part.save_pretrained(tmp_path)
    options = "Options:\nA. No\nB. Yes\nC. Maybe\nAnswer with a letter:"
    turns = [
        {"role": "system", "content": "Reply with one letter."},
        {"role": "user", "content": f"Heard in the audio: Rain.\nQuestion: Wet?\n{options}"},
    ]
    ids = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")
    logits = model(**ids).logits[0, -1, tokenizer.convert_tokens_to_ids(list("ABC"))].detach()
    scores = open_reader(str(tmp_path)).scores("Rain.", "Wet?", ["No", "Yes", "Maybe"])
    assert scores == pytest.approx(logits.log_softmax(0).numpy(), abs=0.1)


def test_a_model_is_converted_once(reader, monkeypatch):
    monkeypatch.setattr("ctranslate2.converters.TransformersConverter", None)
    assert "flan-t5-small" in models.int8_folder(models.Checkpoint("google/flan-t5-small"))


def test_a_model_of_another_kind_is_refused():
    with pytest.raises(InputError, match="not a T5, a chat model or an entailment model"):
        open_reader("sentence-transformers/all-MiniLM-L6-v2")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        open_reader(str(tmp_path))


@pytest.mark.parametrize("choices", [("No", "Yes"), ("yes.", "no.")])
def test_yes_or_no_follows_the_evidence_however_it_is_written(reader, choices):
    yes = [choice.casefold()[0] for choice in choices].index("y")
    red, blue = (
        reader.scores(f"The car is {colour}.", "Is the car red?", choices)[yes]
        for colour in ("red", "blue")
    )
    assert red > blue

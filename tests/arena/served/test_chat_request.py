import json

import pytest

from podium.arena.served.chat_request import ChatRequest

PIXELS = "data:image/png;base64,iVBORw0KGgo="


def parsed(content="Hi", **more):
    body = {"model": "m", "messages": [{"role": "user", "content": content}], **more}
    return ChatRequest.parse(json.dumps(body).encode())


def picture(url, **more):
    return [{"type": "image_url", "image_url": {"url": url, **more}, **more}]


def schema(definition):
    return {"type": "json_schema", "json_schema": {"name": "x", "schema": definition}}


def test_only_the_listed_parameters_and_keys_are_passed_on():
    own_parts = schema({"$defs": {"a": {"const": None}}, "$ref": "#/$defs/a"})
    passed = {"temperature": 0, "stop": ["\n"], "logprobs": True, "response_format": own_parts}
    dropped = {"n": 9, "tools": [{"type": "web_search"}], "chat_template": "x", "n_predict": -1}
    request = parsed(picture(PIXELS, file="/x"), **passed, **dropped)
    assert request.parameters == passed
    assert request.messages[0].for_server() == {"role": "user", "content": picture(PIXELS)}
    assert request.model_extra == dropped


@pytest.mark.parametrize(
    "content",
    [
        picture("https://example.invalid/a.png"),
        picture("file:///picture.png"),
        picture(f"{PIXELS}\nhttps://example.invalid/"),
        picture("data:image/svg+xml;base64,AAAA"),
        [{"type": "image_url", "image_url": "https://example.invalid/a.png"}],
        [{"type": "video_url", "video_url": {"url": PIXELS}}],
        [{"type": "file", "file": {"file_id": "f"}}],
        [{"image_url": {"url": PIXELS}}],
        {"type": "text", "text": "not in a list"},
        "half of a pair: \ud83d",
    ],
)
def test_content_is_text_or_a_picture_that_is_all_there(content):
    with pytest.raises(ValueError, match=r"messages\[0\]\.content|escape"):
        parsed(content)


@pytest.mark.parametrize(
    "more",
    [
        {"max_tokens": -1},
        {"temperature": float("nan")},
        {"top_logprobs": 10_000},
        {"response_format": schema({"items": {"$ref": "https://example.invalid/s.json"}})},
    ],
)
def test_a_parameter_out_of_bounds_is_refused(more):
    with pytest.raises(ValueError, match=f"{next(iter(more))}|expected value"):
        parsed(**more)

"""The client of a model behind any OpenAI-compatible server."""

import json
import os
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from podium import extras
from podium.files import InputError

Messages = Sequence[Mapping[str, object]]

_LONGEST_ERROR = 300
_NOT_A_COMPLETION = "the endpoint's reply is not a chat completion; does its URL lack the /v1?"
_SIGNS = {"temperature": "temperature", "max_tokens": "max_completion_tokens"}
"""The word by which a server's refusal shows that it objects to each parameter."""
# How Azure, OpenAI, LiteLLM, Alibaba, DeepSeek and OpenRouter say that a request breaks a content
# policy.
_CONTENT_FILTER = re.compile(
    r"\bcontent_filter\b|content_?policy_?violation|ResponsibleAIPolicyViolation"
    r"|\binvalid_prompt\b|data_?inspection_?failed|Content Exists Risk|\bflagged_input\b",
    re.IGNORECASE,
)


class EndpointError(Exception):
    """A call that failed for good. Unless a subclass says more, the key, URL or model is wrong."""

    def __init__(
        self, cause: str, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.status = status
        """The HTTP status, if the server answered with an error."""
        self.retry_after = retry_after
        """The seconds that the server asked the caller to wait, if it gave a number."""


class OutageError(EndpointError):
    """The server is down, slow or rate limited, so the same request may work later."""


class RefusalError(EndpointError):
    """The server will not take this request, though it may take the next."""


class SchemaRefusalError(RefusalError):
    """The server will not take the request's JSON schema."""


class ContentFilterError(RefusalError):
    """The server will not take this request because of what its messages say."""


class BadReplyError(EndpointError):
    """The server reported success, and sent something other than a chat completion."""


@dataclass(frozen=True)
class Usage:
    """Calls, and the tokens that they carry each way."""

    calls: int = 0
    sent: int = 0
    received: int = 0

    @staticmethod
    def of(body: object) -> "Usage":
        """One call, with the tokens that its reply counts, if it does."""
        match body:
            case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(received)}}:
                return Usage(1, sent, received)
        return Usage(1)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls, self.sent + other.sent, self.received + other.received
        )


@dataclass(frozen=True)
class FunctionCall:
    """A model's request to run a function. `arguments` is JSON, unless the model has slipped."""

    name: str
    arguments: str
    sent: Mapping[str, Any]
    """The call as the server gave it. Some servers want their own fields back."""


@dataclass(frozen=True)
class Completion:
    """What a model wrote, and whether the limit on tokens stopped it."""

    text: str
    cut_off: bool
    reasoning: str = ""
    """Thinking that a server has already taken out of the text."""
    declined: bool = False
    """Whether the model refused to answer, or a content filter held its answer back."""
    tool_calls: tuple[FunctionCall, ...] = ()

    def followed_by(self, results: Sequence[object]) -> list[dict[str, object]]:
        """The messages that carry a chat on: this reply, and a result for each of its calls."""
        calls = [call.sent for call in self.tool_calls]
        texts = (json.dumps(result, ensure_ascii=False) for result in results)
        answers = (
            {"role": "tool", "tool_call_id": call.get("id"), "content": text}
            for call, text in zip(calls, texts, strict=True)
        )
        return [{"role": "assistant", "content": self.text, "tool_calls": calls}, *answers]


class Endpoint:
    """One model on one server. Threads may share it.

    Settings get logged, so the key is read from the environment variable `key_variable`. No error
    shows it, and nothing else in the environment is sent. The server has `timeout` seconds for
    each whole reply, on the first try and on each of the `retries`.
    """

    def __init__(
        self, url: str, model: str, *, key_variable: str, timeout: float, retries: int
    ) -> None:
        extras.require("endpoint", "A model behind an endpoint")
        self._key = os.environ.get(key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{key_variable} holds a character that no key has; copy it again")
        self._model, self._key_variable = model, key_variable
        self._url, self._timeout, self._retries = url, timeout, retries
        self._client: Any = None
        self._lock = threading.Lock()
        self._refused: set[str] = set()
        self.usage = Usage()
        """What the server has counted so far, unreadable replies included."""

    def chat(self, messages: Messages, **parameters: object) -> Completion:
        """The model's reply. `messages` and `parameters` are as OpenAI's API has them."""
        match self.request(messages, **parameters):
            case {"choices": [{"finish_reason": "content_filter"}, *_]}:
                return Completion("", cut_off=False, declined=True)
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                text = message.get("content") or message.get("refusal") or ""
                if not isinstance(text, str):
                    raise BadReplyError("the endpoint's reply is not text")
                # llama.cpp and vLLM each have a name for it.
                reasoning = message.get("reasoning_content") or message.get("reasoning")
                return Completion(
                    text,
                    cut_off=choice.get("finish_reason") == "length",
                    reasoning=reasoning if isinstance(reasoning, str) else "",
                    declined=bool(message.get("refusal")),
                    tool_calls=tuple(_function_calls(message.get("tool_calls"))),
                )
        raise BadReplyError(_NOT_A_COMPLETION)

    def greedy_chat(self, messages: Messages, **parameters: object) -> Completion:
        """The reply at temperature 0, or a RefusalError if the model or a filter declines.

        OpenAI's reasoning models refuse a temperature, and take `max_tokens` only by a newer name.
        Once the server has said so, the request is sent as it wants.
        """
        while True:
            sent = {"temperature": 0, **parameters}
            if "temperature" in self._refused:
                del sent["temperature"]
            if "max_tokens" in self._refused and "max_tokens" in sent:
                sent["max_completion_tokens"] = sent.pop("max_tokens")
            try:
                reply = self.chat(messages, **sent)
            except RefusalError as error:
                if not (
                    names := {n for n, sign in _SIGNS.items() if n in sent and sign in str(error)}
                ):
                    raise
                self._refused |= names
                continue
            if reply.declined:
                raise ContentFilterError("the model or its content filter declined to answer")
            return reply

    def request(self, messages: Messages, **parameters: object) -> dict[str, Any]:
        """The whole JSON object with which the server answers a chat call."""
        response = self._post(messages=messages, model=self._model, **parameters)
        try:
            body = response.json()
        except ValueError:
            body = None
        with self._lock:
            self.usage += Usage.of(body)
        if not isinstance(body, dict):
            raise BadReplyError(_NOT_A_COMPLETION)
        return body

    def _post(self, **parameters: object) -> Any:
        import openai

        from podium.models.openai_client import OpenAIClient

        with self._lock:
            self._client = self._client or OpenAIClient(
                self._url, self._key or "none", self._timeout, self._retries
            )
        failure: type[EndpointError] = OutageError
        status = retry_after = None
        try:
            create = self._client.chat.completions.with_raw_response.create
            return create(**parameters).http_response
        except openai.APIStatusError as error:
            status = error.status_code
            retry_after = _seconds(error.response.headers.get("Retry-After", ""))
            failure = _error_class(status, str(error.body))
            cause = f"the endpoint answered {status}: {_reason(error.body)}"
            if failure is EndpointError and status in (401, 403):
                cause = f"check {self._key_variable}; {cause}"
        except openai.APITimeoutError:
            cause = f"the endpoint gave no reply in {self._timeout:g} s"
        except openai.APIConnectionError as error:
            cause = f"the endpoint cannot be reached: {error.__cause__ or error}"
        # Servers echo keys, which is why the original error is not passed on.
        cause = cause.replace(self._key, "[key]") if self._key else cause
        raise failure(cause[:_LONGEST_ERROR], status, retry_after)


def base_url(url: str, key_variable: str) -> str:
    """The URL under which an endpoint's routes are, or a ValueError. It may hold no secret."""
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError(f"must have no password or query; the key goes in {key_variable}")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address such as http://127.0.0.1:8080/v1")
    return url.rstrip("/").removesuffix("/chat/completions")


def json_format(name: str, fields: Mapping[str, object], **options: object) -> dict[str, Any]:
    """The `response_format` that asks for an object with just these fields, each a JSON schema."""
    schema = {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": name, **options, "schema": schema}}


def function_tool(
    name: str, description: str, fields: Mapping[str, object], *, required: Sequence[str]
) -> dict[str, Any]:
    """An item of `tools`: a function that takes these fields, each a JSON schema."""
    parameters = {"type": "object", "properties": fields, "required": required}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _function_calls(calls: object) -> Iterator[FunctionCall]:
    for call in calls if isinstance(calls, list) else ():
        match call:
            case {"function": {"name": str(name), "arguments": given}}:
                yield FunctionCall(
                    name, given if isinstance(given, str) else json.dumps(given), call
                )


def _error_class(status: int, body: str) -> type[EndpointError]:
    if status in (400, 403, 422) and _CONTENT_FILTER.search(body):
        return ContentFilterError
    if status in (400, 422) and ("response_format" in body or "json_schema" in body):
        return SchemaRefusalError
    if status in (400, 413, 422):
        return RefusalError
    return OutageError if status in (408, 409, 429) or status >= 500 else EndpointError


def _reason(body: object) -> str:
    if isinstance(body, dict):
        return str(body.get("message") or body.get("detail") or json.dumps(body))
    return str(body or "no reason given")


def _seconds(header: str) -> float | None:
    return float(header) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", header) else None

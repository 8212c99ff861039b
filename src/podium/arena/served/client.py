"""Calling a served model for an entry, and telling the host's faults from the entry's."""

import logging
import random
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from podium.arena.served.settings import ServedModel
from podium.errors import HostError, ServedModelError
from podium.files import InputError, quote
from podium.models import (
    BadReplyError,
    ContentFilterError,
    Endpoint,
    EndpointError,
    OutageError,
    RefusalError,
    Usage,
)
from podium.models.endpoint import Messages

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 15.0
_CRASHES_TO_BLAME = 6
_FEWEST_TOKENS = 256
_PROBE: Messages = [{"role": "user", "content": "Say hello."}]

# Servers agree on no codes for these, so their words are matched.
_NO_PICTURES = re.compile(
    r"(image|vision|multi-?modal)\w*( inputs?)? (is|are) (not|only) supported"
    r"|(not|that) support (image|vision|multi-?modal)|not a multi-?modal|variant .image_url",
    re.IGNORECASE,
)
_TOO_MANY_TOKENS = re.compile(r"max_(completion_)?tokens|in the completion|output tokens")
_OVERLOADED = re.compile(r"context size|memory|overload|capacity", re.IGNORECASE)

logger = logging.getLogger("podium.arena")


class RefusedError(Exception):
    """The server works, and will not take this request. The message is fit for the entry."""


class NoPicturesError(RefusedError):
    """The model reads only text."""


class ChatReply(NamedTuple):
    """All of a chat completion that an entry may see."""

    text: str
    reasoning: str
    finish_reason: str
    logprobs: object
    usage: Usage
    thought: bool


class ServedClient:
    """One served model, for one entry. Threads may share it.

    No error of its own holds the server's key or address, since entrants get to read them.
    """

    def __init__(self, name: str, model: ServedModel) -> None:
        self.model, self.title = model, f"the served model {quote(name)}"
        try:
            self._endpoint = Endpoint(
                model.url,
                model.model or name,
                # No variable has this name, and a refused call then says to check the setting.
                key_variable=model.key_env or "`key_env`",
                timeout=model.reply_seconds,
                retries=0,
            )
        except InputError as error:
            raise ServedModelError(f"{self.title} cannot be called: {error}") from None
        self._limit_name = "max_tokens"
        self._thinks = self._has_answered = self._down = False
        self._closed: Future[Any] = Future()

    @property
    def usage(self) -> Usage:
        return self._endpoint.usage

    def close(self) -> None:
        """End every wait for the server with a HostError."""
        with suppress(InvalidStateError):
            self._closed.set_result(None)

    def chat(
        self,
        messages: Messages,
        parameters: Mapping[str, object],
        most_tokens: int | None = None,
        on_outage: Callable[[], None] = lambda: None,
    ) -> ChatReply:
        """The model's reply, of at most `most_tokens` and at most the organiser's limit.

        Outages are waited out. Raises RefusedError if the request is at fault, and HostError if
        the server is, or if it stays down.
        """
        limit = self._limit(most_tokens)
        try:
            reply = self._within(limit, messages, parameters, on_outage)
            self._thinks |= reply.thought
            if reply.finish_reason == "length" and (more := self._limit(most_tokens)) > limit:
                reply = self._within(more, messages, parameters, on_outage)
        except ContentFilterError as error:
            raise RefusedError(self._reason(error)) from None
        except EndpointError as error:
            if _NO_PICTURES.search(str(error)):
                raise NoPicturesError(self._reason(error)) from None
            self._check_it_works(on_outage)
            raise RefusedError(self._reason(error)) from None
        return reply

    def _limit(self, most_tokens: int | None) -> int:
        allowed = self.model.max_tokens + self.model.thinking_tokens * self._thinks
        return min(most_tokens or allowed, allowed)

    def _check_it_works(self, on_outage: Callable[[], None]) -> None:
        """Some servers refuse a wrong key, model or account just as they do a bad request."""
        try:
            self._within(16, _PROBE, {}, on_outage)
        except EndpointError as error:
            cause = f"{self.title} refuses every call: {self._reason(error)}"
            raise ServedModelError(cause) from None

    def _within(
        self,
        limit: int,
        messages: Messages,
        parameters: Mapping[str, object],
        on_outage: Callable[[], None],
    ) -> ChatReply:
        """The limit on tokens is the host's, so it gives way if the server objects to it."""
        while True:
            name = self._limit_name
            try:
                return self._patiently(messages, {**parameters, name: limit}, on_outage)
            except RefusalError as error:
                # OpenAI's reasoning models insist on a newer name, which many servers ignore.
                if name == "max_tokens" and "max_completion_tokens" in str(error):
                    self._limit_name = "max_completion_tokens"
                elif limit > _FEWEST_TOKENS and _TOO_MANY_TOKENS.search(str(error)):
                    limit //= 2
                else:
                    raise

    def _patiently(
        self, messages: Messages, parameters: Mapping[str, object], on_outage: Callable[[], None]
    ) -> ChatReply:
        """Wait out an outage. An EndpointError from here may be this request's own fault."""
        began, pause, crashes, denied = None, _FIRST_PAUSE, 0, False
        while True:
            try:
                return self._once(messages, parameters)
            except RefusalError:
                raise
            except (OutageError, BadReplyError) as error:
                # llama.cpp, for one, answers 500 to a request that it cannot handle.
                crashed = error.status == 500 and not _OVERLOADED.search(str(error))
                if crashed and _NO_PICTURES.search(str(error)):
                    raise
                crashes = crashes + 1 if crashed and self._answers_others(crashes - 1) else 0
                if crashes >= _CRASHES_TO_BLAME:
                    raise
                on_outage()
                began = began or time.monotonic()
                self._wait(error, time.monotonic() - began, pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
            except EndpointError as error:
                # A 403 or a 404 can be about one request too, as when it asks for `logprobs`.
                if not self._answers_others(1):
                    cause = f"{self.title} is set up wrongly: {self._reason(error)}"
                    raise ServedModelError(cause) from None
                if denied:
                    raise
                denied = True

    def _answers_others(self, calls: int) -> bool:
        """More calls are asked for each time, so that a flaky server does not pass by luck."""
        try:
            for _ in range(calls):
                self._once(_PROBE, {self._limit_name: 16})
        except EndpointError:
            return False
        return True

    def _wait(self, error: EndpointError, waited: float, pause: float) -> None:
        self._has_answered |= error.status is not None
        patience = self.model.outage_seconds
        if not self._has_answered:
            patience = min(patience, self.model.first_contact_seconds or patience)
        if waited >= patience:
            raise ServedModelError(
                f"{self.title} has not worked for {patience:g} s: {self._reason(error)}. "
                "Check its server and its `url`, and then resume the run"
            ) from None
        if not self._down:
            self._down = True
            logger.warning(
                "waiting up to %g s for %s: %s", patience, self.title, self._reason(error)
            )
        # Calls that failed together should not all come back together.
        pause = max(pause * random.uniform(0.5, 1), error.retry_after or 0)
        wait([self._closed], min(pause, patience - waited))

    def _once(self, messages: Messages, parameters: Mapping[str, object]) -> ChatReply:
        body: Future[dict[str, Any]] = Future()

        def request() -> None:
            try:
                body.set_result(self._endpoint.request(messages, **parameters))
            except BaseException as error:
                body.set_exception(error)

        # In a thread, so that `close` need not wait for a server that has hung.
        if not self._closed.done():
            threading.Thread(target=request, daemon=True).start()
            wait([body, self._closed], return_when=FIRST_COMPLETED)
        if not body.done():
            raise HostError(f"the call to {self.title} was stopped")
        reply = _chat_reply(body.result())
        self._has_answered, self._down = True, False
        return reply

    def _reason(self, error: EndpointError) -> str:
        address = urlsplit(self.model.url)
        names = (self.model.url, address.netloc, address.hostname or address.netloc)
        pattern = "|".join(map(re.escape, names))
        return re.sub(rf"\b({pattern})\b", "[server]", str(error), flags=re.IGNORECASE)


def _chat_reply(body: dict[str, Any]) -> ChatReply:
    match body:
        case {"choices": [{"finish_reason": "error" | "abort"}, *_]}:
            raise OutageError("the server broke off its reply")
        case {"choices": [{"finish_reason": "content_filter"}, *_]}:
            raise ContentFilterError("a content filter held the reply back")
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            text = _text(message.get("content") or message.get("refusal"))
            reasoning = _text(message.get("reasoning_content") or message.get("reasoning"))
            thought = bool(reasoning) or text.lstrip().startswith("<think>") or _hid_thinking(body)
            finish = _text(choice.get("finish_reason")) or "stop"
            return ChatReply(
                text, reasoning, finish, choice.get("logprobs"), Usage.of(body), thought
            )
    raise BadReplyError("its reply is not a chat completion; does its URL lack the /v1?")


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _hid_thinking(body: dict[str, Any]) -> bool:
    match body:
        case {"usage": {"completion_tokens_details": {"reasoning_tokens": int(tokens)}}}:
            return tokens > 0
    return False

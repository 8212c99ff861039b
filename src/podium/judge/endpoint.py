"""A judge behind any OpenAI-compatible server."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from podium import extras
from podium.audio import Case, JudgeError, JudgeInfo
from podium.files import InputError
from podium.judge import prompt
from podium.judge.settings import KEY_VARIABLE, JudgeSettings

_BYTES_A_TOKEN = 4
_TOKENS_A_VERDICT = 8
_LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Usage:
    """Calls, and the tokens that they carry each way."""

    calls: int = 0
    sent: int = 0
    received: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls, self.sent + other.sent, self.received + other.received
        )


class EndpointJudge:
    """Asks a served model for its verdicts, in a call of its own for each run."""

    def __init__(self, settings: JudgeSettings) -> None:
        extras.require("endpoint", "An endpoint judge")
        self._settings = settings
        self._key = _key(settings)
        self._lock = threading.Lock()
        self._client: Any = None
        self._takes_a_schema = True
        self.concurrency = settings.concurrency
        self.usage = Usage()
        """What the server has counted so far, unreadable replies included."""
        # Two servers may give different models one name. A digest tells them apart, and keeps a
        # private address off the leaderboard.
        server = hashlib.sha256(str(settings.url).encode()).hexdigest()[:12]
        warmth = f", temperature {settings.temperature:g}" if settings.temperature else ""
        self.info = JudgeInfo(
            name=str(settings.model),
            revision=settings.revision or server,
            prompt_version=prompt.PROMPT_VERSION + warmth,
            runs="calls",
            estimate=bool(settings.estimate),
        )

    def forecast(self, cases: Iterable[Case]) -> Usage:
        """Roughly what these cases will cost. Only the server knows its tokenizer."""
        total = Usage()
        for case in cases:
            if case.chain.strip():
                size = sum(len(turn["content"].encode()) for turn in prompt.messages(case))
                total += Usage(1, size // _BYTES_A_TOKEN, case.criteria * _TOKENS_A_VERDICT)
        return total

    def assess(self, case: Case) -> Sequence[float]:
        if not case.chain.strip():
            return [0.0] * case.criteria
        reply = self._call(case)
        counted = getattr(reply, "usage", None)
        sent, received = (getattr(counted, f"{s}_tokens", 0) or 0 for s in ("prompt", "completion"))
        with self._lock:
            self.usage += Usage(1, sent, received)
        if not getattr(reply, "choices", None):
            raise ValueError("the reply is not a chat completion; does the URL lack its /v1?")
        choice = reply.choices[0]
        if choice.finish_reason == "length":
            raise ValueError("the reply was cut off; the server's limit on tokens may be too low")
        return prompt.verdicts(choice.message.content or "", case.criteria)

    def _call(self, case: Case) -> Any:
        import openai

        schema = self._takes_a_schema
        try:
            return self._connected().chat.completions.create(
                model=self._settings.model,
                messages=prompt.messages(case),
                temperature=self._settings.temperature,
                **({"response_format": prompt.response_format(case.criteria)} if schema else {}),
            )
        except openai.APIStatusError as error:
            about_schema = any(word in error.message for word in ("response_format", "json_schema"))
            if schema and about_schema and error.status_code in (400, 422):
                # The prompt spells out the same form, for servers without structured output.
                self._takes_a_schema = False
                return self._call(case)
            cause = f"the endpoint answered {error.status_code}: {_said(error.body)}"
            if error.status_code in (401, 403):
                cause = f"check {KEY_VARIABLE}; {cause}"
        except openai.APITimeoutError:
            cause = f"the endpoint gave no reply in {self._settings.timeout:g} s"
        except openai.APIConnectionError as error:
            cause = f"the endpoint cannot be reached: {error.__cause__ or error}"
        # The client has waited and retried as far as is any use, so this is final. Servers echo
        # keys, which is why the original error is not passed on.
        cause = cause.replace(self._key, "[key]") if self._key else cause
        raise JudgeError(cause[:_LONGEST_MESSAGE])

    def _connected(self) -> Any:
        from openai import OpenAI

        with self._lock:
            # The client backs off on 408, 409, 429, 5xx and time-outs, and obeys Retry-After.
            self._client = self._client or OpenAI(
                base_url=self._settings.url,
                api_key=self._key or "none",
                timeout=self._settings.timeout,
                max_retries=self._settings.retries,
            )
            return self._client


def _key(settings: JudgeSettings) -> str:
    """OpenAI's own variable serves for OpenAI alone, so that it never goes to another host."""
    address = urlsplit(str(settings.url))
    theirs = (address.scheme, address.hostname) == ("https", "api.openai.com")
    key = os.environ.get(KEY_VARIABLE) or (os.environ.get("OPENAI_API_KEY", "") if theirs else "")
    if not (key.isascii() and key.strip().isprintable()):
        raise InputError("the endpoint's key holds a character that no key has; copy it again")
    return key.strip()


def _said(body: object) -> str:
    if isinstance(body, dict):
        return str(body.get("message") or body.get("detail") or json.dumps(body))
    return str(body or "no reason given")

"""A model behind any OpenAI-compatible server."""

import os
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator

from podium import extras
from podium.files import InputError
from podium.listeners.failures import ItemError, UnavailableError
from podium.models.addresses import base_address

KEY_VARIABLE = "PODIUM_ENDPOINT_KEY"

_ABOUT_THE_REQUEST = (400, 413, 422)
_LONGEST_MESSAGE = 300

Url = Annotated[str, AfterValidator(lambda url: base_address(url, KEY_VARIABLE))] | None
"""A setting that may say where an endpoint's routes are."""


class Endpoint:
    """Its key is no setting, since settings are logged: it is read from `PODIUM_ENDPOINT_KEY`."""

    def __init__(self, url: str, model: str, *, timeout: float = 300, retries: int = 4) -> None:
        extras.require("endpoint", "A model behind an endpoint")
        from openai import OpenAI

        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has; copy it again")
        self._model, self._timeout = model, timeout
        # The client backs off on 408, 409, 429, 5xx and time-outs, and obeys Retry-After.
        self._client: Any = OpenAI(
            base_url=url, api_key=self._key or "none", timeout=timeout, max_retries=retries
        )

    def chat(self, messages: Sequence[Mapping[str, object]], **options: object) -> Any:
        """The first choice of a chat completion, as the `openai` client gives it."""
        import openai

        failure: type[Exception] = UnavailableError
        cause = "the endpoint's reply is not a chat completion; does its URL lack the /v1?"
        try:
            create = self._client.chat.completions.create
            reply = create(model=self._model, messages=messages, **options)
            if getattr(reply, "choices", None) and getattr(reply.choices[0], "message", None):
                return reply.choices[0]
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else None
            cause = f"the endpoint answered {error.status_code}: {said or error.body}"
            if error.status_code in (401, 403):
                cause = f"check {KEY_VARIABLE}; {cause}"
            elif error.status_code in _ABOUT_THE_REQUEST:
                failure = ItemError
        except openai.APITimeoutError:
            cause = f"the endpoint gave no reply in {self._timeout:g} s"
        except openai.APIConnectionError as error:
            cause = f"the endpoint cannot be reached: {error.__cause__ or error}"
        except ValueError:
            cause = "the endpoint's reply is not valid JSON"
        # Servers echo keys, which is why the original error is not passed on.
        cause = cause.replace(self._key, "[key]") if self._key else cause
        raise failure(cause[:_LONGEST_MESSAGE])

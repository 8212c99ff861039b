"""The gateway: a sealed program's only way out, to the served models that it declares."""

import json
import secrets
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus

from podium.arena.sandbox.log import Log
from podium.arena.sandbox.service import CallControl
from podium.arena.served.chat_request import ChatRequest
from podium.arena.served.client import ChatReply, RefusedError, ServedClient
from podium.arena.served.http_server import Exchange, RequestError, serving
from podium.arena.served.settings import offered_name
from podium.errors import HostError
from podium.files import quote, some
from podium.models import Usage


@dataclass(eq=False)
class _Forwarded:
    """A call that has gone to the server."""

    met_outage: bool = False
    point_is_over: bool = False

    def note_outage(self) -> None:
        self.met_outage = True


class Gateway:
    """Checks, caps and forwards one program's chat calls, over all the lives of that program."""

    def __init__(self, clients: Mapping[str, ServedClient], log: Log, *, sealed: bool) -> None:
        self._clients, self._log, self._sealed = clients, log, sealed
        self._changed = threading.Condition()
        self._spent: dict[str, Usage] = {}
        self._in_flight: set[_Forwarded] = set()
        self._lost = self._told_of_dropping = False
        self._fault: HostError | None = None

    @contextmanager
    def serve(self, listener: socket.socket, call: CallControl) -> Iterator[dict[str, str]]:
        """A `Service`. The token keeps other users out when there is no sandbox."""
        token = f"podium-{secrets.token_hex(16)}"
        # With no sandbox the program inherits Podium's environment, and so the real keys.
        keys = [] if self._sealed else [each.model.key_env for each in self._clients.values()]
        with serving(listener, token, partial(self._chat, call)):
            yield dict.fromkeys(filter(None, keys), "") | {
                "OPENAI_BASE_URL": f"http://127.0.0.1:{listener.getsockname()[1]}/v1",
                "OPENAI_API_KEY": token,
            }

    def end_point(self) -> bool:
        """Renew the caps, and say whether an outage kept a reply from the program.

        If so, this returns once the outage is over. Raises HostError if the server was at fault.
        """
        with self._changed:
            unfinished = set(self._in_flight)
            for forwarded in unfinished:
                forwarded.point_is_over = True
            self._changed.wait_for(lambda: self._fault or not unfinished & self._in_flight)
            lost, fault = self._lost, self._fault
            self._spent, self._lost, self._fault = {}, False, None
        if fault:
            raise fault
        return lost

    def _chat(self, call: CallControl, body: bytes, exchange: Exchange) -> None:
        try:
            request = ChatRequest.parse(body)
        except ValueError as error:
            raise RequestError(HTTPStatus.BAD_REQUEST, str(error)) from None
        if (name := offered_name(request.model, self._clients)) is None:
            cause = f"{quote(request.model)} is not in this entry's `served_models`"
            raise RequestError(HTTPStatus.NOT_FOUND, f"{cause}: {some(self._clients, 10)}")
        if request.model_extra and not self._told_of_dropping:
            self._told_of_dropping = True
            dropped = some(map(quote, request.model_extra), 10)
            self._log.write(f"The gateway does not pass on {dropped}\n".encode())
        with self._admitted(name, exchange) as forwarded:
            reply = self._forward(name, request, forwarded, call)
        completion = _completion(name, reply, streamed=bool(request.stream))
        if request.stream:
            exchange.reply(f"data: {completion}\n\ndata: [DONE]\n\n", "text/event-stream")
        else:
            exchange.reply(completion)

    @contextmanager
    def _admitted(self, name: str, exchange: Exchange) -> Iterator[_Forwarded]:
        model, forwarded = self._clients[name].model, _Forwarded()
        with self._changed:
            spent = self._spent.get(name, Usage())
            tokens = spent.sent + spent.received
            if spent.calls >= model.calls_per_point or tokens >= model.tokens_per_point:
                caps = f"{model.calls_per_point:,} calls or {model.tokens_per_point:,} tokens"
                cause = f"this point has had its limit of {caps} from {quote(name)}"
                raise RequestError(HTTPStatus.TOO_MANY_REQUESTS, cause)
            self._spent[name] = spent + Usage(calls=1)
            self._in_flight.add(forwarded)
        try:
            yield forwarded
        finally:
            with self._changed:
                too_late = forwarded.point_is_over or exchange.abandoned
                self._lost |= forwarded.met_outage and too_late
                self._in_flight.remove(forwarded)
                self._changed.notify_all()

    def _forward(
        self, name: str, request: ChatRequest, forwarded: _Forwarded, call: CallControl
    ) -> ChatReply:
        messages = [message.for_server() for message in request.messages]
        most = request.max_completion_tokens or request.max_tokens
        try:
            # Until a server answers, a slow one cannot be told from one that has hung.
            with call.paused():
                reply = self._clients[name].chat(
                    messages, request.parameters, most, forwarded.note_outage
                )
        except RefusedError as error:
            raise RequestError(HTTPStatus.BAD_REQUEST, str(error)) from None
        except Exception as error:
            unexpected = HostError(f"the gateway failed with a {type(error).__name__}")
            self._fault = error if isinstance(error, HostError) else unexpected
            call.fail(self._fault)
            raise RequestError(HTTPStatus.SERVICE_UNAVAILABLE, "the host is at fault") from None
        with self._changed:
            used = Usage(0, reply.usage.sent, reply.usage.received)
            self._spent[name] = self._spent.get(name, Usage()) + used
        return reply


def _completion(name: str, reply: ChatReply, *, streamed: bool) -> str:
    """The reply in OpenAI's form, built anew so that it tells nothing of the server."""
    message = {"role": "assistant", "content": reply.text}
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    choice = {"index": 0, "finish_reason": reply.finish_reason, "logprobs": reply.logprobs}
    sent, received = reply.usage.sent, reply.usage.received
    tokens = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
    return json.dumps(
        {
            "id": f"chatcmpl-{secrets.token_hex(8)}",
            "object": "chat.completion.chunk" if streamed else "chat.completion",
            "created": 0,
            "model": name,
            "choices": [choice | {"delta" if streamed else "message": message}],
            "usage": tokens,
        }
    )

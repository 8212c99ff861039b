"""Requests and replies: Podium's JSON lines, and the bodies of the organisers' HTTP protocol."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from .player import BonusReply, TossupReply


class Player(Protocol):
    """The Middleweight player speaks these protocols too."""

    def tossup(self, question_text: str, images: Sequence[object] = ()) -> TossupReply: ...

    def bonus(self, leadin: str, part: str, images: Sequence[object] = ()) -> BonusReply: ...


class RequestError(ValueError):
    """A request that does not follow its protocol."""


def parse_request(data: bytes) -> dict[str, Any]:
    try:
        request = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"the request is not valid JSON ({error})") from None
    if not isinstance(request, dict):
        raise RequestError("the request must be a JSON object")
    return request


def answer_lines(player: Player, lines: Iterable[bytes]) -> Iterator[str]:
    """One reply for each request. A bad request gets an empty answer, so the next one can go on."""
    for line in filter(bytes.strip, lines):
        reply: dict[str, object] = {}
        try:
            request = parse_request(line)
            if "id" in request:
                reply["id"] = request["id"]
            if request.get("type") == "tossup":
                reply.update(player.tossup(_text(request, "question_text"), _images(request)))
            elif request.get("type") == "bonus":
                reply.update(bonus_call(player, request))
            else:
                raise RequestError("`type` should be tossup or bonus")
        except RequestError as error:
            reply.update(answer="", error=str(error))
        yield json.dumps(reply)


def tossup_call(player: Player, request: Mapping[str, Any]) -> dict[str, Any]:
    """One call of the `quizbowl-tossup` pipeline."""
    said = player.tossup(_text(request, "question_text"), _images(request))
    buzz = said["commit"] == "commit"
    return {"answer": said["answer"], "confidence": said["confidence"], "buzz": buzz}


def bonus_call(player: Player, request: Mapping[str, Any]) -> dict[str, Any]:
    """One call of the `quizbowl-bonus` pipeline."""
    leadin, part = _text(request, "leadin", needed=False), _text(request, "part")
    return dict(player.bonus(leadin, part, _images(request)))


def predict_tossup(player: Player, request: Mapping[str, Any]) -> dict[str, Any]:
    if "question_runs" not in request:
        return tossup_call(player, {**request, **_sent(request)})
    outputs = []
    for number, run in enumerate(_rows(request, "question_runs", "text"), 1):
        text = _text(run, "text")
        said = tossup_call(player, {"question_text": text, **_sent(run)})
        place = {"run_idx": number, "token_position": len(text.split())}
        outputs.append({"guess": said.pop("answer"), **said, **place})
    return {"qid": request.get("qid"), "run_outputs": outputs}


def predict_bonus(player: Player, request: Mapping[str, Any]) -> dict[str, Any]:
    """The organisers' harness sends the parts' answers too, and they are never read."""
    if "parts" not in request:
        return bonus_call(player, {**request, **_sent(request)})
    outputs = []
    for number, part in enumerate(_rows(request, "parts", "question"), 1):
        text = _text(part, "question" if "question" in part else "text")
        said = bonus_call(player, {"leadin": request.get("leadin"), "part": text, **_sent(part)})
        outputs.append({"number": part.get("number", number), "guess": said.pop("answer"), **said})
    return {"qid": request.get("qid"), "part_outputs": outputs}


def _images(request: Mapping[str, Any]) -> list[object]:
    images = request.get("images") or []
    return images if isinstance(images, list) else [images]


def _sent(request: Mapping[str, Any]) -> dict[str, list[object]]:
    """Over HTTP a picture is a data URI. A caller may not have the server open one of its files."""
    uris = (each if str(each).startswith("data:") else "data:," for each in _images(request))
    return {"images": list(uris)}


def _rows(request: Mapping[str, Any], key: str, text_key: str) -> list[dict[str, Any]]:
    rows = request[key]
    if not isinstance(rows, list) or not all(isinstance(row, dict | str) for row in rows):
        raise RequestError(f"`{key}` should be a list of objects")
    return [{text_key: row} if isinstance(row, str) else row for row in rows]


def _text(request: Mapping[str, Any], key: str, *, needed: bool = True) -> str:
    if needed and key not in request:
        raise RequestError(f"`{key}` is missing")
    text = request.get(key)
    if not isinstance(text, str | None):
        raise RequestError(f"`{key}` should be text")
    return text or ""

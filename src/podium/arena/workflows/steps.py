"""One step of a workflow, as a chat call."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from podium.arena.failures import CallError, Cause
from podium.arena.served.client import ChatReply, NoPicturesError, RefusedError, ServedClient
from podium.arena.systems.interface import picture_uri
from podium.arena.workflows.replies import probability, read_fields
from podium.arena.workflows.schema import Step
from podium.arena.workflows.workflow import Workflow
from podium.errors import ServedModelError
from podium.files import quote
from podium.models import json_format

_ABOUT_SCHEMAS = re.compile(r"response_format|json.?schema|structured output", re.IGNORECASE)


class Pictures(tuple[Path, ...]):
    """The value of a picture variable."""


class StepResult(NamedTuple):
    """A step's variables, and the probability of its reply if the buzzer needs that."""

    variables: dict[str, object]
    probability: float | None


class StepCaller:
    """Asks a served model for one step. It learns what the server refuses, and leaves that out."""

    def __init__(
        self, workflow: Workflow, step: Step, client: ServedClient, warn: Callable[[str], None]
    ) -> None:
        self._step, self._client, self._warn = step, client, warn
        self._where = f"step {quote(step.id)}"
        self._logprobs = workflow.needs_probability(step)
        self._used = [each for each in step.output_fields if step.variable(each) in workflow.used]
        fields = {field.name: field.json_schema for field in step.output_fields}
        self._format = json_format("outputs", fields, strict=True)
        self._refused: frozenset[str] = frozenset(
            name for name in ("json_schema", "pictures") if getattr(client.model, name) is False
        )

    def call(self, variables: Mapping[str, object]) -> StepResult:
        """Raises CallError if the reply is of no use, and HostError if the server is at fault."""
        inputs = [(f.name, f.transformed(variables[f.variable])) for f in self._step.input_fields]
        lines = [f"{name}: {value}" for name, value in inputs if not isinstance(value, Pictures)]
        pictures = [path for _, value in inputs if isinstance(value, Pictures) for path in value]
        reply = self._ask("Inputs: \n" + "\n".join(lines), list(dict.fromkeys(pictures)))
        likelihood = probability(reply.logprobs) if self._logprobs else None
        if self._logprobs and likelihood is None and reply.text:
            raise self._no_logprobs()
        try:
            values = read_fields(reply.text, self._used, cut_off=reply.finish_reason == "length")
        except ValueError as error:
            raise CallError(Cause.NONSENSE, f"{self._where}: {error}") from None
        made = {self._step.variable(f): f.transformed(values[f.name]) for f in self._used}
        return StepResult(made, likelihood)

    def _ask(self, text: str, pictures: Sequence[Path]) -> ChatReply:
        refused = self._refused
        while True:
            shown = () if "pictures" in refused else pictures
            parameters = self._parameters(refused)
            try:
                reply = self._client.chat(self._messages(text, shown, refused), parameters)
            except RefusedError as refusal:
                refused |= {self._to_leave_out(refusal, parameters, bool(shown))}
                continue
            for name in refused - self._refused:
                self._warn(f"{self._client.title} refuses {name}, so {self._where} goes without")
            self._refused |= refused
            return reply

    def _to_leave_out(self, refusal: RefusedError, sent: Mapping[str, Any], pictures: bool) -> str:
        """What the server objects to, if the step can do without it."""
        reason = str(refusal)
        if "logprobs" in sent and re.search(r"log.?prob", reason, re.IGNORECASE):
            raise self._no_logprobs()
        if "temperature" in sent and "temperature" in reason:
            return "temperature"
        if "response_format" in sent and _ABOUT_SCHEMAS.search(reason):
            return "json_schema"
        if pictures and isinstance(refusal, NoPicturesError) and not self._client.model.pictures:
            return "pictures"
        if pictures and re.search("image|modal|answered 413", reason, re.IGNORECASE):
            # The pictures, their number and their size are the host's.
            raise ServedModelError(f"{self._client.title} should take pictures, but {reason}")
        raise CallError(Cause.ERROR, f"{self._where}: {self._client.title} refused it: {reason}")

    def _parameters(self, refused: frozenset[str]) -> dict[str, object]:
        parameters: dict[str, object] = {"logprobs": True} if self._logprobs else {}
        if self._step.temperature is not None and "temperature" not in refused:
            parameters["temperature"] = self._step.temperature
        if "json_schema" not in refused:
            parameters["response_format"] = self._format
        return parameters

    def _messages(
        self, text: str, pictures: Sequence[Path], refused: frozenset[str]
    ) -> list[dict[str, object]]:
        prompt = self._step.system_prompt
        if "json_schema" in refused:
            schema = json.dumps(self._format["json_schema"]["schema"], ensure_ascii=False)
            prompt += f"\n\nReply with one JSON object, and nothing else, in this schema: {schema}"
        parts = [{"type": "text", "text": text}, *map(_picture_part, pictures)]
        system: list[dict[str, object]] = [{"role": "system", "content": prompt}] if prompt else []
        return [*system, {"role": "user", "content": parts if pictures else text}]

    def _no_logprobs(self) -> ServedModelError:
        return ServedModelError(
            f"{self._client.title} gives no log probabilities, which {self._where} needs for the "
            "buzzer's `prob_threshold`. Serve it from a server that gives them, or set "
            "`logprobs = false` for it, so that such workflows are refused at once"
        )


def _picture_part(path: Path) -> dict[str, object]:
    return {"type": "image_url", "image_url": {"url": picture_uri(path)}}

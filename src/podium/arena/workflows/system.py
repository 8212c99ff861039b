"""Playing an entry's workflows."""

import time
from collections.abc import Mapping
from pathlib import Path

from podium.arena.artifacts.artifact import Artifact
from podium.arena.failures import CallError, Cause, host_faults
from podium.arena.limits import Limits
from podium.arena.served.client import ServedClient
from podium.arena.served.settings import offered_name
from podium.arena.served.systems import ServedSystem
from podium.arena.systems.interface import Call, Identity, Kind, Reply
from podium.arena.workflows.schema import Step
from podium.arena.workflows.steps import Pictures, StepCaller
from podium.arena.workflows.workflow import Workflow
from podium.files import quote
from podium.quizbowl.run_rows import usable_confidence


class WorkflowSystem(ServedSystem):
    """A workflow is data that Podium itself follows, so it is sealed without a sandbox."""

    longest_side = 768

    def __init__(
        self, artifact: Artifact, identity: Identity, limits: Limits, pictures: Path
    ) -> None:
        super().__init__(artifact.settings.name, identity, limits, pictures, artifact.served_models)
        self.size_bytes, self.sandboxed = artifact.size_bytes, True
        self.concurrency = min(model.concurrency for model in artifact.served_models.values())
        assert artifact.workflow is not None
        workflows, warn = artifact.workflow.workflows, self.warnings.append
        self._workflows = {each.kind: each for each in workflows}
        self._callers = {
            each.kind: [StepCaller(each, step, self._client(step), warn) for step in each.steps]
            for each in workflows
        }

    def now(self) -> float:
        """The rest of a call is spent waiting for the host's servers, at no cost to the entry."""
        return time.thread_time()

    def prepare(self, kind: Kind, seconds_left: float) -> None:
        """It has nothing to start."""

    def stop(self) -> None:
        """It has no process."""

    def ask(self, call: Call, seconds_left: float) -> Reply:
        variables, probability = self._inputs(call), 0.0
        try:
            with host_faults("read a picture"):
                for caller in self._callers[call.kind]:
                    result = caller.call(variables)
                    variables |= result.variables
                    probability = result.probability or probability
            return _reply(self._workflows[call.kind], variables, probability)
        except CallError as error:
            self.log.write(f"{error.detail}\n".encode(errors="replace"))
            raise

    def _client(self, step: Step) -> ServedClient:
        return self.clients[offered_name(step.model_name, self.clients) or step.model_name]

    def _inputs(self, call: Call) -> dict[str, object]:
        text, names = call.steps[-1]
        own = Pictures(self.pictures / name for name in names if name not in call.leadin_pictures)
        if call.kind == "tossup":
            return {"question_text": text, "question_images": own}
        shared = Pictures(self.pictures / name for name in call.leadin_pictures)
        return {"leadin": call.leadin, "part": text, "leadin_images": shared, "part_images": own}


def _reply(workflow: Workflow, variables: Mapping[str, object], probability: float) -> Reply:
    given = {name: variables[variable] for name, variable in workflow.outputs if variable}
    confidence, commit = _number(given.get("confidence")), False
    if workflow.buzzer:
        if confidence is None:
            cause = f"`confidence` should be a number, not {quote(given['confidence'])}"
            raise CallError(Cause.NONSENSE, cause)
        commit = workflow.buzzer.commits(confidence, probability)
    answer, explanation = _text(given["answer"]), _text(given.get("explanation", ""))
    return Reply(answer, commit, usable_confidence(confidence), explanation)


def _number(value: object) -> float | None:
    """A confidence is text if its field was left with the default type."""
    try:
        return float(value) if isinstance(value, str | int | float) else None
    except (ValueError, OverflowError):
        return None


def _text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

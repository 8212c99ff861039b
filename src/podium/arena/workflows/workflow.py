"""A workflow for one task, checked so that nothing in it can go wrong during play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from podium.arena.workflows.schema import (
    FUNCS,
    LISTS,
    PICTURES,
    Buzzer,
    InputField,
    OutputField,
    Outputs,
    Part,
    Step,
)
from podium.files import InputError, Problem, Problems, quote, some
from podium.files.problems import causes

MOST_STEPS = 20

INPUTS = {
    "tossup": {"question_text": "str", "question_images": PICTURES},
    "bonus": {"leadin": "str", "part": "str", "leadin_images": PICTURES, "part_images": PICTURES},
}
"""The variables that each task provides, with their types."""

P = TypeVar("P", bound=Part)


@dataclass(frozen=True)
class Workflow:
    """`steps` are in the order in which they run. A bonus has no `buzzer`."""

    file: Path
    kind: str
    steps: tuple[Step, ...]
    outputs: Outputs
    buzzer: Buzzer | None

    @cached_property
    def used(self) -> frozenset[str | None]:
        """The variables that a step or the entry's reply reads."""
        inputs = (field.variable for step in self.steps for field in step.input_fields)
        return frozenset({*inputs, *dict(self.outputs).values()})

    def needs_probability(self, step: Step) -> bool:
        gives_answer = self.outputs.answer in map(step.variable, step.output_fields)
        return gives_answer and bool(self.buzzer and (self.buzzer.prob_threshold or 0) > 0)


def is_workflow(document: object) -> bool:
    """Whether a file's data is meant as a workflow, be it a good one or not."""
    return isinstance(document, dict) and not document.keys().isdisjoint({"workflow", "steps"})


def parse_workflow(document: object, file: Path) -> Workflow:
    """Raises InputError, with every fault and the step that has it."""
    body = document.get("workflow", document) if isinstance(document, dict) else None
    if not (isinstance(document, dict) and isinstance(body, dict) and "steps" in body):
        cause = "is not a workflow: it has no `steps`, at its top or under `workflow`"
        raise InputError(Problem(cause, file))
    with Problems() as problems:
        with problems.gather():
            steps = _steps(body["steps"], file)
        outputs = _parsed(Outputs, body.get("outputs") or {}, "`outputs`", file)
    kind = _kind(document.get("competition_type"), body.get("inputs"), steps, file)
    if kind == "tossup":
        outputs = outputs.model_copy(update={"explanation": None})
    with Problems() as problems:
        for cause in _variable_faults(kind, steps, outputs):
            problems.add(cause, file)
        with problems.gather():
            steps = _in_order(steps, file)
        given = body.get("buzzer") or {}
        buzzer = _parsed(Buzzer, given, "`buzzer`", file) if kind == "tossup" else None
    return Workflow(file, kind, tuple(steps), outputs, buzzer)


def _parsed(part: type[P], given: object, where: str, file: Path) -> P:
    try:
        return part.model_validate(given)
    except ValidationError as error:
        raise InputError(*(Problem(f"{where}: {cause}", file) for cause in causes(error))) from None


def _steps(given: Any, file: Path) -> list[Step]:
    if isinstance(given, dict):
        given = [{"id": key} | step if type(step) is dict else step for key, step in given.items()]
    if not (isinstance(given, list) and 0 < len(given) <= MOST_STEPS):
        raise InputError(Problem(f"`steps` should be a list of 1 to {MOST_STEPS} steps", file))
    steps: dict[str, Step] = {}
    with Problems() as problems:
        for number, each in enumerate(given, 1):
            named = each.get("id") if isinstance(each, dict) else None
            where = f"step {quote(named)}" if named else f"step number {number}"
            with problems.gather():
                step = _parsed(Step, each, where, file)
                if steps.setdefault(step.id, step) is not step:
                    problems.add(f"{where}: another step has the same `id`", file)
    return list(steps.values())


def _kind(stated: object, inputs: object, steps: Sequence[Step], file: Path) -> str:
    """A bare workflow states no task, so its inputs tell, or else those that its steps read."""
    if stated:
        if (kind := str(stated).strip().lower()) in INPUTS:
            return kind
        cause = f"`competition_type` should be tossup or bonus, not {quote(stated)}"
        raise InputError(Problem(cause, file))
    read = [field.variable for step in steps for field in step.input_fields]
    for names in (inputs if isinstance(inputs, list) else [], read):
        kinds = [kind for kind, given in INPUTS.items() if any(name in names for name in given)]
        if len(kinds) == 1:
            return kinds[0]
    choice = " or ".join(f"a {kind} ({', '.join(given)})" for kind, given in INPUTS.items())
    raise InputError(Problem(f"`inputs` should be those of one task: {choice}", file))


def _variable_faults(kind: str, steps: Sequence[Step], outputs: Outputs) -> Iterator[str]:
    made: dict[str, str] = {}
    for step in steps:
        for output in step.output_fields:
            yield from _func_faults(step, output, output.type)
            made[step.variable(output)] = FUNCS[output.func].gives if output.func else output.type
    types = INPUTS[kind] | made
    for step in steps:
        for field in step.input_fields:
            if field.variable in types:
                yield from _func_faults(step, field, types[field.variable])
            else:
                yield f"step {quote(step.id)}: {_unknown(field.variable, types)}"
    for name, variable in outputs:
        if variable and variable not in made:
            yield f"`outputs.{name}`: {_unknown(variable, made)}"
    if kind == "tossup" and not outputs.confidence:
        yield "`outputs`: `confidence` is missing, and the buzzer needs it"
    elif made.get(outputs.confidence or "") in LISTS:
        yield f"`outputs.confidence`: {quote(outputs.confidence)} is a list, not a number"


def _func_faults(step: Step, field: InputField | OutputField, given: str) -> Iterator[str]:
    if field.func and given not in FUNCS[field.func].takes:
        cause = f"`{field.func}` does not work on {quote(field.name)}, whose type is {given}"
        yield f"step {quote(step.id)}: {cause}"


def _unknown(variable: str, known: Mapping[str, str]) -> str:
    return f"there is no variable {quote(variable)}; the choice is {some(map(quote, known), 10)}"


def _in_order(steps: Sequence[Step], file: Path) -> list[Step]:
    by_id = {step.id: step for step in steps}
    maker = {step.variable(field): step.id for step in steps for field in step.output_fields}
    needs = {
        step.id: [maker[field.variable] for field in step.input_fields if field.variable in maker]
        for step in steps
    }
    try:
        return [by_id[each] for each in TopologicalSorter(needs).static_order()]
    except CycleError as error:
        cycle = " needs ".join(f"step {quote(each)}" for each in reversed(error.args[1]))
        raise InputError(Problem(f"the steps form a cycle: {cycle}", file)) from None

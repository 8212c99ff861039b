"""A workflow entry: one file, or a folder or archive with a file for each task."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from podium.arena.artifacts.archives import list_archive
from podium.arena.artifacts.members import Member, space_taken
from podium.arena.served.settings import ServedModel, offered_name
from podium.arena.workflows.documents import parse_document
from podium.arena.workflows.workflow import Workflow, is_workflow, parse_workflow
from podium.files import InputError, Problem, Problems, quote
from podium.files.settings import settings_bytes
from podium.files.text import is_hidden

SUFFIXES = (".json", ".yaml", ".yml")

_MOST_FILES = 20


@dataclass(frozen=True)
class WorkflowEntry:
    """Only the workflows' own files are measured and hashed, since nothing can read the rest."""

    workflows: tuple[Workflow, ...]
    contents: Mapping[str, int]
    sha256: str

    def served_models(
        self, offered: Mapping[str, ServedModel], choice: str
    ) -> dict[str, ServedModel]:
        """Those that its steps call. If one is not offered, `choice` tells what there is."""
        found = {}
        with Problems() as problems:
            for workflow in self.workflows:
                for step in workflow.steps:
                    calls = f"step {quote(step.id)} calls the model {quote(step.model_name)}"
                    if (name := offered_name(step.model_name, offered)) is None:
                        problems.add(f"{calls}, but {choice}", workflow.file)
                    elif workflow.needs_probability(step) and not offered[name].logprobs:
                        lacking = "gives no log probabilities; drop the buzzer's `prob_threshold`"
                        problems.add(f"{calls}, which {lacking}", workflow.file)
                    else:
                        found[name] = offered[name]
        return found


def read_lone_workflow(file: Path) -> WorkflowEntry | None:
    """The workflow that a file holds, if it has a workflow's suffix. Its name does not count."""
    if file.suffix.lower() not in SUFFIXES or not file.is_file():
        return None
    data = settings_bytes(file)
    workflow = parse_workflow(parse_document(data, file), file)
    return WorkflowEntry((workflow,), {file.name: len(data)}, _sha256([data]))


def read_workflows(path: Path, paths: Iterable[str], most_bytes: int) -> WorkflowEntry | None:
    """The workflows at the top of a folder or an archive that holds these files, if any."""
    names = [name for name in sorted(paths) if _may_be_a_workflow(name)]
    if not 0 < len(names) <= _MOST_FILES:
        return None
    if path.is_dir():
        files = {name: settings_bytes(path / name) for name in names}
    else:
        files = list_archive(path, most_bytes, names).contents
    found: dict[str, Workflow] = {}
    with Problems() as problems:
        for name in names:
            with problems.gather():
                if name not in files:
                    raise InputError(Problem("is a link; put the file itself there", path / name))
                if is_workflow(document := parse_document(files[name], path / name)):
                    _add(parse_workflow(document, path / name), found)
    kept = {each.file.name: files[each.file.name] for each in found.values()}
    sizes = space_taken(Member(name, "file", len(data)) for name, data in kept.items())
    return WorkflowEntry(tuple(found.values()), sizes, _sha256(kept.values())) if found else None


def _may_be_a_workflow(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and "/" not in name and not is_hidden(name)


def _add(workflow: Workflow, by_kind: dict[str, Workflow]) -> None:
    if (first := by_kind.setdefault(workflow.kind, workflow)) is not workflow:
        cause = f"is a {workflow.kind} workflow, as is {first.file.name}; an entry has only one"
        raise InputError(Problem(cause, workflow.file))


def _sha256(files: Iterable[bytes]) -> str:
    digests = sorted(hashlib.sha256(data).digest() for data in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()

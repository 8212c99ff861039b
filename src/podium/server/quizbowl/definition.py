"""What quiz bowl adds to a competition file."""

from pathlib import Path
from typing import Self

from pydantic import Field

from podium import quizbowl
from podium.arena.limits import LimitsByClass, class_names
from podium.arena.served.settings import ServedModels
from podium.quizbowl.human_rules import HumanRules
from podium.server.competitions.definition import KindSettings, PhaseTable


class Settings(KindSettings):
    scoring: quizbowl.Rules = quizbowl.Rules()
    human_rules: HumanRules = HumanRules()
    limits: LimitsByClass = LimitsByClass()
    runtimes: dict[str, Path] = {}  # noqa: RUF012 (pydantic copies defaults)
    base_models: dict[str, Path] = {}  # noqa: RUF012
    served_models: ServedModels = {}  # noqa: RUF012
    """Teams may learn their names and sizes, and nothing else."""

    def for_command_line(self) -> Self:
        """The same scoring and limits, in a form that `--rules` and `--limits` take.

        A site may have stored standard caps that are out of order. They become own classes, in
        order, with each cap once.
        """
        rules = self.scoring
        caps = {each.name: each.cap for each in rules.size_classes}
        first = {caps[name]: name for name in reversed(class_names(rules))}
        if (names := [name for name in class_names(rules) if name in first.values()]) == [*caps]:
            return self
        scoring = rules.model_dump(exclude={f"{name}_cap" for name in caps})
        scoring["classes"] = [{"name": name, "cap": caps[name]} for name in names]
        limits = {"artifact_bytes": self.limits.artifact_bytes} | {
            name: self.limits.for_class(name, rules).model_dump(exclude={"artifact_bytes"})
            for name in names
        }
        return self.model_validate(dict(self) | {"scoring": scoring, "limits": limits})


class QuizBowlPhase(PhaseTable):
    questions: list[Path] = Field(min_length=1)
    allow_missing_pictures: bool = False

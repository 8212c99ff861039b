"""The kinds of competition. The rest of the server knows them only through `Kind`."""

from typing import Any

from podium.server.kinds.audio import AudioReasoning
from podium.server.kinds.interface import Kind
from podium.server.kinds.quizbowl import QuizBowl
from podium.server.models import Phase

KINDS: dict[str, Kind[Any, Any]] = {"quizbowl": QuizBowl(), "audio": AudioReasoning()}


def kind_of(phase: Phase) -> Kind[Any, Any]:
    return KINDS[phase.competition.kind]

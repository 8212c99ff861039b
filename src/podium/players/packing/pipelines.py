"""The Lightweight player as two Hugging Face pipelines.

`pack` copies this file into the model folder, beside the player's modules. The folder's neural
network is an empty stand-in, which is there because the organisers' loader needs one.
"""

from pathlib import Path
from typing import Any

from transformers import Pipeline
from transformers.utils.hub import cached_file

from podium.players.lightweight.player import Player
from podium.players.lightweight.protocols import bonus_call, tossup_call
from podium.players.lightweight.store import FILES


class _PlayerPipeline(Pipeline):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        # From a hub, each file is fetched into the one snapshot folder.
        files = [cached_file(str(self.model.name_or_path), f"weights/{name}") for name in FILES]
        self.player = Player(Path(str(files[0])).parent)

    def _sanitize_parameters(self, **_: Any) -> tuple[dict[str, Any], ...]:
        return {}, {}, {}

    def preprocess(self, input_: Any, **_: Any) -> dict[str, Any]:
        request = {"question_text": input_} if isinstance(input_, str) else input_
        return {key: value for key, value in request.items() if key != "images"}

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs


class TossupPipeline(_PlayerPipeline):
    def _forward(self, input_tensors: dict[str, Any], **_: Any) -> Any:
        return tossup_call(self.player, input_tensors)


class BonusPipeline(_PlayerPipeline):
    def _forward(self, input_tensors: dict[str, Any], **_: Any) -> Any:
        return bonus_call(self.player, input_tensors)

"""The tools that an agent has: Podium's own, and those that installed packages add."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import entry_points

from podium.files import InputError, quote, some
from podium.listeners.agent.settings import AgentSettings
from podium.listeners.evidence import Tool
from podium.listeners.heads.encoder import Encoder
from podium.listeners.heads.store import SHIPPED, SOUNDS, Heads
from podium.listeners.model_settings import KEY_VARIABLE
from podium.listeners.single.served import ServedModel
from podium.listeners.tools import signals
from podium.listeners.tools.audio_model import AudioModel
from podium.listeners.tools.classifiers import Sounds, VoiceTrait
from podium.listeners.tools.tagger import Tagger
from podium.listeners.tools.whisper import Language, Transcript, Whisper

ENTRY_POINTS = "podium.listeners.tools"
AUDIO_KEY_VARIABLE = "PODIUM_AUDIO_ENDPOINT_KEY"
_AUDIO_MODEL_TOKENS = 1_024


def toolbox(settings: AgentSettings) -> list[Tool]:
    """A package's tool takes the place of one of Podium's that has the same name."""
    added = list(_added(settings.without))
    if twice := [name for name, n in Counter(tool.name for tool in added).items() if n > 1]:
        raise InputError(f"two installed tools have the name {some(map(quote, twice))}")
    tools = {tool.name: tool for tool in (*_own(settings), *added)}
    known = [*tools, *entry_points(group=ENTRY_POINTS).names]
    if unknown := [name for name in settings.without if name not in known]:
        names = ", ".join(sorted(set(known)))
        raise InputError(f"`without`: no tool is called {quote(unknown[0])}; there are {names}")
    if not (kept := [tool for name, tool in tools.items() if name not in settings.without]):
        raise InputError("`without` leaves the agent no tool")
    return kept


def _own(settings: AgentSettings) -> Iterator[Tool]:
    whisper = Whisper(settings.whisper)
    yield from (Transcript(whisper), Language(whisper))
    trained = Heads.load(settings.heads.expanduser() if settings.heads else SHIPPED)
    encoder = Encoder(trained.card.encoder)
    for head in trained.heads:
        yield Sounds(encoder, head) if head.name == SOUNDS else VoiceTrait(encoder, head)
    if settings.tagger:
        yield Tagger(settings.tagger)
    if settings.audio_model:
        # One server's key must not go to another.
        key = AUDIO_KEY_VARIABLE if settings.audio_url else KEY_VARIABLE
        endpoint = settings.open_endpoint(settings.audio_url, settings.audio_model, key)
        yield AudioModel(ServedModel(endpoint, _AUDIO_MODEL_TOKENS, None))
    yield from (kind() for kind in signals.TOOLS)


def _added(without: tuple[str, ...]) -> Iterator[Tool]:
    for point in entry_points(group=ENTRY_POINTS):
        if point.name in without:
            continue
        try:
            tool = point.load()()
            if not (tool.name.strip() and tool.description.strip() and callable(tool.listen)):
                raise TypeError("it needs a name, a description and a `listen` method")
        except Exception as error:  # Another package's code may fail in any way.
            raise InputError(
                f"the tool {quote(point.name)} ({point.value}) cannot be loaded: {error}. "
                "To do without it, name it in the setting `without`"
            ) from error
        yield tool

"""The one way to a model: the endpoint client, hub downloads, and readers of logits.

Importing it is quick: openai, torch and transformers are imported at the first call to need them.
"""

from podium.models.checkpoint import Checkpoint, ModelError, best_device
from podium.models.endpoint import (
    BadReplyError,
    Completion,
    ContentFilterError,
    Endpoint,
    EndpointError,
    OutageError,
    RefusalError,
    SchemaRefusalError,
    Usage,
    base_url,
    function_tool,
    json_format,
)
from podium.models.int8 import Int8Reader, int8_folder
from podium.models.readers import (
    ChatReader,
    EntailmentReader,
    SentenceEncoder,
    TextToTextReader,
    entailment_label,
    open_reader,
    yes_log_odds,
)

__all__ = [
    "BadReplyError",
    "ChatReader",
    "Checkpoint",
    "Completion",
    "ContentFilterError",
    "Endpoint",
    "EndpointError",
    "EntailmentReader",
    "Int8Reader",
    "ModelError",
    "OutageError",
    "RefusalError",
    "SchemaRefusalError",
    "SentenceEncoder",
    "TextToTextReader",
    "Usage",
    "base_url",
    "best_device",
    "entailment_label",
    "function_tool",
    "int8_folder",
    "json_format",
    "open_reader",
    "yes_log_odds",
]

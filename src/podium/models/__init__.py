"""The one way to a model: an endpoint, or a download from the hub."""

from podium.models.endpoint import (
    BadReplyError,
    Completion,
    Endpoint,
    EndpointError,
    OutageError,
    RefusalError,
    SchemaRefusalError,
    Usage,
    base_url,
    json_format,
)

__all__ = [
    "BadReplyError",
    "Completion",
    "Endpoint",
    "EndpointError",
    "OutageError",
    "RefusalError",
    "SchemaRefusalError",
    "Usage",
    "base_url",
    "json_format",
]

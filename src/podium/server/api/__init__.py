"""The REST API. Its OpenAPI file is /api/openapi.json."""

from podium.server.api.routes import api

__all__ = ["api"]

"""The REST API: how it knows its caller, pages a list and says no. Features add the routes."""

from typing import Any

from django.contrib.auth import get_user_model
from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.responses import codes_4xx
from ninja.security import HttpBearer

from podium.files import InputError
from podium.server.web.errors import refused, respond


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Any:
        if (account := get_user_model().objects.with_token(token)) is None:
            raise AuthenticationError
        request.user = account
        return account


SIGNED_IN = [Bearer()]
ANYONE: list[Any] = [*SIGNED_IN, lambda request: True]

# No page of docs: Ninja's would load its scripts from another host.
api = NinjaAPI(title="Podium", version="1", docs_url=None, auth=SIGNED_IN, urls_namespace="api")


class Errors(Schema):
    errors: list[str]


class Page(Schema):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(1_000, ge=1, le=10_000)

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def gives(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, codes_4xx | {413, 422, 507}: Errors}


api.add_exception_handler(InputError, refused)  # type: ignore[arg-type]


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return respond(request, 422, (f"`{each['loc'][-1]}`: {each['msg']}" for each in error.errors))


@api.exception_handler(AuthenticationError)
def _unknown(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    cause = "the API token is missing or wrong; your team's page issues them"
    return respond(request, 401, [cause], "That needs an API token")


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return respond(request, error.status_code, [error.message])


@api.exception_handler(Http404)
def _absent(request: HttpRequest, error: Http404) -> HttpResponse:
    return respond(request, 404, ["there is no such competition, phase or submission"])

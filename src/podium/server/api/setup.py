"""How the API knows its caller, and how it says no."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from podium.files import InputError
from podium.server.models import Account, Token
from podium.server.refusals import status_of


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Account:
        if (account := Token.holder(token)) is None:
            raise AuthenticationError
        request.user = account
        return account


SIGNED_IN = [Bearer()]
ANYONE: list[Any] = [*SIGNED_IN, lambda request: True]

# No page of docs: Ninja's would load its scripts from another host.
api = NinjaAPI(title="Podium", version="1", docs_url=None, auth=SIGNED_IN, urls_namespace="api")


def _errors(request: HttpRequest, status: int, *errors: object) -> HttpResponse:
    return api.create_response(request, {"errors": list(map(str, errors))}, status=status)


@api.exception_handler(InputError)
def _refused(request: HttpRequest, error: InputError) -> HttpResponse:
    return _errors(request, status_of(error), *error.problems)


@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _errors(request, 422, *(f"`{each['loc'][-1]}`: {each['msg']}" for each in error.errors))


@api.exception_handler(AuthenticationError)
def _unknown(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return _errors(request, 401, "the API token is missing or wrong; your team's page issues them")


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _errors(request, error.status_code, error.message)


@api.exception_handler(Http404)
def _absent(request: HttpRequest, error: Http404) -> HttpResponse:
    return _errors(request, 404, "there is no such competition, phase or submission")

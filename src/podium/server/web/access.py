"""Who is asking. Pages and the API both check here."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.urls import URLPattern, path

from podium.server.web.refusals import Refusal


def address_of(request: HttpRequest) -> str:
    """Behind a trusted proxy, the ASGI server has already put the client's own address here."""
    return str(request.META.get("REMOTE_ADDR"))


def is_organiser(request: HttpRequest) -> bool:
    return request.user.is_staff


def require_organiser(request: HttpRequest) -> None:
    if not is_organiser(request):
        raise Refusal("this is for organisers", status=403)


def asks_live(request: HttpRequest) -> bool:
    """Whether a page is wanted past any hiding or freeze, which only an organiser may ask."""
    if live := request.GET.get("live") == "1":
        require_organiser(request)
    return live


def organiser_path(route: str, view: Callable[..., Any], name: str) -> URLPattern:
    """A route under /organise/, which turns everyone else away."""

    @login_required
    def guarded(request: HttpRequest, **arguments: Any) -> Any:
        require_organiser(request)
        return view(request, **arguments)

    return path(f"organise/{route}", guarded, name=name)

"""Every route of the site: those of its features, then those of each installed competition."""

from importlib import import_module

from django.urls import URLPattern, URLResolver, path

from podium.server.competitions.registry import modules
from podium.server.web import errors
from podium.server.web.api import api
from podium.server.web.views import health

_FEATURES = ("competitions", "accounts", "submissions", "leaderboards", "rulebook", "organiser")

handler400, handler403 = errors.bad_request, errors.forbidden
handler404, handler500 = errors.not_found, errors.failed

urlpatterns: list[URLPattern | URLResolver] = [path("health", health, name="health")]
for _name in (*(f"podium.server.{each}.urls" for each in _FEATURES), *modules("urls").values()):
    _urls = import_module(_name)
    urlpatterns += _urls.urlpatterns
    if hasattr(_urls, "api_router"):
        api.add_router("", _urls.api_router)
urlpatterns.append(path("api/", api.urls))

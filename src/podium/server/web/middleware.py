"""What happens around every request."""

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from podium.files import InputError
from podium.server.web import errors

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


class ArrivalTimeAndHeaders(MiddlewareMixin):
    """Notes when a request's last byte came, before the slow work of parsing a large upload."""

    def process_request(self, request: HttpRequest) -> None:
        request.META["podium.received_at"] = timezone.now()

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # What a page shows depends on who asks and when, so no proxy may keep one.
        response.headers.setdefault("Cache-Control", "private, no-store")
        if response.streaming and not connection.in_atomic_block:
            connection.close()  # Or a few slow downloads would hold the whole pool.
        return response


class RefusalPages(MiddlewareMixin):
    """The errors for which Django has no handler to name."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.refused(request, error) if isinstance(error, InputError) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405:
            return errors.wrong_method(request, response.headers.get("Allow", ""))
        return response

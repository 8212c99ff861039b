"""The health check, and paging for every other view."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse

from podium.server.services import disk

PAGE_SIZE = 50


def health(request: HttpRequest) -> HttpResponse:
    fault = health_fault()
    return HttpResponse(fault or "ok", content_type="text/plain", status=503 if fault else 200)


def health_fault() -> str | None:
    """Why the site could not take a submission."""
    if folder := disk.full():
        return f"the disk of the {folder} folder is full"
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except DatabaseError:
        return "the database does not answer"
    return "the database's disk is full" if disk.database_full() else None


def page_of(request: HttpRequest, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))

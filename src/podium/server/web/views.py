"""The health check, and paging for every other view."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db import connection
from django.http import HttpRequest, HttpResponse

PAGE_SIZE = 50


def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")


def page_of(request: HttpRequest, items: Any, size: int = PAGE_SIZE) -> Page[Any]:
    return Paginator(items, size).get_page(request.GET.get("page"))

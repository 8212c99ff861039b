"""A page of the competition's own: the sums with their answers, once those are public."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from podium.server.competitions.access import PHASE, of_kind, phase_view, with_public_questions
from podium.server.competitions.models import Phase
from podium_arithmetic.kind import read_key


@phase_view
def sums(request: HttpRequest, phase: Phase) -> HttpResponse:
    with_public_questions(request, of_kind("arithmetic", phase))
    values = {"phase": phase, "sums": read_key(phase.edition).values()}
    return render(request, "arithmetic/sums.html", values)


urlpatterns = [path(PHASE + "sums/", sums, name="sums")]

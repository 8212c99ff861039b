"""The desk, the list of verdicts, and the public log."""

from functools import partial
from pathlib import Path

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from podium.files import InputError
from podium.quizbowl import read_adjudications
from podium.server.accounts.access import team_of
from podium.server.competitions.access import of_kind, phase_view
from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication import desk, protests
from podium.server.quizbowl.adjudication.access import with_public_verdicts
from podium.server.quizbowl.adjudication.case_totals import case_totals, counted
from podium.server.quizbowl.adjudication.cases import desk_cases, guess_of, summaries
from podium.server.quizbowl.adjudication.decisions import (
    log_of,
    next_to_undo,
    standing_decisions,
    suspensions,
    write_log,
)
from podium.server.quizbowl.adjudication.forms import (
    CaseForm,
    DecisionForm,
    ImportForm,
    PictureForm,
    ProtestForm,
    UndoForm,
)
from podium.server.quizbowl.adjudication.models import Protest, ScoredGuess
from podium.server.quizbowl.adjudication.question_html import tokens_of
from podium.server.quizbowl.adjudication.queue import OpenCases, is_made, put_in_order
from podium.server.quizbowl.pictures import as_jpeg
from podium.server.web import downloads
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import CHANGES
from podium.server.web.views import page_of

_DESK_PAGE = 20


@phase_view
def desk_page(request: HttpRequest, phase: Phase) -> HttpResponse:
    """`case` asks for one case alone, and `at` for the page that has it, to put the focus on."""
    of_kind("quizbowl", phase)
    if request.method == "POST":
        others = {"undo": _undo, "import": _import, "review": _review}
        act = next((each for name, each in others.items() if name in request.POST), _decide)
        return redirect(request.path + act(request, phase))
    # Read before the cases, so that no decision passes for one that the page showed.
    seen = log_of(phase).values_list("pk", flat=True).last() or 0
    values = {"phase": phase, "seen": seen, "undoable": next_to_undo(phase, _account(request))}
    if request.GET.get("case"):
        values["cases"] = desk_cases(phase, [cleaned(CaseForm(request.GET))["case"]])
    else:
        values["behind"] = not put_in_order(phase, hurried=is_made(phase))
        waiting = OpenCases(phase)
        place = waiting.place(at) if (at := request.GET.get("at", "")).isalnum() else None
        number = request.GET.get("page") or 1 + (place or 0) // _DESK_PAGE
        page = values["page"] = Paginator(range(len(waiting)), _DESK_PAGE).get_page(number)
        start = (page.number - 1) * _DESK_PAGE
        values["cases"] = desk_cases(phase, waiting[start : start + _DESK_PAGE])
    return render(request, "adjudication/desk.html", values)


def _decide(request: HttpRequest, phase: Phase) -> str:
    """Decide, and give the query that leads to the next case."""
    given = cleaned(DecisionForm(request.POST))
    place = OpenCases(phase).place(given["case"]) or 0
    desk.decide(phase, by=_account(request), **given)
    # By place, since a decision can close or move the other cases on its question.
    near = OpenCases(phase)[max(0, place - 1) : place + 2]
    choices = near[1:] + near[:1] if place else near
    return next((f"?at={key}" for key in choices if key != given["case"]), "")


def _undo(request: HttpRequest, phase: Phase) -> str:
    line = desk.undo(phase, cleaned(UndoForm(request.POST))["undo"], by=_account(request))
    is_open = OpenCases(phase).place(line.case) is not None
    return f"?at={line.case}" if is_open else f"?case={line.case}"


def _import(request: HttpRequest, phase: Phase) -> str:
    file = cleaned(ImportForm(request.POST, request.FILES))["file"]
    path = Path(file.temporary_file_path())
    try:
        decided = read_adjudications(path)
    except InputError as error:
        named = (str(each).replace(str(path), file.name) for each in error.problems)
        raise InputError(*named) from None
    count = desk.decide_all(phase, decided, by=_account(request))
    messages.info(request, f"Decisions in the file: {len(decided):,}. New to the log: {count:,}.")
    return ""


def _review(request: HttpRequest, phase: Phase) -> str:
    put_in_order(phase)
    return ""


def _account(request: HttpRequest) -> int:
    return int(request.user.pk or 0)


@phase_view
def picture(request: HttpRequest, phase: Phase) -> HttpResponse:
    """A clue in a case's question."""
    with_public_verdicts(request, phase)
    if not (form := PictureForm(request.GET)).is_valid():
        raise Http404
    tokens = dict(enumerate(tokens_of(phase, guess_of(phase, form.cleaned_data["case"])), 1))
    token = tokens.get(form.cleaned_data["position"])
    if not (token and token.picture and (data := as_jpeg(token.picture))):
        raise Http404
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@phase_view
def log(request: HttpRequest, phase: Phase) -> HttpResponse:
    with_public_verdicts(request, phase)
    values = {
        "phase": phase,
        "page": page_of(request, log_of(phase).order_by("-pk")),
        "standing": set(standing_decisions(phase).values_list("pk", flat=True)),
        "suspended": set(suspensions(phase).values_list("suspends", flat=True)),
    }
    return render(request, "adjudication/log.html", values)


@phase_view
def log_csv(request: HttpRequest, phase: Phase) -> HttpResponse:
    with_public_verdicts(request, phase)
    name = phase.file_name("-adjudications.csv")
    return downloads.table(partial(write_log, phase=phase), name)


@phase_view
def verdicts(request: HttpRequest, phase: Phase) -> HttpResponse:
    """Every guess that points hang on. A team protests from here."""
    with_public_verdicts(request, phase)
    team, show = getattr(request.user, "team", None), request.GET.get("show")
    totals = case_totals(phase)
    if team and show in ("ours", "lost"):
        own = counted(phase).filter(enrolment__team=team)
        guesses = ScoredGuess.objects.filter(submission__in=own, points__gt=0)
        guesses = guesses.exclude(verdict="accept") if show == "lost" else guesses
        totals = totals.filter(case__in=guesses.values("case"))
    page = page_of(request, totals.values_list("case", flat=True))
    values = {
        "phase": phase,
        "page": page,
        "cases": summaries(phase, list(page)),
        "show": show,
        "protested": set(
            Protest.objects.filter(phase=phase, team=team).values_list("case", flat=True)
        ),
    }
    return render(request, "adjudication/verdicts.html", values)


@login_required
@require_POST
@phase_view
def protest(request: HttpRequest, phase: Phase) -> HttpResponse:
    team, given = team_of(request), cleaned(ProtestForm(request.POST))
    CHANGES.count(team.account_id)
    protests.protest(phase, given["case"], team, given["reason"])
    messages.info(request, "Your protest is at the desk. You will get the decision by email.")
    return redirect(f"{reverse('verdicts', args=phase.slugs)}?{request.GET.urlencode()}")

"""Registering, a team's details and members, signing in and API tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from podium.server.accounts import addresses, forms, members, registration
from podium.server.accounts.access import team_of
from podium.server.accounts.models import Account, Team, Token
from podium.server.web.access import address_of
from podium.server.web.forms import cleaned
from podium.server.web.rate_limits import CHANGES, RateLimit
from podium.server.web.refusals import Refusal

_SIGN_IN = RateLimit("sign-ins to this account from your address", 10, 5)
_SIGN_INS = RateLimit("sign-ins from your address", 100, 5)
_REGISTRATIONS = RateLimit("registrations from your address", 30, 60)
_RESETS = RateLimit("password resets from your address", 30, 60)
_EMAILS = RateLimit("emails to that address", 5, 60)
_ENDS_THE_REST = "This signs you out everywhere else, and revokes your API tokens."


def register(request: HttpRequest) -> HttpResponse:
    form = forms.RegistrationForm(request.POST or None)
    if not form.offered:
        raise Refusal("no competition is taking registrations: each is over, or not yet announced")
    if request.method == "POST":
        _SIGN_INS.count(address_of(request))
    if not form.is_valid():
        values = {"form": form, "title": "Register a team", "button": "Register"}
        return render(request, "form.html", values)
    given = form.cleaned_data
    _REGISTRATIONS.count(address_of(request))
    _EMAILS.count(given["email"])
    team = Team(name=given["name"], affiliation=given["affiliation"], division=given["division"])
    with _name_still_free():
        registration.register(
            team, given["email"], given["password"], given["members"], given["tracks"]
        )
    return _link_sent(request, given["email"])


def resend(request: HttpRequest) -> HttpResponse:
    form = forms.ResendForm(request.POST or None)
    if request.method == "POST":
        _SIGN_INS.count(address_of(request))
        _SIGN_IN.count(address_of(request), Team.fold(request.POST.get("name", "")))
    if not form.is_valid():
        values = {"form": form, "title": "Get a new link", "button": "Send a link"}
        return render(request, "accounts/resend.html", values)
    _REGISTRATIONS.count(address_of(request))
    _EMAILS.count(email := form.cleaned_data["email"])
    registration.send_link_again(form.cleaned_data["team"], email)
    return _link_sent(request, email)


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "HEAD":  # A mail program that checks the link is not its reader.
        return HttpResponse()
    registration.confirm(token)
    messages.info(request, "Your address is confirmed. Each track's instructions come by email.")
    return redirect("sign-in")


@login_required
def edit(request: HttpRequest) -> HttpResponse:
    team = team_of(request)
    form = forms.DetailsForm.of(team, request.POST or None)
    if not form.is_valid():
        values = {"form": form, "title": "Edit your team", "button": "Save", "team": team}
        return render(request, "accounts/edit.html", values)
    CHANGES.count(request.user.pk)
    with _name_still_free():
        registration.edit(team, **form.cleaned_data)
    messages.info(request, "Your team's details are saved.")
    return redirect("team")


@login_required
@require_POST
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(team_of(request).members, pk=pk)
    if not member.unconfirmed:
        raise Refusal(f"{member} has no address to confirm")
    if members.is_taken(member.email):
        raise members.taken(member.email)
    members.invite([member])
    messages.info(request, f"We have sent a link to {member.email}.")
    return redirect("team")


def confirm_member(request: HttpRequest, token: str) -> HttpResponse:
    """Only sending the form confirms, so a mail scanner that opens the link joins nobody."""
    member = members.invited(token)
    form = forms.NewPasswordForm(
        Account(email=str(member.email), member=member), request.POST or None
    )
    if not form.is_valid():
        values = {"form": form, "title": "Join your team", "button": "Join", "member": member}
        return render(request, "accounts/confirm_member.html", values)
    members.take_address(account := form.save(commit=False))
    login(request, account)
    return redirect("team")


class SignIn(auth.LoginView):
    form_class = forms.SignInForm
    template_name = "accounts/sign_in.html"
    extra_context = {"title": "Sign in", "button": "Sign in"}  # noqa: RUF012

    def post(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        _SIGN_INS.count(address_of(request))
        username = addresses.fold(request.POST.get("username", ""))
        _SIGN_IN.count(address_of(request), username)
        return super().post(request, *arguments, **options)


class Reset(auth.PasswordResetView):
    form_class = forms.ResetForm
    template_name = "form.html"
    title = "Reset your password"
    extra_context = {"button": "Send a link"}  # noqa: RUF012
    success_url = reverse_lazy("sign-in")

    def form_valid(self, form: Any) -> HttpResponse:
        _RESETS.count(address_of(self.request))
        _EMAILS.count(email := addresses.fold(form.cleaned_data["email"]))
        if not form.get_users(email):
            registration.remind(email)
        messages.info(self.request, "If that address is registered, a link is on its way to it.")
        return super().form_valid(form)


new_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/new_password.html",
    title="Choose a new password",
    extra_context={"button": "Save", "lead": _ENDS_THE_REST},
    post_reset_login=True,
    success_url=reverse_lazy("team"),
)
change_password = auth.PasswordChangeView.as_view(
    template_name="form.html",
    title="Change your password",
    extra_context={"button": "Save", "lead": _ENDS_THE_REST},
    success_url=reverse_lazy("team"),
)


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    account, secret = cast(Account, request.user), None
    form = forms.TokenForm(request.POST or None)
    if form.is_valid():
        CHANGES.count(account.pk)
        secret, form = Token.issue(account, form.cleaned_data["label"]), forms.TokenForm()
    values = {"form": form, "secret": secret, "tokens": account.tokens.order_by("created_at")}
    return render(request, "accounts/tokens.html", values)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    cast(Account, request.user).tokens.filter(pk=pk).delete()
    return redirect("tokens")


@login_required
@require_POST
def join(request: HttpRequest) -> HttpResponse:
    team = team_of(request)
    registration.join(team, cleaned(forms.TracksForm(request.POST, team=team))["tracks"])
    return redirect("team")


@contextmanager
def _name_still_free() -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise Refusal("another team has just taken that name; choose another") from None


def _link_sent(request: HttpRequest, email: str) -> HttpResponse:
    messages.info(request, f"We have sent a link to {email}. Follow it, then sign in.")
    return redirect("sign-in")

"""Registering, signing in and API tokens."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST

from podium.server import access, forms, registration
from podium.server.models import Account, Team, Token
from podium.server.rate_limits import Limit, spend
from podium.server.refusals import Refusal


def register(request: HttpRequest) -> HttpResponse:
    form = forms.RegistrationForm(request.POST or None)
    if request.method == "POST":
        spend(Limit.SIGN_INS, access.address_of(request))
    if not form.is_valid():
        values = {"form": form, "title": "Register a team", "button": "Register"}
        return render(request, "form.html", values)
    given = form.cleaned_data
    spend(Limit.REGISTRATIONS, access.address_of(request))
    spend(Limit.LETTERS, given["email"])
    team = Team(name=given["name"], affiliation=given["affiliation"], division=given["division"])
    try:
        registration.register(
            team, given["email"], given["password"], given["members"], given["tracks"]
        )
    except IntegrityError:
        raise Refusal("that name or one of those addresses has just been registered") from None
    messages.info(request, f"We have sent a link to {given['email']}. Follow it, then sign in.")
    return redirect("sign-in")


def confirm(request: HttpRequest, token: str) -> HttpResponse:
    registration.confirm(token)
    messages.info(request, "Your address is confirmed. Each track's instructions come by email.")
    return redirect("sign-in")


class SignIn(auth.LoginView):
    form_class = forms.SignInForm
    template_name = "sign_in.html"
    extra_context = {"title": "Sign in", "button": "Sign in"}  # noqa: RUF012

    def post(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponse:
        spend(Limit.SIGN_INS, access.address_of(request))
        spend(
            Limit.SIGN_IN,
            access.address_of(request),
            request.POST.get("username", "").strip().lower(),
        )
        return super().post(request, *arguments, **options)


class Reset(auth.PasswordResetView):
    form_class = forms.ResetForm
    template_name = "form.html"
    title = "Reset your password"
    extra_context = {"button": "Send a link"}  # noqa: RUF012
    success_url = reverse_lazy("sign-in")

    def form_valid(self, form: Any) -> HttpResponse:
        spend(Limit.RESETS, access.address_of(self.request))
        spend(Limit.LETTERS, form.cleaned_data["email"].lower())
        messages.info(self.request, "If that address is registered, a link is on its way to it.")
        return super().form_valid(form)


new_password = auth.PasswordResetConfirmView.as_view(
    template_name="new_password.html",
    title="Choose a new password",
    extra_context={"button": "Save"},
    post_reset_login=True,
    success_url=reverse_lazy("team"),
)
change_password = auth.PasswordChangeView.as_view(
    template_name="form.html",
    title="Change your password",
    extra_context={"button": "Save"},
    success_url=reverse_lazy("team"),
)


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    account, secret = cast(Account, request.user), None
    form = forms.TokenForm(request.POST or None)
    if form.is_valid():
        spend(Limit.CHANGES, account.pk)
        secret, form = Token.issue(account, form.cleaned_data["label"]), forms.TokenForm()
    values = {"form": form, "secret": secret, "tokens": account.tokens.order_by("created_at")}
    return render(request, "tokens.html", values)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    cast(Account, request.user).tokens.filter(pk=pk).delete()
    return redirect("tokens")

"""The routes of accounts."""

from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.generic import RedirectView

from podium.server.accounts import views

urlpatterns = [
    path("register/", views.register, name="register"),
    path("register/resend/", views.resend, name="resend"),
    path("confirm/<token>/", views.confirm, name="confirm"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", views.change_password, name="change-password"),
    path("password/reset/", views.Reset.as_view(), name="reset"),
    path("password/reset/<uidb64>/<token>/", views.new_password, name="new-password"),
    path("tokens/", views.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", views.revoke, name="revoke"),
    path("team/join/", views.join, name="join"),
    path("team/edit/", views.edit, name="edit-team"),
    path("team/members/<int:pk>/invite/", views.invite, name="invite"),
    path("invitations/<token>/", views.confirm_member, name="confirm-member"),
    # The admin's own sign-in page would be a way round the rate limit.
    path("admin/login/", RedirectView.as_view(pattern_name="sign-in", query_string=True)),
    path("admin/", admin.site.urls),
]

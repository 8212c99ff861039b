"""Django's admin, for correcting a team's details. All that can move a rank has its own page."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from podium.server.accounts.models import Account, Member, Team

admin.site.site_header = "Podium"
admin.site.site_title = "Podium"
admin.site.unregister(Group)


class TeamForm(forms.ModelForm[Team]):
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Team.objects.filter(folded_name=Team.fold(name)).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another team has this name.")
        return name


class Members(admin.TabularInline[Member, Team]):
    model = Member
    extra = 1


@admin.register(Team)
class Teams(admin.ModelAdmin[Team]):
    form = TeamForm
    fields = ("name", "affiliation", "division")
    list_display = ("name", "account", "affiliation", "division", "registered_at")
    search_fields = ("name", "account__email", "members__name")
    inlines = (Members,)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # Deleting its account does that, and frees its address too.


@admin.register(Account)
class Accounts(admin.ModelAdmin[Account]):
    fields = ("email", "confirmed")
    list_display = ("email", "confirmed", "is_organiser", "last_login")
    search_fields = ("email",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("email",) if obj and obj.member else ()  # That is changed on the team's page.

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, set(), protected

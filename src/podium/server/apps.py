"""The site is one Django app, so that its features share one history of migrations."""

from importlib import import_module

from django.apps import AppConfig

_WITH_MODELS = (
    *("services", "web", "competitions", "accounts", "submissions", "leaderboards", "jobs"),
    *("quizbowl.adjudication", "quizbowl.rooms", "audio"),
)


class Site(AppConfig):
    name = "podium.server"

    def import_models(self) -> None:
        super().import_models()
        for feature in _WITH_MODELS:
            # Some of Django's commands pass over an app that has no such module.
            self.models_module = import_module(f"{self.name}.{feature}.models")

    def ready(self) -> None:
        import_module(f"{self.name}.accounts.admin")

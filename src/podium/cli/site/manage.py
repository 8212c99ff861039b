"""`podium manage`."""

import typer

from podium.cli.site.data import DEFAULT_DATA, Data, open_site, without_site

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}
_NEED_NO_SITE = {"check", "makemigrations", "version", "--version", "help", "--help", "-h"}


def manage(context: typer.Context, data: Data = DEFAULT_DATA) -> None:
    """Run one of Django's commands, such as `check --deploy`."""
    needs_site = not _NEED_NO_SITE.issuperset(context.args[:1])
    with open_site(data, migrate=False) if needs_site else without_site():
        from django.core.management import execute_from_command_line

        execute_from_command_line(["podium manage", *context.args])

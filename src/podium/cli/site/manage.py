"""`podium manage`."""

import typer

from podium.cli.site.data import DEFAULT_DATA, Data, open_site

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def manage(context: typer.Context, data: Data = DEFAULT_DATA) -> None:
    """Run one of Django's commands, such as `check --deploy`."""
    open_site(data, migrate=False, new=True)
    from django.core.management import execute_from_command_line

    execute_from_command_line(["podium manage", *context.args])

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_every_table_of_the_release_keeps_its_name(db):
    released = MigrationLoader(connection).project_state(("server", "0002_rooms")).apps
    then, now = (
        {model._meta.db_table for model in each.get_app_config("server").get_models()}
        for each in (released, apps)
    )
    assert then <= now


def test_djangos_commands_see_every_features_models(files, capsys):
    call_command("dumpdata", "server")
    assert '"model": "server.phase"' in capsys.readouterr().out

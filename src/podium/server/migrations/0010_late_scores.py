"""Keep what a team sees of an entry that came after a freeze."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_late_scores(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    scores, late = (apps.get_model("server", name).objects for name in ("Score", "LateScore"))
    rows = scores.filter(phase__frozen_at__isnull=False, submission__frozenscores=None)
    late.bulk_create(late.model(**row | {"id": None}) for row in rows.values())
    editor.connection.check_constraints()  # PostgreSQL builds no index while checks are pending.


class Migration(migrations.Migration):
    dependencies = [("server", "0009_public_cause")]

    operations = [
        migrations.CreateModel(
            "LateScore",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("track", models.SlugField(db_index=False)),
                ("board", models.SlugField(db_index=False)),
                ("received_at", models.DateTimeField()),
                ("value", models.FloatField()),
                ("sort_key", models.CharField(max_length=200)),
                ("columns", models.JSONField()),
                ("resamples", models.BinaryField()),
                (
                    "enrolment",
                    models.ForeignKey(
                        "server.enrolment", models.PROTECT, related_name="+", db_index=False
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey("server.phase", models.PROTECT, related_name="%(class)ss"),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        "server.submission", models.CASCADE, related_name="%(class)ss"
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_late_scores, migrations.RunPython.noop),
    ]

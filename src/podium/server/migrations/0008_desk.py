import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def email_no_earlier_decision(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("server", "Protest").objects.update(emailed=models.F("decision"))
    editor.connection.check_constraints()  # PostgreSQL builds no index while checks are pending.


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0007_results"),
    ]

    operations = [
        migrations.CreateModel(
            name="CaseIndex",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("totalled", models.JSONField(default=list)),
                ("queued", models.JSONField(null=True)),
                ("ordering", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="CaseTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("case", models.CharField(max_length=64)),
                ("millionths", models.BigIntegerField()),
                ("systems", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="QueuedCase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("case", models.CharField(max_length=64)),
                ("open", models.BooleanField()),
                ("priority", models.FloatField()),
                ("effect", models.FloatField()),
                ("why", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="StagedScore",
            fields=[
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="server.submission",
                    ),
                ),
                ("columns", models.JSONField()),
                ("earned", models.BinaryField()),
            ],
        ),
        migrations.RemoveField(
            model_name="submission",
            name="stale",
        ),
        migrations.AddField(
            model_name="decision",
            name="answer_hash",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="decision",
            name="suspends",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="server.decision",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="undoes",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="undone_by",
                to="server.decision",
            ),
        ),
        migrations.AddField(
            model_name="phase",
            name="scored_edition",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="server.edition",
            ),
        ),
        migrations.AddField(
            model_name="protest",
            name="emailed",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="server.decision",
            ),
        ),
        migrations.AddField(
            model_name="scoredguess",
            name="matcher_verdict",
            field=models.CharField(default="", max_length=10),
        ),
        migrations.AddField(
            model_name="scoredguess",
            name="track_record",
            field=models.FloatField(default=1),
        ),
        migrations.AlterField(
            model_name="decision",
            name="case",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="decision",
            name="phase",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AlterField(
            model_name="protest",
            name="case",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="protest",
            name="phase",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AlterField(
            model_name="scoredguess",
            name="case",
            field=models.CharField(max_length=64),
        ),
        migrations.AlterField(
            model_name="scoredguess",
            name="phase",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["phase", "case"], name="decisions_by_case"),
        ),
        migrations.AddIndex(
            model_name="scoredguess",
            index=models.Index(fields=["phase", "case"], name="guesses_by_case"),
        ),
        migrations.AddIndex(
            model_name="scoredguess",
            index=models.Index(fields=["phase", "qid", "part"], name="guesses_by_question"),
        ),
        migrations.AddField(
            model_name="caseindex",
            name="phase",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AddField(
            model_name="casetotal",
            name="phase",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AddField(
            model_name="queuedcase",
            name="phase",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="server.phase"
            ),
        ),
        migrations.AddField(
            model_name="stagedscore",
            name="enrolment",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="server.enrolment",
            ),
        ),
        migrations.AddField(
            model_name="stagedscore",
            name="phase",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="%(class)ss",
                to="server.phase",
            ),
        ),
        migrations.AddField(
            model_name="stagedscore",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="%(class)ss",
                to="server.submission",
            ),
        ),
        migrations.AddIndex(
            model_name="casetotal",
            index=models.Index(fields=["phase", "-millionths", "case"], name="cases_by_points"),
        ),
        migrations.AddConstraint(
            model_name="casetotal",
            constraint=models.UniqueConstraint(fields=("phase", "case"), name="totalled_once"),
        ),
        migrations.AddIndex(
            model_name="queuedcase",
            index=models.Index(
                condition=models.Q(("open", True)),
                fields=["phase", "-priority", "id"],
                name="the_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="queuedcase",
            constraint=models.UniqueConstraint(fields=("phase", "case"), name="queued_once"),
        ),
        migrations.AddIndex(
            model_name="stagedscore",
            index=models.Index(
                fields=["enrolment", "phase", "track", "board", "-sort_key", "received_at"],
                name="best_stagedscore",
            ),
        ),
        migrations.RunPython(email_no_earlier_decision, migrations.RunPython.noop),
    ]

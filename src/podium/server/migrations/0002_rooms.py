import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from podium.server.quizbowl.rooms.models import new_code
from podium.server.services.fields import AnyText


class Migration(migrations.Migration):
    dependencies = [
        ("server", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.SlugField(default=new_code, unique=True),
                ),
                ("name", models.CharField(max_length=80)),
                ("practice", models.BooleanField()),
                ("withdrawn", models.BooleanField(default=False)),
                ("by_organiser", models.BooleanField()),
                ("opener", models.CharField(blank=True, max_length=64)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("script", models.TextField(blank=True)),
                ("state", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("clock", models.FloatField(default=0)),
                ("ticked_at", models.FloatField(default=0)),
                ("running", models.BooleanField(default=False)),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="server.edition",
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rooms",
                        to="server.phase",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="PlayedTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.PositiveIntegerField()),
                ("turn", models.TextField()),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="server.room",
                    ),
                ),
            ],
            options={
                "ordering": ("index",),
            },
        ),
        migrations.CreateModel(
            name="Consultation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("team", models.CharField(max_length=80)),
                ("qid", AnyText()),
                ("part", models.PositiveIntegerField()),
                ("first", AnyText()),
                ("first_ruled", models.BooleanField(null=True)),
                ("final", AnyText()),
                ("final_ruled", models.BooleanField(null=True)),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consultations",
                        to="server.room",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("guess", AnyText()),
                ("ruled", models.BooleanField(null=True)),
                ("confidence", models.FloatField(null=True)),
                ("explanation", AnyText()),
                (
                    "consultation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="server.consultation",
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="server.submission",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(
                condition=models.Q(("practice", False)), fields=("phase", "name"), name="one_room"
            ),
        ),
        migrations.AddConstraint(
            model_name="playedturn",
            constraint=models.UniqueConstraint(
                models.F("room"), models.F("index"), name="played_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="consultation",
            constraint=models.UniqueConstraint(
                models.F("room"),
                models.F("qid"),
                models.F("part"),
                models.F("team"),
                name="heard_once",
            ),
        ),
    ]

import hashlib
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models

from podium.server.services.fields import AnyText


def name_the_records(apps: Apps, _: object) -> None:
    consultations = apps.get_model("server", "Consultation").objects
    named = list(consultations.annotate(code=models.F("room__code")))
    for each in named:
        key = each.code, "bonus", each.qid, each.part, each.team
        each.uid = "r" + hashlib.sha256(repr(key).encode()).hexdigest()[:19]
    consultations.bulk_update(named, ["uid"], 200)


def _record(name: str, related_name: str, **fields: Any) -> migrations.CreateModel:
    key = models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )
    return migrations.CreateModel(
        name,
        [
            ("id", key),
            ("uid", models.CharField(default="", max_length=80)),
            ("team", models.CharField(max_length=80)),
            ("room", models.ForeignKey("server.room", models.CASCADE, related_name=related_name)),
            *fields.items(),
        ],
        options={"ordering": ("pk",)},
    )


def _system(*, null: bool) -> Any:
    return models.ForeignKey("server.submission", models.PROTECT, null=null, related_name="+")


class Migration(migrations.Migration):
    dependencies = [("server", "0005_members_and_rules")]

    operations = [
        migrations.AddField("Room", "human_rules", models.BooleanField(default=False)),
        migrations.AddField("Consultation", "uid", models.CharField(default="", max_length=80)),
        _record(
            "DraftEntry",
            "draft",
            submission=_system(null=False),
            pick=models.PositiveIntegerField(null=True),
        ),
        _record(
            "TeamBuzz",
            "buzzes",
            qid=AnyText(),
            position=models.PositiveIntegerField(null=True),
            submission=_system(null=True),
            guess=AnyText(),
            correct=models.BooleanField(),
        ),
        _record("TeamTotal", "totals", points=models.FloatField()),
        migrations.RunPython(name_the_records, migrations.RunPython.noop),
    ]

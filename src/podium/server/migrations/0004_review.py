from django.apps.registry import Apps
from django.db import migrations, models


def name_the_first_matcher(apps: Apps, _: object) -> None:
    scored = apps.get_model("server", "Score").objects.values("phase")
    apps.get_model("server", "Phase").objects.filter(pk__in=scored).update(matchers=["0.1.0"])


class Migration(migrations.Migration):
    dependencies = [("server", "0003_plain_names")]

    operations = [
        migrations.AddField("ScoredGuess", "confidence", models.FloatField(null=True)),
        migrations.AddField("ScoredGuess", "last", models.BooleanField(default=True)),
        migrations.AddField("Phase", "matchers", models.JSONField(default=list)),
        migrations.RunPython(name_the_first_matcher, migrations.RunPython.noop),
    ]

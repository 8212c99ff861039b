"""Keep each fact about results in one place: disqualification, the freeze, and final awards."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import F, OuterRef, Subquery

_DIVISIONS = {
    "an academic team": "academic",
    "undergraduates": "undergraduate",
    "secondary education": "secondary",
}


def move_results(apps: Apps, _: object) -> None:
    phases, enrolments, submissions, scores, frozen = (
        apps.get_model("server", name).objects
        for name in ("Phase", "Enrolment", "Submission", "Score", "FrozenScore")
    )
    own = submissions.filter(pk=OuterRef("submission"))
    scores.update(enrolment=Subquery(own.values("enrolment")))

    team = enrolments.filter(pk=OuterRef("enrolment"))
    final = submissions.exclude(phase__finalised_at=None)
    final.update(
        final_division=Subquery(team.values("team__division")), final_team_disqualification=""
    )
    copied = {"disqualification": F("enrolment__disqualification")}
    final.filter(**copied).update(final_team_disqualification=F("disqualification"))
    submissions.filter(**copied).update(disqualification="")

    # Show could once overrule the competition file, which now decides again.
    phases.filter(hidden=None).update(hidden=False)
    phases.update(announced_at=F("released_at"))
    for phase in phases.exclude(frozen_at=None):
        phases.filter(pk=phase.pk).update(frozen_edition=phase.edition_id)
        for row in list(phase.scores.filter(received_at__lt=phase.frozen_at).values()):
            frozen.create(**{key: row[key] for key in row.keys() - {"id", "best", "shown"}})
    for phase in phases.exclude(finalised_at=None):
        phases.filter(pk=phase.pk).update(awards=[_by_entry(phase, each) for each in phase.awards])


def _by_entry(phase: Any, award: dict[str, Any]) -> dict[str, Any]:
    """An award that names teams, as one that names their entries."""
    title = award["title"]
    best = phase.scores.filter(track=award["track"], best=True)
    boards = sorted(set(best.values_list("board", flat=True)))
    named = title.rpartition("Winner, ")[2].lower()
    # A division's award names no board. It was given on `heavyweight`, which sorts first.
    board = next((each for each in boards if named.startswith(each)), boards[0])
    division = next((d for end, d in _DIVISIONS.items() if title.endswith(f"from {end}")), None)
    ranked = best.filter(board=board).order_by("-sort_key", "received_at")
    rows = list(
        ranked.values_list("submission", "enrolment__team__name", "enrolment__team__division")
    )
    # A team that has been renamed since is the best of those that could have won.
    rows.sort(key=lambda row: (row[1] not in award["teams"], division not in (None, row[2])))
    entries = [str(row[0]) for row in rows[: len(award["teams"])]]
    return {"track": award["track"], "title": title, "board": board, "entries": entries}


def _team(*, null: bool = False) -> "models.ForeignKey[Any]":
    return models.ForeignKey(
        "server.enrolment", models.PROTECT, related_name="+", db_index=False, null=null
    )


def _owner(model: str, on_delete: Any) -> "models.ForeignKey[Any]":
    return models.ForeignKey(f"server.{model}", on_delete, related_name="%(class)ss")


def _check_keys_now(_: Apps, editor: Any) -> None:
    """PostgreSQL alters no table whose changed rows still await a check."""
    editor.connection.check_constraints()


_BEST_FIRST = ["enrolment", "phase", "track", "board", "-sort_key", "received_at"]


class Migration(migrations.Migration):
    dependencies = [("server", "0006_match_records")]

    operations = [
        migrations.AddField("Phase", "announced_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "Phase",
            "frozen_edition",
            models.ForeignKey("server.edition", models.PROTECT, null=True, related_name="+"),
        ),
        migrations.AddField(
            "Submission", "final_division", models.CharField(max_length=20, null=True)
        ),
        migrations.AddField(
            "Submission", "final_team_disqualification", models.TextField(null=True)
        ),
        migrations.AddField("Score", "enrolment", _team(null=True)),
        migrations.CreateModel(
            "FrozenScore",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("submission", _owner("submission", models.CASCADE)),
                ("phase", _owner("phase", models.PROTECT)),
                ("enrolment", _team()),
                ("track", models.SlugField(db_index=False)),
                ("board", models.SlugField(db_index=False)),
                ("received_at", models.DateTimeField()),
                ("value", models.FloatField()),
                ("sort_key", models.CharField(max_length=200)),
                ("columns", models.JSONField()),
                ("resamples", models.BinaryField()),
            ],
            {"abstract": False},
        ),
        migrations.RunPython(move_results),
        migrations.RunPython(_check_keys_now),
        migrations.RemoveIndex("Score", "best_scores"),
        migrations.RemoveIndex("Score", "shown_scores"),
        migrations.RemoveField("Score", "best"),
        migrations.RemoveField("Score", "shown"),
        migrations.AlterField("Score", "enrolment", _team()),
        migrations.AlterField("Score", "phase", _owner("phase", models.PROTECT)),
        migrations.AlterField("Score", "submission", _owner("submission", models.CASCADE)),
        migrations.AlterField("Phase", "hidden", models.BooleanField(default=False)),
        migrations.AddIndex("Score", models.Index(fields=_BEST_FIRST, name="best_score")),
        migrations.AddIndex(
            "FrozenScore", models.Index(fields=_BEST_FIRST, name="best_frozenscore")
        ),
    ]

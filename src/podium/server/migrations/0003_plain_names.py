from django.db import migrations, models

_MODELS = {
    "Allowance": "RateLimitCounter",
    "Letter": "QueuedEmail",
    "Memo": "JudgeReply",
    "Stake": "ScoredGuess",
}
_FLAGS = ("best", "shown")


class Migration(migrations.Migration):
    dependencies = [("server", "0002_rooms")]

    operations = [
        # Named first, so that each table keeps its name.
        *(migrations.AlterModelTable(old, f"server_{old.lower()}") for old in _MODELS),
        *(migrations.RenameModel(old, new) for old, new in _MODELS.items()),
        migrations.AlterField(
            "ScoredGuess",
            "submission",
            models.ForeignKey("server.submission", models.CASCADE, related_name="guesses"),
        ),
        migrations.RenameField("Edition", "judge", "scorer"),
        *(migrations.RemoveIndex("Score", f"{flag}_scores") for flag in _FLAGS),
        migrations.RenameField("Score", "merit", "sort_key"),
        *(
            migrations.AddIndex(
                "Score",
                models.Index(
                    fields=["phase", "track", "board", "-sort_key", "received_at"],
                    condition=models.Q((flag, True)),
                    name=f"{flag}_scores",
                ),
            )
            for flag in _FLAGS
        ),
    ]

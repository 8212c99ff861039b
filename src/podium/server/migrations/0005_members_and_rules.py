from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("server", "0004_review")]

    operations = [
        migrations.AddField("Competition", "rules", models.TextField(blank=True)),
        migrations.AddField("Competition", "prizes", models.JSONField(default=list)),
        migrations.AddField("Enrolment", "declined", models.TextField(blank=True)),
        migrations.AlterModelOptions("Member", {"ordering": ("pk",)}),
        migrations.AlterField("Member", "email", models.EmailField(blank=True, null=True)),
        migrations.AlterField("Account", "email", models.EmailField()),
        migrations.AddField(
            "Account",
            "member",
            models.OneToOneField("server.Member", models.CASCADE, null=True, editable=False),
        ),
        migrations.AlterField(
            "Team",
            "account",
            models.OneToOneField(
                "server.Account",
                models.CASCADE,
                related_name="registered_team",
                related_query_name="team",
            ),
        ),
        migrations.AddConstraint(
            "Account",
            models.UniqueConstraint(
                fields=("email",),
                condition=models.Q(confirmed=True),
                name="one_confirmed_address",
                violation_error_message="Another account has confirmed this address.",
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("server", "0008_desk")]

    operations = [
        migrations.AddField(
            "Submission", "public_cause", models.CharField(blank=True, max_length=200)
        ),
    ]

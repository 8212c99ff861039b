"""Which workers are alive, by the database's clock, so that no two machines need agree.

DBOS recovers a process's workflows when that process starts again, or when it is told to. Only its
Conductor service notices that one has died.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from podium.server.jobs.models import Worker


def beat(worker_id: str, lanes: list[str]) -> None:
    if not Worker.objects.filter(pk=worker_id).update(seen_at=Now()):
        Worker.objects.exclude(pk__in=living()).delete()
        Worker.objects.create(id=worker_id, lanes=lanes, seen_at=Now())


def living() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - timedelta(seconds=settings.WORKER_TIMEOUT))

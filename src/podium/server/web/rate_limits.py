"""Rate limits. They are counted in the database, so they hold across server processes."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from podium.server.web.models import RateLimitCounter
from podium.server.web.refusals import Refusal


@dataclass(frozen=True)
class RateLimit:
    what: str
    most: int
    minutes: int

    @transaction.atomic
    def count(self, *who: object) -> None:
        """Count one more against whoever this is, or refuse."""
        now, key = timezone.now(), hashlib.sha256(repr((self.what, *who)).encode()).hexdigest()
        counter, _ = RateLimitCounter.objects.select_for_update().get_or_create(
            key=key, defaults={"resets_at": now}
        )
        if counter.resets_at <= now:
            counter.used, counter.resets_at = 0, now + timedelta(minutes=self.minutes)
        if counter.used >= self.most:
            again = f"{counter.resets_at:%H:%M:%S} UTC"
            raise Refusal(f"too many {self.what}; try again at {again}", status=429)
        counter.used += 1
        counter.save()


CHANGES = RateLimit("changes", 60, 10)


def forget_old() -> None:
    RateLimitCounter.objects.filter(resets_at__lt=timezone.now() - timedelta(minutes=1)).delete()

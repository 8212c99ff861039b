"""Rate limits. They are counted in the database, so they hold across server processes."""

import hashlib
from datetime import timedelta
from enum import Enum

from django.db import transaction
from django.utils import timezone

from podium.server.models import Allowance
from podium.server.refusals import Refusal


class Limit(Enum):
    """What is counted, how many, and in how many minutes."""

    SIGN_IN = ("sign-ins to this account from your address", 10, 5)
    SIGN_INS = ("sign-ins from your address", 100, 5)
    REGISTRATIONS = ("registrations from your address", 30, 60)
    LETTERS = ("emails to that address", 5, 60)
    RESETS = ("password resets from your address", 30, 60)
    UPLOADS = ("uploads", 60, 1)
    REPORTS = ("reports", 30, 1)
    ROOMS = ("rooms from your address", 100, 60)
    JOINS = ("players from your address", 1_000, 10)
    CHANGES = ("changes", 60, 10)


@transaction.atomic
def spend(limit: Limit, *who: object) -> None:
    what, most, minutes = limit.value
    now, key = timezone.now(), hashlib.sha256(repr((limit.name, *who)).encode()).hexdigest()
    allowance, _ = Allowance.objects.select_for_update().get_or_create(
        key=key, defaults={"resets_at": now}
    )
    if allowance.resets_at <= now:
        allowance.used, allowance.resets_at = 0, now + timedelta(minutes=minutes)
    if allowance.used >= most:
        again = f"{allowance.resets_at:%H:%M:%S} UTC"
        raise Refusal(f"too many {what}; try again at {again}", status=429)
    allowance.used += 1
    allowance.save()


def forget_old() -> None:
    Allowance.objects.filter(resets_at__lt=timezone.now() - timedelta(minutes=1)).delete()

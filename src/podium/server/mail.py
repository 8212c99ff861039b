"""Email. A letter is a row until it is sent, so a mail server that is down loses none."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template import Context, engines
from django.utils import timezone

from podium.server.models import Letter

_MOST_ATTEMPTS = 30

logger = logging.getLogger(__name__)


def send(to: str, template: str, **values: object) -> None:
    """Queue `mail/<template>.txt`, whose first line is the subject."""
    source = engines["django"].engine.get_template(f"mail/{template}.txt")  # type: ignore[attr-defined]
    text = source.render(Context({**values, "site": settings.SITE_URL}, autoescape=False))
    subject, _, body = text.partition("\n")
    Letter.objects.create(to=to, subject=" ".join(subject.split()), body=body.strip() + "\n")


def deliver() -> None:
    """Send what is due. A failure is tried again later, at most hourly, for about a day."""
    for letter in Letter.objects.filter(due_at__lte=timezone.now(), attempts__lt=_MOST_ATTEMPTS):
        wait = timedelta(seconds=min(3_600, 60 * 2**letter.attempts))
        claimed = Letter.objects.filter(pk=letter.pk, attempts=letter.attempts)
        if not claimed.update(attempts=letter.attempts + 1, due_at=timezone.now() + wait):
            continue
        try:
            send_mail(letter.subject, letter.body, None, [letter.to])
        except (OSError, ValueError) as error:
            logger.warning("Mail to %s failed: %s", letter.to, error)
            Letter.objects.filter(pk=letter.pk).update(error=str(error))
        else:
            letter.delete()

"""Email. Each is a row until it is sent, so a mail server that is down loses none."""

import logging
import re
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template import Context, engines
from django.utils import timezone

from podium.server.services.models import QueuedEmail

_MOST_ATTEMPTS = 30

logger = logging.getLogger(__name__)


def send(to: str, template: str, **values: object) -> None:
    """Queue an email from a template whose first line is the subject."""
    source = engines["django"].engine.get_template(template)  # type: ignore[attr-defined]
    text = source.render(Context({**values, "site": settings.SITE_URL}, autoescape=False))
    # An entry's log can hold what neither PostgreSQL nor a mail server takes.
    subject, _, body = re.sub("[\0\ud800-\udfff]", "\ufffd", text).partition("\n")
    QueuedEmail.objects.create(to=to, subject=" ".join(subject.split()), body=body.strip() + "\n")


def deliver() -> None:
    """Send what is due. A failure is tried again later, at most hourly, for about a day."""
    for email in QueuedEmail.objects.filter(
        due_at__lte=timezone.now(), attempts__lt=_MOST_ATTEMPTS
    ):
        wait = timedelta(seconds=min(3_600, 60 * 2**email.attempts))
        claimed = QueuedEmail.objects.filter(pk=email.pk, attempts=email.attempts)
        if not claimed.update(attempts=email.attempts + 1, due_at=timezone.now() + wait):
            continue
        try:
            send_mail(email.subject, email.body, None, [email.to])
        except (OSError, ValueError) as error:
            logger.warning("Mail to %s failed: %s", email.to, error)
            QueuedEmail.objects.filter(pk=email.pk).update(error=str(error))
        else:
            email.delete()

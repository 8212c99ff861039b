"""What audio's templates get from `{% load audio %}`."""

from django import template

from podium.server.audio.declined import declined_chains

register = template.Library()
register.filter(declined_chains)

"""What quiz bowl's templates get from `{% load quizbowl %}`."""

from django import template

from podium.server.quizbowl.adjudication.queue import OpenCases
from podium.server.quizbowl.answer_lines import answer_line_html
from podium.server.quizbowl.rooms.awards import AWARDS, human_awards
from podium.server.quizbowl.rooms.opening import demo_opponent

register = template.Library()
register.filter("answer_line", answer_line_html)
register.filter(demo_opponent)
register.filter(human_awards)
register.filter("open_case_count", lambda phase: len(OpenCases(phase)))


@register.simple_tag
def human_award_titles() -> list[str]:
    return [title for title, _ in AWARDS.values()]

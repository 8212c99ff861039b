"""What quiz bowl's templates get from `{% load quizbowl %}`."""

from django import template

from podium.server.competitions.models import Phase
from podium.server.quizbowl.adjudication.queue import OpenCases, put_in_order
from podium.server.quizbowl.answer_lines import answer_line_html
from podium.server.quizbowl.rooms.awards import AWARDS, human_awards
from podium.server.quizbowl.rooms.opening import demo_opponent

register = template.Library()
register.filter("answer_line", answer_line_html)
register.filter(demo_opponent)
register.filter(human_awards)


@register.filter
def open_case_count(phase: Phase) -> str:
    known = put_in_order(phase, hurried=True) and not phase.rescoring
    return f"{len(OpenCases(phase)):,}" if known else "Not yet counted"


@register.simple_tag
def human_award_titles() -> list[str]:
    return [title for title, _ in AWARDS.values()]

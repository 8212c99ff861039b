"""The forms of the desk and of protests."""

from django import forms

from podium.server.quizbowl.adjudication.decisions import REVERSED
from podium.server.web.forms import Form, ReasonForm


class ProtestForm(ReasonForm):
    case = forms.SlugField(max_length=64)


class DecisionForm(Form):
    case = forms.SlugField(max_length=64)
    verdict = forms.ChoiceField(choices=[(each, each) for each in ("accept", "reject", REVERSED)])
    reason = forms.CharField(max_length=2_000, required=False)
    last_position = forms.IntegerField(min_value=1, max_value=1_000_000, required=False)

"""The forms of the desk and of protests."""

from django import forms

from podium.server.quizbowl.adjudication.decisions import REVERSED
from podium.server.quizbowl.adjudication.desk import LAST_POSITION, LONGEST_REASON
from podium.server.web.forms import Form, ReasonForm

_LARGEST_ID = 2**63 - 1


class CaseForm(Form):
    case = forms.SlugField(max_length=64)


class PictureForm(CaseForm):
    position = forms.IntegerField()


class ProtestForm(CaseForm, ReasonForm):
    pass


class DecisionForm(CaseForm):
    verdict = forms.ChoiceField(choices=[(each, each) for each in ("accept", "reject", REVERSED)])
    reason = forms.CharField(max_length=LONGEST_REASON, required=False)
    last_position = forms.IntegerField(min_value=1, max_value=LAST_POSITION, required=False)
    seen = forms.IntegerField(required=False)
    answer_seen = forms.SlugField(max_length=64, required=False)


class UndoForm(Form):
    undo = forms.IntegerField(min_value=1, max_value=_LARGEST_ID)


class ImportForm(Form):
    file = forms.FileField()

"""What the play pages take."""

from typing import Any, cast

from django import forms
from django.template.defaultfilters import pluralize

from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import opening
from podium.server.quizbowl.rooms.packets import packets
from podium.server.quizbowl.rooms.script import LONGEST_ANSWER
from podium.server.quizbowl.rooms.state import Mode
from podium.server.submissions.models import Submission
from podium.server.web.forms import Form, Line

_DEFAULT = opening.Plan()


class _Systems(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Submission) -> str:
        return opening.label(obj)


class RoomForm(Form):
    name = Line(label="Name of the room", max_length=80, initial=_DEFAULT.name)
    game = forms.ChoiceField(
        choices=(
            ("practice", "Practice game: every team against the systems"),
            ("human", "Human Rules: two teams, which draft systems as teammates"),
        ),
        initial="practice",
        required=False,
    )
    packet = forms.TypedChoiceField(coerce=int)
    systems = _Systems(None, widget=forms.CheckboxSelectMultiple, required=False)
    words_a_minute = forms.IntegerField(
        min_value=60, max_value=3_000, initial=_DEFAULT.words_a_minute
    )
    answer_seconds = forms.IntegerField(
        label="Seconds to answer a tossup",
        help_text="Each answer to a bonus has twice as long.",
        min_value=3,
        max_value=600,
        initial=_DEFAULT.answer_seconds,
    )
    counts = forms.BooleanField(label="This match counts for the awards", required=False)

    def __init__(self, *arguments: Any, phase: Phase, by_organiser: bool) -> None:
        super().__init__(*arguments)
        cast(forms.ChoiceField, self.fields["packet"]).choices = [
            (index, f"Packet {index + 1} ({refs[-1].number} question{pluralize(refs[-1].number)})")
            for index, refs in enumerate(packets(phase.edition.key))
        ]
        offered = opening.systems(phase, to_organiser=by_organiser)
        cast(_Systems, self.fields["systems"]).queryset = offered
        if not offered:
            self.fields["systems"].help_text = "No system's run can be played here yet."
        if not by_organiser:
            del self.fields["counts"]

    def clean_systems(self) -> list[Submission]:
        chosen = list(self.cleaned_data["systems"])
        if len(chosen) > opening.MOST_SYSTEMS:
            raise forms.ValidationError(f"A room holds {opening.MOST_SYSTEMS} systems at most.")
        return chosen

    def plan(self) -> opening.Plan:
        given = dict(self.cleaned_data)
        human_rules, counts = given.pop("game") == "human", given.pop("counts", False)
        return opening.Plan(human_rules=human_rules, practice=not counts, **given)


class SystemForm(Form):
    system = forms.UUIDField()


class JoinForm(Form):
    team = Line(max_length=40)


class StepForm(Form):
    step = forms.IntegerField()


class SystemMoveForm(StepForm):
    system = forms.CharField(max_length=10, required=False)


class ModeForm(Form):
    system = forms.CharField(max_length=10)
    mode = forms.TypedChoiceField(choices=[(each.value, each.value) for each in Mode], coerce=Mode)


class AnswerForm(StepForm):
    id = forms.CharField(max_length=40, required=False)
    guess = forms.CharField(max_length=LONGEST_ANSWER, required=False)
    prompts = forms.IntegerField()


class RulingForm(Form):
    turn = forms.IntegerField()
    target = forms.CharField(max_length=4 * LONGEST_ANSWER)
    correct = forms.BooleanField(required=False)


class ImportForm(Form):
    """The last three come from the page that shows what an import would lose."""

    file = forms.FileField(allow_empty_file=True, required=False)
    replace = forms.BooleanField(required=False)
    held = forms.CharField(required=False)
    shown = forms.CharField(required=False)
    missing = forms.CharField(required=False)

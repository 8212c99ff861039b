"""What the site's forms are made of."""

import unicodedata
from typing import Any

from anyascii import anyascii
from django import forms

from podium.files import InputError


class Line(forms.CharField):
    """One line of visible text."""

    def to_python(self, value: Any) -> str:
        text = " ".join((super().to_python(value) or "").split())
        if any(unicodedata.category(c) == "Cc" or c in "\u202d\u202e\u200b" for c in text):
            raise forms.ValidationError("This holds an invisible control character.")
        if text and not anyascii(text).strip():
            raise forms.ValidationError("This has no visible character.")
        return text


class Form(forms.Form):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""


class ReasonForm(Form):
    reason = forms.CharField(max_length=2_000)


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The values of a form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        raise InputError(*(f"{name}: {' '.join(map(str, e))}" for name, e in form.errors.items()))
    return form.cleaned_data

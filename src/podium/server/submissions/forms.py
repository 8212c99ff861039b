"""The upload form."""

from django import forms

from podium.server.web.forms import Form, Line


class UploadForm(Form):
    track = forms.SlugField(max_length=50)
    name = Line(max_length=80, required=False)
    entry = forms.FileField(allow_empty_file=True)
    logs = forms.FileField(allow_empty_file=True, required=False)
    request_key = forms.SlugField(max_length=100, required=False, empty_value=None)

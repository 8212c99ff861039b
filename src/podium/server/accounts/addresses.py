"""Email addresses, of which one mailbox can have several spellings."""

import unicodedata
from contextlib import suppress
from typing import Any

from django import forms


def fold(address: str) -> str:
    """The spelling that is stored. Browsers send some fields' domains as ASCII, and some not."""
    name, at, domain = unicodedata.normalize("NFKC", address).strip().lower().rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return name + at + domain


def spellings(address: str | None) -> set[str]:
    """How an address may be stored: folded, or on an older site with its domain in Unicode."""
    name, at, domain = fold(address or "").rpartition("@")
    found = {name + at + domain, (address or "").strip().lower()}
    with suppress(UnicodeError):
        found.add(name + at + domain.encode().decode("idna"))
    return found


class Address(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, **options)

    def to_python(self, value: Any) -> str:
        return fold(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        # A mail header reads this as encoded text, so the mail would go to another mailbox.
        if "=?" in value or not value.isascii():
            raise forms.ValidationError("Enter a valid email address.", code="invalid")

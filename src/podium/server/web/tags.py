"""The filters and tags that every template has."""

import re
from datetime import UTC, datetime
from pathlib import PurePath

from django import template
from django.conf import settings
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from podium.report.terminal import size_text

register = template.Library()

_FORMATS = {
    "score": "{:.4f}",
    "share": "{:.1%}",
    "change": "{:+z.1%}",
    "points": "{:.2f}",
    "bound": "{:.3f}",
}


@register.filter
def figure(value: float | None, format: str = "score") -> str:
    if format == "size":
        return size_text(None if value is None else int(value))
    return "" if value is None else _FORMATS[format].format(float(value))


@register.filter
def moment(value: datetime) -> str:
    """In UTC. The site's script adds the reader's own time beside it."""
    utc = value.astimezone(UTC)
    stamp, text = utc.isoformat(timespec="seconds"), f"{utc:%Y-%m-%d %H:%M:%S} UTC"
    return format_html('<time datetime="{}">{}</time>', stamp, text)


@register.filter
def with_code(text: str) -> str:
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def without_folder(model: str) -> str:
    """A model's name. Local servers often call a model by its path, which is the host's affair."""
    is_path = model.startswith(("/", "~", ".")) or model.endswith((".gguf", ".safetensors"))
    return PurePath(model).name if is_path else model


@register.simple_tag
def site_title() -> str:
    return str(settings.SITE_TITLE)


@register.simple_tag(takes_context=True)
def kind_part(context: template.Context, kind: str, name: str) -> str:
    """What a kind of competition adds to a page: its `KIND/parts/NAME`, if it has one."""
    engine = template.Engine.get_default()
    try:
        part = engine.get_template(f"{kind}/parts/{name}")
    except template.TemplateDoesNotExist:
        return ""
    return part.render(context)

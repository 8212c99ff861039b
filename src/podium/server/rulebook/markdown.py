"""An organiser's Markdown as part of a page, which may hold no script, style or outside picture."""

from collections.abc import Sequence
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token


def _picture_as_link(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    picture = tokens[index]
    return format_html('<a href="{}">{}</a>', picture.attrs["src"], picture.content or "picture")


_MARKDOWN = MarkdownIt("js-default", {"html": False})
_MARKDOWN.add_render_rule("image", _picture_as_link)


def as_html(markdown: str) -> str:
    """Its headings go under the page's own."""
    tokens = _MARKDOWN.parse(markdown)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    top = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) - top + 2)}"
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment.
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return mark_safe(html)

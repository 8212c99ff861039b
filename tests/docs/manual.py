"""The manual's pages, and the code blocks on them."""

import re

from tests.conftest import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return [code for named, code in BLOCK.findall(read(page)) if named == language]


def page_id(page):
    return page.relative_to(ROOT).as_posix()

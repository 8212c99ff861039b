"""Results as people read them: terminal tables and a self-contained HTML page."""

from podium.report.page import write_html

__all__ = ["write_html"]

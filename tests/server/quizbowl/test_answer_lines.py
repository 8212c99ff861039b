import pytest

from podium.server.quizbowl.answer_lines import answer_line_html


@pytest.mark.parametrize(
    ("line", "html"),
    [
        ("Mary <b><u>Shelley</u></b>", "Mary <b><u>Shelley</u></b>"),
        ("Mary __**Shelley**__", "Mary <b><u>Shelley</u></b>"),
        ("Mary _Shelley_ [or _Godwin_]", "Mary <u>Shelley</u> [or <u>Godwin</u>]"),
        ("Mary {Shelley}", "Mary <u>Shelley</u>"),
        ("Mary <U><strong>Shelley</u>", "Mary <b><u>Shelley</u></b>"),
        ("Mary_Shelley", "Mary Shelley"),
        ("<u>AT&amp;T</u> <Ed. Business>", "<u>AT&amp;T</u>"),
        ("x < 3 <img src=x onerror=alert(1)>", "x &lt; 3"),
        ("", ""),
    ],
)
def test_every_markup_becomes_underlining_and_the_rest_stays_text(line, html):
    assert answer_line_html(line) == html

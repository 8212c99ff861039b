import pytest

from podium.quizbowl.answers import judge, parse_answer_line


@pytest.fixture(scope="session")
def rule():
    """Judge a guess. In these tests `{x}` is the short way to underline x."""

    def rule(line, guess, alternatives=(), **context):
        return judge(parse_answer_line(line, alternatives), guess, **context)

    return rule

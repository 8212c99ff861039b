import pytest

from podium import quizbowl


@pytest.fixture
def contest(jsonl):
    """Score rows of questions and of runs, by way of their files."""

    def score(questions, runs, **options):
        asked = quizbowl.read_questions(jsonl("questions.jsonl", questions))
        folders = [jsonl(f"runs/{name}/tossup.jsonl", rows).parent for name, rows in runs.items()]
        return quizbowl.score(asked, quizbowl.read_runs(asked, *folders), **options)

    return score

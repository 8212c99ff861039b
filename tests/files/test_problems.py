import pytest

from podium.files import InputError, Problem, quote


@pytest.mark.parametrize(
    "cause",
    [
        lambda n: f"tossup set-t-{'aB' * (n % 9)}{n} has no `answer`",
        lambda n: f"the answer {quote('some words ' * (n % 20) + chr(39) * (n % 2))} is no choice",
        lambda n: f"`run_outputs[{n}].guess` is missing",
    ],
)
def test_many_copies_of_one_mistake_are_one_line(cause):
    copies = [Problem(cause(line), "a.jsonl", line) for line in range(2, 1_002)]
    others = [Problem("`id` is missing", "a.jsonl", 1), Problem(cause(2), "b.jsonl", 2)]
    assert str(InputError(others[0], *copies, others[1])).splitlines() == [
        str(others[0]),
        f"{copies[0]} (1,000 like this, on lines 2, 3, 4 and 997 more)",
        str(others[1]),
    ]


def test_one_mistake_in_many_files_is_one_line():
    error = InputError(*(Problem("is not audio", f"{n}.wav") for n in range(50)))
    assert str(error) == "0.wav: is not audio (50 like this, in 0.wav, 1.wav, 2.wav and 47 more)"


def test_a_few_copies_and_unlike_mistakes_are_each_listed():
    few = [Problem("`id` is missing", "a.jsonl", line) for line in range(1, 21)]
    unlike = [Problem(f"`key{n}` is not a known setting", "a.toml") for n in range(2_000)]
    problems = InputError(*few, *unlike).problems
    assert problems[:-1] == (*few, *unlike[:979])
    assert problems[-1].cause == "and 1,021 more problems"

from podium.quizbowl.adjudications import Case
from podium.quizbowl.review import review_question, track_records
from podium.quizbowl.rules import DEFAULT_RULES
from tests.quizbowl.review.made import entry, guess, review, right, wrong


def contest(first):
    return [
        entry("Owls", first, *right(5)),
        entry("Larks", guess("hard", "Rimaq!", last=False), *wrong(5)),
        entry("Wrens", guess("hard", "Limaa"), *right(4)),
        entry("Rooks", guess("hard", "Lima", "accept"), *right(4)),
    ]


def reviewed_alone(entries, whole):
    guesses = [(each.team, each.guesses[0], track_records(each.guesses)[0]) for each in entries]
    effects = {row.case: row.effect for row in whole.rows}
    return review_question(guesses, "Lima", effects, whole.ordering, DEFAULT_RULES)


def test_a_question_reviewed_alone_has_the_rows_of_the_whole_review():
    entries = contest(guess("hard", "Rimaq"))
    whole = review(*entries)
    rows = {row for row in whole.rows if row.case.qid == "hard"}
    assert set(reviewed_alone(entries, whole)) == rows != set()


def test_a_decision_opens_a_variant_and_gives_it_a_place():
    whole = review(*contest(guess("hard", "Rimaq", last=False, confidence=0.1)))
    variant = Case.of("hard", 0, "Rimaq!")
    assert variant not in {row.case for row in whole.rows}
    after = contest(guess("hard", "Rimaq", "accept", adjudicated=True))
    rows = {row.case: row for row in reviewed_alone(after, whole)}
    assert set(rows) == {row.case for row in review(*after).rows if row.case.qid == "hard"}
    assert "Nearly the same guess was accepted" in rows[variant].why
    assert rows[variant].could_change_rank

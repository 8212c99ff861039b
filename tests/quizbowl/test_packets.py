import pytest

from podium import InputError, quizbowl, samples
from podium.quizbowl.human_buzzes import with_human_buzzes
from tests.quizbowl.made import bonus, tossup


def only_tossup(jsonl, **fields):
    return quizbowl.read_questions(jsonl("q.jsonl", [tossup("t") | fields])).tossups["t"]


def test_power_marks_and_pronunciation_guides_are_not_read_out(jsonl):
    question = 'Cauchy (“ko-SHEE”) and Goethe ("GUR-tuh"). Iron(II) (*) rusts (slowly).'
    assert (
        only_tossup(jsonl, question=question).text == "Cauchy and Goethe. Iron(II) rusts (slowly)."
    )


def test_decision_points_follow_sentences_pauses_and_every_seventh_token(jsonl):
    question = 'a b? <multimodal type="img" hash="h"> <multimodal type="delay"> c d e f g h i j k'
    found = only_tossup(jsonl, question=question, image_paths=["images\\1.png"])
    assert found.decision_points(quizbowl.Rules()) == (2, 4, 11, 13)
    assert found.tokens[2].picture.parts[-2:] == ("images", "1.png")


def test_run_indices_count_from_zero(jsonl):
    assert only_tossup(jsonl, run_indices=[9, 0]).decision_points(quizbowl.Rules()) == (1, 10)


def test_a_part_has_only_the_picture_at_its_index(jsonl):
    row = bonus("b") | {"part_images": [{"path": f"{n}.png"} for n in range(4)]}
    row["parts"][0]["image_idx"], row["parts"][1]["image_idx"] = 0, 2
    parts = quizbowl.read_questions(jsonl("q.jsonl", [row])).bonuses["b"].parts
    assert [part.picture and part.picture.name for part in parts] == ["0.png", "2.png", None]


def test_a_packet_its_parent_and_its_files_all_read_alike():
    packet = quizbowl.read_questions(samples.PACKET)
    assert (len(packet.tossups), len(packet.bonuses), packet.warnings) == (6, 6, ())
    files = [samples.PACKET / "tossup.json", samples.PACKET / "bonus.json"]
    assert quizbowl.read_questions(samples.PACKET.parent).tossups == packet.tossups
    assert quizbowl.read_questions(*files, samples.PACKET) == packet


def test_every_faulty_question_is_named_at_once(jsonl):
    rows = [
        bonus("empty", ()),
        tossup("twice"),
        tossup("twice"),
        tossup("short", tokens=3, run_indices=[3]),
        {"qid": "bare", "question": "Who?"},
        {"answer": "x"},
    ]
    with pytest.raises(InputError) as caught:
        quizbowl.read_questions(jsonl("q.jsonl", rows))
    causes = ["bonus empty has no parts", "first in", "past its end", "no `answer`", "no `quest"]
    assert [problem.line for problem in caught.value.problems] == [1, 3, 4, 5, 6]
    assert all(c in p.cause for c, p in zip(causes, caught.value.problems, strict=True))


def test_blank_answers_and_unequal_counts_are_warned_of(jsonl):
    questions = quizbowl.read_questions(jsonl("q.jsonl", [tossup("t", "")]))
    unequal, blank, _ = quizbowl.score(questions, [quizbowl.Run("a")]).warnings
    assert "as many tossups as bonuses" in unequal
    assert blank.endswith("only by adjudication: t")


def test_human_buzzes_come_from_the_packet_or_a_table(jsonl, tmp_path):
    row = tossup("set-t-X", metadata={"human_buzz_positions": [[0, 15], [40, -5]]})
    table = tmp_path / "buzzes.csv"
    table.write_text("nano,reveal_fraction,correct,censored\nX,0.5,1,0\nX,1.0,0,1\n")
    questions = with_human_buzzes(quizbowl.read_questions(jsonl("q.jsonl", [row])), table)
    assert questions.tossups["set-t-X"].human_buzzes == ((1, True), (40, False), (20, True))


def test_a_run_inside_a_packet_is_not_read_as_questions(jsonl):
    jsonl("packet/run/tossup.jsonl", [{"qid": "t", "run_outputs": []}])
    packet = jsonl("packet/tossup.json", [tossup("t")]).parent
    assert list(quizbowl.read_questions(packet).tossups) == ["t"]


def test_a_token_with_no_position_stays_where_it_is(jsonl):
    tokens = [{"content": "a", "position": 0}, {"content": "b", "position": 1}, {"content": "c"}]
    questions = quizbowl.read_questions(jsonl("q.jsonl", [tossup("t") | {"tokens": tokens}]))
    assert questions.tossups["t"].text == "a b c"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"qid": "b", "leadin": "Name these."}, "bonus b has no parts"),
        (tossup("t") | {"tokens": [{"text": "a"}]}, "tossup t has a text token with no `content`"),
    ],
)
def test_a_question_with_nothing_to_read_is_named(jsonl, row, cause):
    with pytest.raises(InputError, match=cause):
        quizbowl.read_questions(jsonl("q.jsonl", [row]))


def test_a_list_of_countless_faults_is_one_problem(jsonl):
    path = jsonl("q.jsonl", [tossup("t") | {"tokens": [0] * 200_000}])
    with pytest.raises(InputError, match="`tokens`: is over the limit of 100,000 items") as caught:
        quizbowl.read_questions(path)
    assert len(caught.value.problems) == 1

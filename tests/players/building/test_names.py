import pytest

from podium.players.lightweight.store import Store
from tests.players.builders import write_rows

pytest.importorskip("onnx")
pytest.importorskip("lightgbm")

from podium.players.building.mentions import mention_tables
from podium.players.building.names import find_names
from podium.players.lightweight.tracker import QuestionTracker
from podium.players.middleweight.array_index import ArrayIndex
from podium.players.middleweight.guesser import FEATURES, Guesser
from podium.players.middleweight.mentions import Mentions

ROWS = [
    {"question": "A harpooneer named Queequeg sells shrunken heads here.", "answer": "Moby-Dick"},
    {
        "question": "In it, Father Mapple preaches, and Queequeg has a coffin.",
        "answer": "Moby-Dick",
    },
    {"question": "He wrote of Father Mapple in Moby-Dick.", "answer": "Herman Melville"},
    {"question": "A mapple is no father.", "answer": "Nonsense"},
]


def test_names_are_found_whole_and_in_parts_but_not_at_a_sentences_start():
    text = "Owls fly. In Goya's Sleep of Reason, by St. John, the Zeeman effect appears."
    found = {name.spellings.most_common(1)[0][0] for name in find_names([text] * 2).values()}
    assert {"Goya", "Sleep of Reason", "St. John", "Zeeman effect"} <= found
    assert not {"Owls", "In Goya"} & found
    assert find_names([text]) == {}


@pytest.fixture(scope="module")
def mentions(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mentions")
    train([write_rows(folder / "q.jsonl", ROWS)], folder / "index")
    index = ArrayIndex(Store(folder / "index"))
    return Mentions(index, mention_tables(index, find_names(r["question"] for r in ROWS)))


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("Father Mapple", ["Herman Melville", "Moby-Dick"]),
        ("Queequeg", ["Moby-Dick", "Moby-Dick"]),
        ("Moby-Dick", ["Herman Melville"]),
    ],
)
def test_a_name_is_mentioned_where_its_words_stand_in_order(mentions, name, answers):
    clues = mentions.name_clues[mentions.names.index(name)]
    assert [mentions.names[each] for each in mentions.index.clue_answer[clues]] == answers


def shortlists(mentions, *texts):
    tracker, guesser = QuestionTracker(mentions.index), Guesser(mentions, [], [])
    return [guesser.shortlist(tracker.tossup(text)) for text in texts]


def test_a_name_that_was_never_an_answer_is_a_candidate(mentions):
    [(names, rows)] = shortlists(mentions, "This harpooneer sells shrunken heads.")
    assert {len(row) for row in rows} == {len(FEATURES)}
    at = FEATURES.index("mention_best_clue")
    support = {name: row[at] for name, row in zip(names, rows, strict=True)}
    assert mentions.names[max(support, key=support.get)] == "Queequeg"


def test_mentions_are_weighed_alike_word_by_word_and_all_at_once(mentions):
    words = "This harpooneer sells shrunken heads. He has a coffin.".split()  # noqa: SIM905
    texts = ["", "Zyzzyva", *(" ".join(words[:end]) for end in range(1, len(words) + 1))]
    in_turn = shortlists(mentions, *texts)
    assert in_turn == [shortlists(mentions, text)[0] for text in texts]
    assert (in_turn[1].answers, bool(in_turn[-1].answers)) == ([], True)

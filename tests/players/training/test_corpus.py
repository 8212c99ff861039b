import json

from podium.players.training.corpus import Origin, read_items


def test_training_reads_other_tools_files_and_articles(tmp_path):
    tossup = {"question": "<b>Who (*)</b> hoots?", "answer": "owl"}
    tossup["set"] = {"name": "Bird Cup", "year": {"$numberInt": "2020"}}
    bonus = {"leadin": "Birds.", "parts": ["Red."], "answers": ["robin"]}
    (tmp_path / "train-a.json").write_text(json.dumps({"tossups": [tossup], "bonuses": [bonus]}))
    (tmp_path / "train-b.csv").write_text("Title;Text;Answer;Year\nx;Who caws?;crow;\n")
    (tmp_path / "knowledge.jsonl").write_text('{"title": "Wren", "text": "It is small."}')
    (tmp_path / "dev.csv").write_text("question,answer\nWho coos?,dove\n")
    items = read_items([tmp_path])
    assert [(item.texts[0], item.answers[0].line, item.tossup) for item in items] == [
        ("It is small.", "Wren", False),
        ("Who hoots?", "owl", True),
        ("Red.", "robin", False),
        ("Who caws?", "crow", True),
    ]
    assert items[1].origin == Origin("Bird Cup", 2020)

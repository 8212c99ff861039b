import json
import shutil

from podium import quizbowl
from podium.quizbowl.fingerprints import fingerprint
from podium.server.quizbowl.key import write_key
from tests.quizbowl.made import write_match_packet


def test_other_tools_packets_are_the_same_questions_in_the_key_and_its_zip(tmp_path):
    packet = {
        "tossups": [{"question": "<b>Who (*)</b> &amp;lt; hoots?", "answer": "owl"}],
        "bonuses": [{"leadin": "Birds.", "parts": ["Red."], "answers": ["robin"], "category": "X"}],
    }
    for name in ("a/1.json", "a/2.json", "b/1.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(packet))
    paths = [tmp_path / "a", tmp_path / "b", write_match_packet(tmp_path / "match")]
    write_key(paths, key := tmp_path / "key", quizbowl.Rules(), allow_missing=False)

    def shown(*paths):
        questions = quizbowl.read_questions(*paths)
        asked = [*questions.tossups.values(), *questions.bonuses.values()]
        answers = [p.answer for each in asked for p in getattr(each, "parts", [each])]
        return [(each.qid, each.category, fingerprint(each)) for each in asked], answers

    assert shown(key) == shown(shutil.make_archive(key, "zip", key)) == shown(*paths)
    assert len(list((key / "packets").iterdir())) == 4
    assert {path.name for path in key.glob("*/*/img/*")} == {"clue.jpg", "lead.png", "part.png"}

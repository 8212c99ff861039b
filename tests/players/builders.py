"""Questions for the players' tests: a few written ones, and an invented world of any size."""

import json
from random import Random

TOSSUPS = [
    ("This author sent Captain Ahab after a white whale aboard the Pequod. For 10 points, name "
     "this author of Moby-Dick.", "Herman <b><u>Melville</u></b>"),
    ("This author created a scrivener named Bartleby, and the sailor Billy Budd. For 10 points, "
     "name this author who wrote about Captain Ahab.", "<u>Melville</u>"),
    ("This planet has the volcano Olympus Mons and the moons Phobos and Deimos. For 10 points, "
     "name this red planet.", "<u>Mars</u>"),
    ("This planet has a Great Red Spot, and Ganymede orbits it. For 10 points, name this largest "
     "planet.", "<u>Jupiter</u>"),
    ("This author wrote of the sled dog Buck in the Yukon. For 10 points, name this author of "
     "White Fang.", "Jack <u>London</u>"),
    ("This city has Big Ben beside the Thames. For 10 points, name this English capital.",
     "<u>London</u>"),
]  # fmt: skip
BONUS = {
    "leadin": "Its llamas graze in the Andes. For 10 points each:",
    "parts": [
        {"question": "Name this country whose capital is Lima.", "answer": "<u>Peru</u>"},
        {"question": "Hiram Bingham publicised this Inca citadel.", "answer": "Machu Picchu"},
        {"question": "Reed boats sail on this high lake.", "answer": "Lake <u>Titicaca</u>"},
    ],
}
ARTICLE = {"title": "Tungsten", "text": "Tungsten, or wolfram, was the metal of lamp filaments."}
ROWS = [*({"question": text, "answer": line} for text, line in TOSSUPS), BONUS, ARTICLE]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


class World:
    """Answers with a kind and private words, which grow commoner as a tossup goes on."""

    def __init__(self, answers=60):
        self._draw = Random(0)
        self._common = [self._word() for _ in range(400)]
        self.answers = {
            self._word().title(): (kind, self._draw.sample(self._common, 12))
            for kind in ["poet", "river", "enzyme"] * (answers // 3)
        }

    def _word(self):
        return "".join(self._draw.choice("bdfgklmprtvz") + self._draw.choice("aou") for _ in "123")

    def tossup(self, **fields):
        name = self._draw.choice(list(self.answers))
        kind, own = self.answers[name]

        def words(share):
            pools = (own if self._draw.random() < share else self._common for _ in range(5))
            return " ".join(map(self._draw.choice, pools))

        clues = [f"This {kind}, {words(share)}." for share in (0.1, 0.2, 0.4)]
        text = " ".join([*clues, f"For 10 points, name this {kind} of {words(0.5)}."])
        return {"question": text, "answer": name, **fields}

    def tournaments(self, count, size):
        return [
            self.tossup(tournament=f"Open {number}", year=2000 + number)
            for number in range(count)
            for _ in range(size)
        ]

"""A quiz bowl player to start from: it counts the clue words that it knows for each answer.

Podium sends one JSON object a line on standard input and reads one a line back. Anything else
that you print goes to the run's system.log. Change `tossup` and `bonus`, or add to facts.json.
"""

import json
import re
import sys
from pathlib import Path

# It commits when its confidence is at least this. `podium quizbowl tune` finds the best value.
COMMIT_AT = 0.6


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


FACTS = {
    answer: words(clues)
    for answer, clues in json.loads(Path(__file__).with_name("facts.json").read_bytes()).items()
}


def best_answer(text: str) -> tuple[str, set[str], int]:
    """The answer with the most clue words in the text, those words, and its lead over the next."""
    heard = words(text)
    first, second = sorted(FACTS, key=lambda answer: -len(FACTS[answer] & heard))[:2]
    clues = FACTS[first] & heard
    return first if clues else "", clues, len(clues) - len(FACTS[second] & heard)


def tossup(question_text: str, images: list[str]) -> dict[str, object]:
    """Called with all that has been read so far. Only the first commit scores."""
    answer, _, lead = best_answer(question_text)
    confidence = lead / (lead + 1)
    commit = "commit" if confidence >= COMMIT_AT else "do_not_commit"
    return {"answer": answer, "commit": commit, "confidence": confidence}


def bonus(leadin: str, part: str, images: list[str]) -> dict[str, object]:
    """Called once for each part. `images` holds the paths of PNG files."""
    answer, clues, lead = best_answer(part)
    explanation = f"I heard: {', '.join(sorted(clues))}" if clues else "I knew no clue."
    return {"answer": answer, "confidence": lead / (lead + 1), "explanation": explanation}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "tossup":
            reply = tossup(request["question_text"], request["images"])
        else:
            reply = bonus(request["leadin"], request["part"], request["images"])
        print(json.dumps({"id": request["id"], **reply}), flush=True)

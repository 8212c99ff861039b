"""Small questions and runs, as the rows of their files."""

import csv


def tossup(qid, answer="Lima", tokens=40, **more):
    return {"qid": qid, "question": " ".join(["clue"] * tokens), "answer": answer, **more}


def bonus(qid, answers=("Lima", "Quito", "Bogota")):
    parts = [{"number": n, "question": "Name it.", "answer": a} for n, a in enumerate(answers, 1)]
    return {"qid": qid, "leadin": "Capitals.", "parts": parts}


def played(qid, *steps):
    """Each step is (position, guess, commit), and perhaps a dict of further keys."""
    outputs = [
        {"token_position": position, "guess": guess, "buzz": commit, **dict(*more)}
        for position, guess, commit, *more in steps
    ]
    return {"qid": qid, "run_outputs": outputs}


def answered(qid, *guesses):
    outputs = [{"number": n, "guess": guess} for n, guess in enumerate(guesses, 1)]
    return {"qid": qid, "part_outputs": outputs}


def write_match_packet(folder):
    """A tossup and a bonus with pictures, as the organisers' match software keeps them."""
    (folder / "img").mkdir(parents=True)
    for name in ("clue.jpg", "lead.png", "part.png", "answer.png"):
        (folder / "img" / name).write_text(name)
    picture = '<multimodal type="img" hash="{}">'.format
    sound = '<multimodal type="audio" hash="s" displayText="an owl > a crow">'
    asked = f'Who {picture("clue")} <multimodal type="delay"> {sound} hoots?'
    first = {"part1": picture("part"), "answer1": "['robin']", "answerline1": "<b>robin</b>"}
    second = {"part2": "Black.", "answer2": "['crow']", "answer_image2": "img/answer.png"}
    rows = {
        "tossups": {"qid": "t1", "question": asked, "clean_answers": '["owl"]', "answerline": ""},
        "bonuses": {"question_id": "b1", "leadin": f"Look. {picture('lead')}"} | first | second,
    }
    for name, row in rows.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([row, row.values()])
    return folder

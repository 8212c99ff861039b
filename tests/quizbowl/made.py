"""Small questions and runs, as the rows of their files."""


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

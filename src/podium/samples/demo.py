"""What `podium demo` shows: the sample entries, scored beside Podium's own player."""

from tempfile import TemporaryDirectory

from podium import audio, quizbowl, samples
from podium.players import Player
from podium.players.packing import pack
from podium.quizbowl.runs import Output

NOTE = f"{samples.NOTE} The exception is lightweight, Podium's own player, which was played live."
SUBMISSIONS = sorted(samples.SUBMISSIONS.glob("*.jsonl"))


def score_quizbowl() -> quizbowl.Results:
    questions = quizbowl.read_questions(samples.PACKET)
    runs = [*quizbowl.read_runs(questions, samples.RUNS), _live_run(questions)]
    decisions = quizbowl.read_adjudications(samples.ADJUDICATIONS)
    return quizbowl.score(questions, runs, adjudications=decisions)


def score_audio() -> audio.Results:
    benchmark = audio.read_benchmark(samples.BENCHMARK)
    return audio.score(benchmark, [audio.read_submission(file, benchmark) for file in SUBMISSIONS])


def _live_run(questions: quizbowl.Questions) -> quizbowl.Run:
    """The shipped player, played in this process, since the arena does not run on Windows."""
    player, rules = Player(), quizbowl.Rules()

    def at_point(position: int, text: str) -> Output:
        reply = player.tossup(text)
        return Output(position, reply["answer"], reply["commit"] == "commit", reply["confidence"])

    def on_part(number: int, leadin: str, text: str) -> Output:
        reply = player.bonus(leadin, text)
        return Output(number, reply["answer"], False, reply["confidence"], reply["explanation"])

    tossups = {
        qid: tuple(at_point(at, tossup.words_through(at)) for at in tossup.decision_points(rules))
        for qid, tossup in questions.tossups.items()
    }
    bonuses = {
        qid: tuple(on_part(part.number, bonus.leadin, part.text) for part in bonus.parts)
        for qid, bonus in questions.bonuses.items()
    }
    with TemporaryDirectory() as scratch:
        return quizbowl.Run("lightweight", tossups, bonuses, size_bytes=pack(scratch))

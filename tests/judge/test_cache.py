import json
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import pytest

from podium.audio import Case, assess, score
from podium.judge import CachedJudge, cache_key
from tests.audio.builders import RUBRIC, Literal, benchmark, entry, item
from tests.conftest import ROOT

CHAIN = "0.1 0.2 0.3 0.4 0.5"
CASE = Case(item=item(), chain=f"{CHAIN}|{CHAIN}")

DIES_ON_THE_THIRD = f"""
import os, signal, sys
from podium.audio import assess
from podium.judge import CachedJudge
from tests.audio.builders import Literal, benchmark, entry

def progress(done, total):
    if done == 3:
        os.kill(os.getpid(), signal.SIGKILL)

judge = CachedJudge(Literal(), folder=sys.argv[1])
assess(benchmark(5), [entry("team", *[{CHAIN!r}] * 5)], judge, progress=progress)
"""


def calls(folder, case, **info):
    judge = Literal(**info)
    CachedJudge(judge, folder=folder).assess(case)
    return len(judge.cases)


@pytest.mark.parametrize(
    ("case", "info"),
    [
        (CASE, {"name": "other"}),
        (CASE, {"revision": "2"}),
        (CASE, {"prompt_version": "2"}),
        (replace(CASE, run=1), {}),
        (replace(CASE, answer="Dog"), {}),
        (replace(CASE, chain=CHAIN), {}),
        (replace(CASE, item=item(rubric=RUBRIC[::-1])), {}),
    ],
)
def test_a_reply_is_reused_until_anything_that_made_it_changes(tmp_path, case, info):
    assert [calls(tmp_path, CASE), calls(tmp_path, CASE)] == [1, 0]
    assert calls(tmp_path, case, **info) == 1


def test_a_reply_that_the_first_release_stored_is_found(tmp_path):
    key = "d199c97ae928c4b160cb92a0b2a46d01ac035c1579c1e79cd525840b3c081285"
    asked = item(rationale="Un chien aboie, 犬.", cues=("bark",))
    case = Case(item=asked, chain="A bark.", run=2)
    (tmp_path / key[:2]).mkdir()
    (tmp_path / key[:2] / f"{key[2:]}.json").write_text("[1.0, 0.0, 1.0, 1.0, 0.5]")
    assert cache_key(Literal().info, case) == key
    assert CachedJudge(Literal(), folder=tmp_path).assess(case) == (1, 0, 1, 1, 0.5)


@pytest.mark.parametrize("damage", ["", "[0.1, 0", "[NaN]", "null"])
def test_a_damaged_entry_is_judged_again(tmp_path, damage):
    calls(tmp_path, CASE)
    (entry_file,) = tmp_path.rglob("*.json")
    entry_file.write_text(damage)
    assert [calls(tmp_path, CASE), calls(tmp_path, CASE)] == [1, 0]


def test_a_bad_reply_is_not_kept(tmp_path):
    with pytest.raises(ValueError, match="not 5 probabilities"):
        calls(tmp_path, replace(CASE, chain="nan 1 1 1 1"))
    assert not list(tmp_path.iterdir())


def test_a_killed_run_resumes_and_gives_the_same_result(tmp_path):
    killed = subprocess.run([sys.executable, "-c", DIES_ON_THE_THIRD, tmp_path], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    judge, teams = Literal(), [entry("team", *[CHAIN] * 5)]
    resumed = score(benchmark(5), teams, judge=CachedJudge(judge, folder=tmp_path))
    assert len(judge.cases) == 2
    assert resumed.to_json() == score(benchmark(5), teams, judge=Literal()).to_json()


def test_batches_fill_the_cache_so_that_totalling_needs_no_call(tmp_path):
    bench, teams, judge = benchmark(4), [entry("team", *[CHAIN] * 4)], Literal()
    for batch in (bench.ids[:2], bench.ids[2:]):
        assess(bench.subset(batch), teams, CachedJudge(Literal(), folder=tmp_path))
    score(bench, teams, judge=CachedJudge(judge, folder=tmp_path))
    assert judge.cases == []


def test_processes_share_a_folder(tmp_path):
    work = (
        benchmark(100),
        [entry("team", *[CHAIN] * 100)],
        CachedJudge(Literal(), folder=tmp_path),
    )
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        one, two = (job.result() for job in [pool.submit(assess, *work) for _ in range(2)])
    assert one == two
    kept = [json.loads(path.read_text()) for path in tmp_path.glob("*/*")]
    assert kept == [[0.1, 0.2, 0.3, 0.4, 0.5]] * 100


def test_the_environment_chooses_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PODIUM_CACHE", str(tmp_path))
    assert CachedJudge(Literal()).folder == tmp_path / "judge"


@pytest.mark.parametrize(("reads_answer", "answer"), [(False, ""), (True, "Dog")])
def test_a_judge_of_ones_own_gets_the_answer_only_if_it_asks(reads_answer, answer):
    judge = Literal(reads_answer=reads_answer)
    assess(benchmark(1), [entry("team", CHAIN)], judge)
    assert judge.cases == [Case(item=benchmark(1).items[0], chain=CHAIN, answer=answer)]

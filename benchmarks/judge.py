"""What the local judge costs: five runs against one, and against a plainly prompted 1.7B model.

Run it as `python benchmarks/judge.py`. It needs MMAR in `shared/data`, and 8 GB of memory for the
baseline. Times are processor seconds on one thread, so that other work disturbs them little.
"""

import resource
import sys
import time
from collections.abc import Callable
from statistics import fmean

from measure import DATA, check

from podium import audio
from podium.audio.scoring import cases_of
from podium.judge import LocalJudge

MMAR = DATA / "mmar"
BASELINE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
FIVE_RUNS, ONE_RUN = audio.Rules(), audio.Rules(runs=1, trimmed=0)
SAMPLE = 20


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start


def loaded_judge(case: audio.Case) -> LocalJudge:
    """A judge with no cache, whose models have read one other chain."""
    judge = LocalJudge()
    judge.assess(case)
    return judge


def plain_prompting() -> Callable[[audio.Case], None]:
    """One prompt for each criterion, and one run: a single forward pass, with no generation."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BASELINE)
    # Its own half precision is several times slower on most processors, which would flatter us.
    model = AutoModelForCausalLM.from_pretrained(BASELINE, dtype=torch.float32)

    def judge(case: audio.Case) -> None:
        for criterion in case.item.rubric:
            asked = f"{case.chain}\n\n{criterion.scoring_point}\nIs it earned? Yes or No."
            tokens = tokenizer.apply_chat_template(
                [{"role": "user", "content": asked}],
                add_generation_prompt=True,
                return_tensors="pt",
            )
            with torch.inference_mode():
                model(**tokens, logits_to_keep=1)

    return judge


def main() -> bool:
    import torch

    torch.set_num_threads(1)
    benchmark = audio.read_benchmark(MMAR / "MMAR-meta.jsonl")
    long, short = (
        audio.read_submission(MMAR / "submissions" / f"agent-{x}.jsonl", benchmark, lenient=True)
        for x in "ab"
    )
    first, *rest = cases_of(benchmark, [long], LocalJudge().info, FIVE_RUNS)
    judges = {rules: loaded_judge(first) for rules in (FIVE_RUNS, ONE_RUN)}
    spent: dict[audio.Rules, list[float]] = {rules: [] for rules in judges}
    for turn, case in enumerate(rest[:: len(rest) // SAMPLE][:SAMPLE]):
        one = benchmark.subset([case.item.id])
        for rules in list(judges)[:: 1 if turn % 2 else -1]:
            spent[rules].append(seconds(audio.score, one, [long], judge=judges[rules], rules=rules))
    five, once = fmean(spent[FIVE_RUNS]), fmean(spent[ONE_RUN])
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000

    # The baseline's time grows faster with length than the judge's, so short chains favour it.
    chains = cases_of(benchmark, [short], LocalJudge().info, FIVE_RUNS)
    few = sorted((c for c in chains if len(c.chain) >= 300), key=lambda c: len(c.chain))[:3]
    ours = fmean(seconds(judges[FIVE_RUNS].assess, case) for case in few)
    baseline = plain_prompting()
    theirs = fmean(seconds(baseline, case) for case in few)
    return all(
        [
            check("Five runs against one", five, once, "s a chain", at_most=1.1),
            check("Against SmolLM2-1.7B", ours, theirs, "s a chain", at_most=1 / 5),
            check("Peak memory, with two judges loaded", megabytes, 4_000, "MB", at_most=1),
        ]
    )


if __name__ == "__main__":
    if not MMAR.is_dir():
        sys.exit(f"This benchmark needs the data in {MMAR}.")
    if not main():
        sys.exit(1)

"""What teams are told about making and scoring an entry. It names no server, key or folder."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path

from podium.arena.limits import Limits
from podium.files.byte_counts import byte_count
from podium.quizbowl.adjudications import write_adjudications
from podium.quizbowl.rules import Rules, most_tossup_points
from podium.report.terminal import size_text
from podium.server.competitions.kinds import Submitted, write_settings
from podium.server.competitions.models import Edition, Phase
from podium.server.competitions.rule_tables import Recipe, RuleTable, ScoresLocally, StatesRules
from podium.server.quizbowl.adjudication.decisions import in_force
from podium.server.quizbowl.adjudication.earlier_matcher import kept_verdicts
from podium.server.quizbowl.definition import Settings
from podium.server.services import storage

_HOW = """\
Submit a zip or tar of a folder with a podium.toml or of a Hugging Face pipeline, or a saved \
container image. Or submit a workflow: one JSON or YAML file, or a zip of two for both tasks. \
`podium quizbowl new` writes an entry that plays, and the Rules page has the commands that score \
it as this site would.

It is tried on a public question first, and uses no quota if it fails there. It runs with no \
network, under the limits of the smallest class that it fits:"""

_LIMITS: dict[str, Callable[[Limits], str]] = {
    "CPUs": lambda limits: str(limits.cpus),
    "GPU": lambda limits: "yes" if limits.gpu else "no",
    "Memory": lambda limits: size_text(limits.memory_bytes),
    "Time to start": lambda limits: f"{limits.start_seconds:,.10g} s",
    "Time for a call": lambda limits: f"{limits.call_seconds:,.10g} s",
    "Time for the run": lambda limits: f"{limits.run_seconds:,.10g} s",
    "Restarts": lambda limits: f"{limits.restarts:,}",
    "Processes": lambda limits: f"{limits.processes:,}",
    "Scratch space": lambda limits: size_text(limits.scratch_bytes),
    "Output": lambda limits: size_text(limits.output_bytes),
    "Size unpacked": lambda limits: size_text(limits.artifact_bytes),
}
_PLAY = ("podium", "quizbowl", "play", "--questions", "key.zip", "--rules", "rules.toml")
_SCORE = ("podium", "quizbowl", "score", "--questions", "key.zip", "--rules", "rules.toml")


def instructions(settings: Settings) -> str:
    rules = settings.scoring
    classes = (
        f"{each.title}: {_limits(settings.limits.for_class(each.name, rules))}."
        for each in rules.size_classes
    )
    offers = {
        "Served models": [f"{n} ({size_text(m.size)})" for n, m in settings.served_models.items()],
        "Runtimes": list(settings.runtimes),
        "Base models": list(settings.base_models),
    }
    offered = (f"{what} on offer: {', '.join(names) or 'none'}." for what, names in offers.items())
    return "\n".join([_HOW, *classes, "", *offered])


class Rulebook(StatesRules, ScoresLocally):
    def rule_tables(self, edition: Edition) -> Sequence[RuleTable]:
        settings = Settings.of(edition)
        return [
            _scoring(settings.scoring),
            _classes(settings),
            _offers(settings),
            _live_matches(settings),
        ]

    def recipe_for_phase(self, phase: Phase) -> Recipe:
        settings = Settings.of(phase.edition).for_command_line()
        play = [*_PLAY, "--limits", "limits.toml", "--system", "YOUR_ENTRY", "--out", "run"]
        score = [*_SCORE, "--runs", "run"]
        files: dict[str, Callable[[Path], object]] = {
            "rules.toml": partial(write_settings, settings=settings.scoring),
            "limits.toml": partial(write_settings, settings=settings.limits),
        }
        if phase.verdicts_public:
            files["decisions.csv"] = lambda path: write_adjudications(path, in_force(phase))
            score += ["--adjudications", "decisions.csv"]
        note = "Put your entry's file or folder for `YOUR_ENTRY`."
        if settings.runtimes or settings.base_models or settings.served_models:
            note += " For what is on offer here, add `--runtime`, `--base-model` or `--models`."
        return Recipe([play, score], files, note)

    def recipe_for_submission(self, phase: Phase, submission: Submitted) -> Recipe:
        def write_decisions(path: Path) -> None:
            write_adjudications(path, [*in_force(phase), *kept_verdicts(phase, [submission])])

        rules = Settings.of(phase.edition).for_command_line().scoring
        files: dict[str, Callable[[Path], object]] = {
            "rules.toml": partial(write_settings, settings=rules),
            "record.zip": partial(storage.copy, submission.record),
            "decisions.csv": write_decisions,
        }
        score = [*_SCORE, "--runs", "record.zip", "--adjudications", "decisions.csv"]
        return Recipe([score], files, "`record.zip` is the run that was played here.")


def _scoring(rules: Rules) -> RuleTable:
    quartiles = ", ".join(f"+{points:,}" for points in rules.quartile_bonus)
    most = f"{most_tossup_points(rules):,} for each tossup"
    if not rules.tossups_only:
        most += f" and {rules.bonus_part:,f} for each bonus part"
    rows = [
        ("Correct commit", f"{rules.base:,}"),
        ("In quartile 1, 2, 3, 4", quartiles),
        ("At the first decision point", f"+{rules.power:,}"),
        ("Wrong commit", f"−{rules.penalty:,}" if rules.penalty else "0"),
        (
            "Correct bonus part",
            "none are played" if rules.tossups_only else f"{rules.bonus_part:,f}",
        ),
        (
            "Decision points",
            f"at most {rules.longest_step:,} tokens apart, unless a packet sets them",
        ),
        ("Longest guess", f"{rules.longest_guess:,} characters"),
    ]
    note = (
        f"Only the first commit counts. The overall score is the points over the most possible: "
        f"{most}. Ranks use it with the adjudications applied."
    )
    return RuleTable("Scoring", rows, note=note)


def _classes(settings: Settings) -> RuleTable:
    rules = settings.scoring
    classes = rules.size_classes
    limits = [settings.limits.for_class(each.name, rules) for each in classes]
    rows = [
        ("Size", *(f"under {_exact(each.cap)}" if each.cap else "any" for each in classes)),
        *((title, *map(shown, limits)) for title, shown in _LIMITS.items()),
    ]
    note = (
        "An entry is ranked in every class that it fits, and plays under the limits of the "
        "smallest. In a class with a cap, it keeps 1 − size ÷ cap of a positive score."
    )
    return RuleTable("Size classes and limits", rows, ("Class", *(c.title for c in classes)), note)


def _offers(settings: Settings) -> RuleTable:
    pipeline = _exact(settings.scoring.transformers_runtime_bytes)
    rows = [
        ("Runtimes", ", ".join(settings.runtimes) or "none"),
        ("Base models", ", ".join(settings.base_models) or "none"),
        *(
            (
                f"Served model {name}",
                f"{_exact(model.size)}; replies of up to {model.max_tokens:,} tokens; a program "
                f"has {model.calls_per_point:,} calls and {model.tokens_per_point:,} tokens at "
                "each decision point",
            )
            for name, model in settings.served_models.items()
        ),
    ]
    if not settings.served_models:
        rows.append(("Served models", "none"))
    note = (
        "An entry has no network. Each of these that it uses counts toward its size, and a "
        f"transformers runtime counts as {pipeline}."
    )
    return RuleTable("Runtimes and models", rows, note=note)


def _live_matches(settings: Settings) -> RuleTable:
    def listed(*points: Decimal) -> str:
        return ", ".join(f"{each.normalize():f}".replace("-", "−") for each in points)

    rules, classes = settings.human_rules, settings.scoring.size_classes
    names = [each.name for each in classes]
    scales = (f"{each.title} × {listed(rules.scale(each.name, names))}" for each in classes)
    rows = [
        ("People, systems in a team", f"up to {rules.players_a_team}, {rules.systems_a_team}"),
        ("First buzz: right, wrong", listed(rules.right_buzz, rules.wrong_buzz)),
        ("Rebound: right, wrong", listed(rules.right_rebound, rules.wrong_rebound)),
        ("A system's right buzz", ", ".join(scales)),
        ("Bonus part, right without looking", listed(rules.bonus_alone)),
        ("Right after looking", listed(rules.bonus_after_looking)),
        ("Abstained, when nobody had it", listed(rules.bonus_abstained)),
    ]
    note = "People may play with entries as teammates. These points move no leaderboard."
    return RuleTable("Live matches", rows, note=note)


def _exact(size_bytes: int) -> str:
    """A size that decides a rank is never rounded."""
    rounded = size_text(size_bytes)
    return rounded if byte_count(rounded) == size_bytes else f"{size_bytes:,} bytes"


def _limits(limits: Limits) -> str:
    return (
        f"{limits.cpus} CPU{'s' * (limits.cpus > 1)}, {'a GPU, ' * limits.gpu}"
        f"{size_text(limits.memory_bytes)} of memory, {limits.start_seconds:g} s to start and "
        f"{limits.call_seconds:g} s a call"
    )

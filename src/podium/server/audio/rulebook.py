"""What teams are told about audio scoring. It names no server, key or folder."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from podium import audio
from podium.judge import JudgeSettings
from podium.judge.recorded import write_replies
from podium.server.audio.replies import Replay
from podium.server.competitions.kinds import write_settings
from podium.server.competitions.rule_tables import Recipe, RuleTable
from podium.server.services import storage
from podium.server.web.tags import without_folder

_NO_ADDRESS = "https://your-server.invalid/v1"
_PROTOCOLS = {
    "rules": "the written rules",
    "official": "the organisers' scripts: their answer rule, trimming by item, and no floor",
}


def tables(rules: audio.Rules, judge: JudgeSettings, *, estimate: bool) -> list[RuleTable]:
    rows = [
        ("Longest chain", f"under {rules.chain_limit:,} characters"),
        ("Protocol", _PROTOCOLS[rules.protocol]),
    ]
    if judge.kind == "none":
        note = "There is no judge, so entries are ranked by accuracy."
        return [RuleTable("Scoring", rows), RuleTable("Judge", [], note=note)]
    floor = rules.floor if rules.protocol == "rules" else 0
    rows += [
        ("Wrong answer", "0"),
        ("Correct answer", f"the share of {rules.criteria} criteria met, and at least {floor:g}"),
        (
            "Runs",
            f"{rules.runs}, of which the top {rules.trimmed} and the bottom {rules.trimmed} go",
        ),
        ("Seed", str(rules.seed)),
    ]
    calls = f"separate calls, at temperature {judge.temperature:g}"
    about = [
        ("Model", without_folder(judge.model) if judge.model else "Podium's own local judge"),
        *([("Revision", judge.revision)] if judge.revision else []),
        ("Runs", calls if judge.kind == "endpoint" else "seeded draws from its probabilities"),
        ("Scores", "estimates, which give no awards" if estimate else "official"),
    ]
    note = "Entries are ranked by the reasoning score, and accuracy breaks ties."
    return [RuleTable("Scoring", rows, note=note), RuleTable("Judge", about)]


def public_judge(judge: audio.JudgeInfo) -> audio.JudgeInfo:
    return replace(judge, name=without_folder(judge.name))


def recipe_for_phase(rules: audio.Rules, judge: JudgeSettings) -> Recipe:
    note, model = "Put your file for `YOUR_ENTRY`.", judge.model or ""
    on_host = model != without_folder(model) or model.endswith(".safetensors")
    if judge.kind == "endpoint":
        note += " In `judge.toml`, give the `url` of a server of your own that has this model."
        judge = judge.model_copy(update={"url": _NO_ADDRESS, "model": without_folder(model)})
    elif judge.kind == "local" and on_host:
        note += " The judge is the organiser's own model, so Podium's will score otherwise."
        return _recipe("YOUR_ENTRY", rules, "local", {}, note)
    elif judge.kind == "none" or judge == JudgeSettings():
        return _recipe("YOUR_ENTRY", rules, judge.kind, {}, note)
    files = {"judge.toml": partial(write_settings, settings=judge)}
    return _recipe("YOUR_ENTRY", rules, "judge.toml", files, note)


def recipe_for_submission(
    entry: str, rules: audio.Rules, replay: Callable[[], Replay | None] | None
) -> Recipe:
    """`replay` fetches the judge's replies, if there is a judge."""

    def write(path: Path) -> None:
        if judge := replay and replay():
            write_replies(path, public_judge(judge.info), judge.replies)

    name = "entry" + "".join(Path(entry).suffixes)
    files: dict[str, Callable[[Path], object]] = {name: partial(storage.copy, entry)}
    if replay is None:
        return _recipe(name, rules, "none", files, "", "--lenient")
    note = "`replies.json` holds what the judge said of your chains, so no model is needed."
    return _recipe(name, rules, "replies.json", files | {"replies.json": write}, note, "--lenient")


def _recipe(
    entry: str,
    rules: audio.Rules,
    judge: str,
    files: Mapping[str, Callable[[Path], object]],
    note: str,
    *flags: str,
) -> Recipe:
    score = [
        "podium",
        "audio",
        "score",
        "key.zip",
        entry,
        "--rules",
        "rules.toml",
        "--judge",
        judge,
    ]
    settings = partial(write_settings, settings=rules)
    return Recipe([[*score, *flags]], {"rules.toml": settings, **files}, note)

"""A judge's audit in the terminal."""

from podium.judge.audit import AuditResult, Figure
from podium.report.audio_tables import judge_line
from podium.report.terminal import print_table, printable


def print_audit(result: AuditResult) -> None:
    rows = ([figure.meaning, _value(figure), *_target(figure)] for figure in result.figures)
    title = f"Audit, with chains made for {result.items:,} items"
    print_table(title, ["Figure", "Measured", "Target", ""], rows, left=(0, 2, 3))
    print(printable(judge_line(result.judge)))
    print(f"Targets missed: {len(result.missed)}." if result.missed else "Every target is met.")
    if not any(figure.key == "auc" for figure in result.figures):
        print("Its accuracy is unknown: that takes --labels with criteria both met and unmet.")
    if result.calibration:
        slope, shift = result.calibration
        print(f"The setting that fits these labels: calibration = [{slope:.3f}, {shift:.3f}]")


def _value(figure: Figure) -> str:
    return f"{figure.value:z.3f}"


def _target(figure: Figure) -> tuple[str, str]:
    if figure.met is None:
        return "", ""
    bound = f"≤ {figure.at_most}" if figure.at_least is None else f"≥ {figure.at_least}"
    return bound, "met" if figure.met else "MISSED"

"""What teams are told about making an entry. It names no server, key or folder."""

from podium.arena.limits import Limits, class_names
from podium.report.terminal import size_text
from podium.server.quizbowl.definition import Settings

_HOW = """\
Submit a zip or tar of a folder with a podium.toml or of a Hugging Face pipeline, or a saved \
container image. Or submit a workflow: one JSON or YAML file, or a zip of two for both tasks. \
`podium quizbowl new` writes an entry that plays, and `podium quizbowl play` and \
`podium quizbowl score` give the score that this site would.

It is tried on a public question first, and uses no quota if it fails there. It runs with no \
network, under the limits of the smallest class that it fits:"""


def instructions(settings: Settings) -> str:
    classes = (
        f"{name.title()}: {_limits(settings.limits.for_class(name, settings.scoring))}."
        for name in class_names(settings.scoring)
    )
    offers = {
        "Served models": [f"{n} ({size_text(m.size)})" for n, m in settings.served_models.items()],
        "Runtimes": list(settings.runtimes),
        "Base models": list(settings.base_models),
    }
    offered = (f"{what} on offer: {', '.join(names) or 'none'}." for what, names in offers.items())
    return "\n".join([_HOW, *classes, "", *offered])


def _limits(limits: Limits) -> str:
    return (
        f"{limits.cpus} CPU{'s' * (limits.cpus > 1)}, {'a GPU, ' * limits.gpu}"
        f"{size_text(limits.memory_bytes)} of memory, {limits.start_seconds:g} s to start and "
        f"{limits.call_seconds:g} s a call"
    )

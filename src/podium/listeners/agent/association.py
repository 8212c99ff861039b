"""Which of the things that a tool tells apart each choice belongs with.

A tool that heard a cow says what else it could have heard. "Milking machine" is nearer in meaning
to the cow than to any of those, so it gets the cow's chance. Asked this way round, a choice gains
nothing from being a likely answer in itself, and the tool's second thoughts count too.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from podium.listeners.agent.embeddings import Scores, similarity
from podium.listeners.agent.keywords import mentions
from podium.listeners.evidence import Evidence

_TEMPERATURE = 0.04


def support(found: Evidence, choices: Sequence[str]) -> Scores:
    """For each choice, the chance that it belongs with what was heard."""
    statements = [found.statement, *found.rivals]
    belonging = softmax(similarity(choices, statements) / _TEMPERATURE, axis=1)
    naming = _mentioned(found, choices)
    outright = naming.any(axis=1)
    belonging[outright] = naming[outright]
    chances: Scores = belonging @ np.array([found.confidence, *found.rivals.values()])
    return chances


def are_all_classes(found: Evidence, choices: Sequence[str]) -> bool:
    """Whether every choice is a thing that the tool tells apart, in the tool's own words."""
    return bool(_mentioned(found, choices).any(axis=1).all())


def _mentioned(found: Evidence, choices: Sequence[str]) -> Scores:
    statements = [found.statement, *found.rivals]
    table = np.array([[mentions(choice, said) for said in statements] for choice in choices], float)
    # A word that every statement has, such as "speaker", picks out none of them.
    table[table.all(axis=1)] = 0
    return table

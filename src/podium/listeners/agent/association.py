"""Which of the things that a tool tells apart each choice belongs with.

A tool that heard a cow says what else it could have heard. "Milking machine" is nearer in meaning
to the cow than to any of those, so it gets the cow's chance. Asked this way round, a choice gains
nothing from being a likely answer in itself, and the tool's second thoughts count too.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from podium.listeners.agent.embeddings import Scores, similarity
from podium.listeners.agent.keywords import is_yes_or_no, mentions
from podium.listeners.evidence import Category

_TEMPERATURE = 0.04


def support(heard: Category, choices: Sequence[str]) -> Scores:
    """For each choice, the chance that it belongs with what was heard."""
    belonging, naming = np.exp(affinity(heard, choices)), _mentioned(heard, choices)
    outright = naming.any(axis=1)
    belonging[outright] = naming[outright]
    chances: Scores = belonging @ np.array(list(heard.chances.values()))
    return chances


def affinity(heard: Category, choices: Sequence[str]) -> Scores:
    """A row for each choice, with the log-chance that it belongs with each label."""
    cosines = similarity(choices, [heard.sentence(label) for label in heard.chances])
    return log_softmax(cosines / _TEMPERATURE, axis=1)


def are_all_labels(heard: Category, choices: Sequence[str]) -> bool:
    """Whether each choice is a different thing that the tool tells apart, in its own words."""
    naming = _mentioned(heard, choices)
    return bool(naming.any(axis=1).all() and naming.sum(axis=0).max() == 1)


def _mentioned(heard: Category, choices: Sequence[str]) -> Scores:
    said = [heard.sentence(label) for label in heard.chances]
    table = np.array([[mentions(choice, each) for each in said] for choice in choices], float)
    # A word that every sentence has, such as "speaker", picks out none of them.
    table[np.logical_or(table.all(axis=1), list(map(is_yes_or_no, choices)))] = 0
    return table

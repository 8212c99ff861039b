"""Finding the proper names and titles that stand inside questions and articles."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from podium.players.lightweight.text import stems_of

_CAPITAL = r"(?:(?:[A-Z]|St|Mr|Mrs|Dr|Mt)\.(?= [A-Z])|(?:al-|d[’'])?[A-ZÀ-ÞŁŠŽČ][\w’'-]*)"
_GLUE = r"(?:of|the|a|an|and|in|on|to|for|at|with|from|de|la|da|del|di|du|von|van|der|ibn|y)"
_RUN = re.compile(rf"(?<![\w’'-]){_CAPITAL}(?: (?:{_GLUE} ){{0,2}}{_CAPITAL})*")
_JOINTS = (re.compile(r"[’']s | (?:and|in|on|to|for|at|with|from) "), re.compile(r" of | the | a "))
_NOT_OF_A_NAME = re.compile(
    r"^(?:(?:In|On|At|For|After|Along|During|With|When|While|Name|Identify|This|These|That|It|He"
    r"|She|His|Her|Its|They|One|Another|Both|By|As|To|From|Like|Unlike|According|Although"
    r"|and|in|on|to|for|at|with|from|of|the|a|an)\b ?)+|[’']s?$"
)
_WORD = re.compile(r"[a-z]+|\S")
_EPONYMS = frozenset(
    """algorithm brothers condensation constant criterion cycle diagram disease distribution
    doctrine dynasty effect elimination equation equations experiment family formula function
    hypothesis inequality law lemma limit matrix mechanism method model number paradox
    principle problem process reaction reagent rearrangement rebellion reduction rule
    scale scandal scattering series syndrome synthesis test theorem theory transform""".split()  # noqa: SIM905
)
_LONGEST = 70
_FEWEST_USES = 2


@dataclass
class Name:
    spellings: Counter[str] = field(default_factory=Counter)
    neighbours: list[str] = field(default_factory=list)
    """The word before and the word after some of its uses, which hint at what it is."""

    @property
    def uses(self) -> int:
        return self.spellings.total()


def find_names(texts: Iterable[str]) -> dict[tuple[str, ...], Name]:
    """The names that are used more than once, by their stems."""
    uses: defaultdict[str, list[str]] = defaultdict(list)
    for text in texts:
        for spelling, neighbours in _uses(text):
            uses[spelling].append(neighbours)
    names: defaultdict[tuple[str, ...], Name] = defaultdict(Name)
    for spelling, each in uses.items():
        if stems := tuple(stems_of(spelling)):
            names[stems].spellings[spelling] = len(each)
            names[stems].neighbours += " ".join(each[:: len(each) // 10 + 1]).split()
    return {stems: name for stems, name in names.items() if name.uses >= _FEWEST_USES}


def _uses(text: str) -> Iterator[tuple[str, str]]:
    for found in _RUN.finditer(text):
        run, (start, end) = found[0], found.span()
        lead = text[max(start - 16, 0) : start]
        # Any word has a capital at the start of a sentence.
        if " " not in run and lead.rstrip('”" ')[-1:] in ".?!:":
            continue
        before = (_WORD.findall(lead) or ["."])[-1]
        after = (_WORD.findall(text[end : end + 16]) or ["."])[0]
        if after in _EPONYMS:
            yield f"{_NOT_OF_A_NAME.sub('', run + ' ')}{after}", f"<{before}"
        pieces = [run]
        for joint in _JOINTS if " " in run else ():
            pieces += [part for piece in pieces for part in joint.split(piece)]
        for piece in dict.fromkeys(pieces):
            if 2 < len(name := _NOT_OF_A_NAME.sub("", piece)) <= _LONGEST:
                at = run.index(name)
                left = run[:at].split()[-1].lower() if at else before
                right = (_WORD.findall(run[at + len(name) :]) or [after])[0]
                yield name, f"<{left} >{right}"

"""Ways to mention a choice without picking it: negating it, ruling it out, or refusing."""

import re

from podium.audio.choices.mentions import ANY

_REACH = 200
_CLAUSE_END = re.compile(
    r"[,;!?\n—]|\.(?!\d)|\s-\s|而是|但|所以|因此"
    r"|\b(?:(?<!anything )but|because|since|so|therefore|thus)\b",
    re.IGNORECASE,
)
_NOT = r"(?:\b(?:not|cannot|never)\b|n't\b)"
_DOUBT = re.compile(
    rf"{_NOT} (?:\w+ )?(?:think|believe|say|seem|appear|sound|true|likely)"
    r"|(?<!no )(?<!without )(?<!without a )\bdoubt\b|\bunlikely\b|\bno way\b",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    rf"(?:{_NOT}(?! only)|不(?![过過同断斷难難少])|[没沒]|[别別][选選]|[并並]非|排除|\bnon-$"
    r"|\b(?:no|without)\b(?! (?:a )?(?:doubt|question))"
    r"|\b(?:neither|nor|except|(?:rul(?:es?|ed|ing) out|eliminat\w+|exclud\w+|reject\w*)"
    r"|instead of|(?:rather|other) than|anything but)\b)"
    # A new verb starts a new claim: "the one who does not laugh is the host".
    r"(?!.*\b(?:is|are|was|were)\b)",
    re.IGNORECASE,
)
_REST_OF_LIST = re.compile(rf"(?:(?:[\"'),/、和 ]|and |or |an? |the ){{0,5}}{ANY}){{1,12}}")
_DENIED_AFTER = re.compile(
    r"""["')\]]*"""
    r"(?:\?\s*no\b|(?: ?[:(–—-]) ?(?:wrong|incorrect)\b| ?[✗✘❌]"
    r"| ?(?:是|也|都|均)?(?:不正[确確]|不[对對符是]|[错錯])"
    r"|\s(?:is|are|was|were|would(?: be)?|can(?: be)?|could|does|do|seems?)(?: both| all| also)?"
    r"(?:n?'t|\s?not\b|\s(?:wrong|incorrect|absent|unlikely|(?:ruled )?out|eliminated)\b))",
    re.IGNORECASE,
)
_CONTRAST_BEFORE = re.compile(r"\b(?:too \w+ (?:for|to be)|unlike|than)\b", re.IGNORECASE)
_CONTRAST_AFTER = re.compile(r" would\b(?! (?:fit|be (?:the|my|right|correct))\b)", re.IGNORECASE)

_UNABLE = (
    r"(?:\b(?:unable|not able|cannot|impossible|not possible|no way|hard|difficult)\b|\bcan not"
    r"|\b(?:can|could|won)n?'t(?: be able)?|\btoo \w+(?= (?:for me )?to\b))"
    r"(?: for me)?(?: to)?(?: be)?(?: \w+ly)? "
)
_I_CANNOT = rf"(?:^|\b(?:i|we|me|sorry)\b[^.!?\n]{{0,30}}?){_UNABLE}"
_NO_AUDIO = re.compile(
    rf"{_I_CANNOT}(?:listen|access|process|analy[sz]e|play|open|help|assist|answer|comply|provide"
    r"|hear (?:the|any|this|your|audio|it\b|or\b))"
    r"|\b(?:please|could you|can you|if you(?: can| could)?) (?:re-?)?"
    r"(?:upload|provide|share|send|attach|describe|give|tell)"
    r"|\bno (?:audio|recording|clip|file)\b|\btext[ -](?:only|based)\b|\bonly (?:\w+ )?text\b"
    rf"|{_NOT} (?:have (?:access|the (?:cap)?ability)|(?:been )?(?:provided|attached|uploaded)"
    r"|have (?:\w+ )?capabilit|received?)|\bi lack\b|\bforgot to (?:attach|upload|include)\b"
    r"|\bas an ai\b|\bi(?: would|'d)? need\b|\bi (?:must |have to )?(?:decline|refuse)\b"
    r"|[无無]法(?:[听聽回处處访訪分播])|[请請](?:您|你)?(?:提供|上[传傳])|[没沒]有(?:收到|提供)",
    re.IGNORECASE,
)
_CANNOT_TELL = re.compile(
    rf"{_I_CANNOT}|\bwhether\b|{_UNABLE}(?:tell|say|determin|identif|know"
    r"|decide|confirm|judge|discern|distinguish|make out"
    r"|infer|verify|sure|certain)"
    r"|\b(?:not (?:sure|certain|clear)|unsure|uncertain|unclear|no idea)\b|(?:n't|not) know\b"
    r"|\b(?:insufficient|(?:not|n't)(?: have)? enough) (?:info|context|evidence|detail)"
    r"|[无無]法|不能[确確判]|不[确確]定|不知道|[难難]以|抱歉",
    re.IGNORECASE,
)
_GUESSES_ANYWAY = re.compile(
    r"\b(?:but|however|only|still|though|likely|probably|guess|sounds like)\b"
    r"|但|不[过過]|可能是|[应應][该該]",
    re.IGNORECASE,
)
_OFFERS_HELP = re.compile(
    r"\b(?:if|you|general(?:ly)?|typical(?:ly)?)\b|如果|[你您]", re.IGNORECASE
)


def clause_before(text: str, at: int) -> str:
    return _CLAUSE_END.split(text[max(0, at - _REACH) : at])[-1]


def negated(text: str, start: int, end: int) -> bool:
    """Whether the clause around this stretch of an outline denies it."""
    before = clause_before(text, start)
    return bool(_DENIAL.search(before) or _DOUBT.search(before) or _DENIED_AFTER.match(text, end))


def denied(text: str, at: int) -> bool:
    """Whether a mention is negated, alone or in a list: "A, B and D are wrong"."""
    listed = _REST_OF_LIST.match(text, at + 1)
    return negated(text, at, listed.end() if listed else at + 1)


def ruled_out(text: str, at: int) -> bool:
    """Whether the mention is denied, or only a contrast: "too thin for an organ"."""
    contrast = _CONTRAST_BEFORE.search(clause_before(text, at))
    return bool(contrast or _CONTRAST_AFTER.match(text, at + 1)) or denied(text, at)


def refuses(text: str, at: int) -> bool:
    """Whether the mention is part of a refusal to answer, and not a guess made in spite of one."""
    clause_end = _CLAUSE_END.search(text, at)
    # "An engine, though I cannot tell which" has answered before its doubt begins.
    doubts = _CANNOT_TELL.finditer(text, 0, clause_end.start() if clause_end else len(text))
    ends = [found.end() for found in (*doubts, *_NO_AUDIO.finditer(text))]
    if not ends:
        return False
    between = text[max(ends) : at]
    return not _GUESSES_ANYWAY.search(between) or bool(_OFFERS_HELP.search(between))

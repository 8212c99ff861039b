"""The English and Chinese in which an answer is stated, as patterns that read an outline."""

import re

from podium.audio.choices.mentions import ANY, BARE, BECAUSE, LABEL, TEXT
from podium.audio.choices.text import CLOSE, OPEN

# What is offered as the answer: a letter, a text or both, and any alternatives that follow.
_LETTER = f"[{LABEL}{BARE}]"
_QUOTES = rf"[\"'()\[\]<>{OPEN}{CLOSE}]"
_GAP = rf"(?:{_QUOTES}| ){{0,8}}+"
_ARTICLE = r"(?:(?:an?|the) )?"
_STOP = rf"{_GAP}(?:[.!\n]|$)"
_END = rf"(?:{_QUOTES}{{0,3}}{CLOSE}|{_GAP}(?:[.!\n,;–—吧呢]|- |$|{BECAUSE}|or\b)| \()"
_AND = rf"{_GAP}(?:,? ?(?:and|as well as|plus)\b|[,/&+、和与與及]|(?={ANY})){_GAP}{_ARTICLE}"
_VERB = (
    r"(?:(?:is|are|was|were|would|could|can|cannot|does|do|did|has|have|will|might|lacks?|seems?"
    r"|sounds|being)(?:n?'t)?\b|[是不都也则則会會])"
)
# In "C, and a harp would ring", the harp starts a new claim.
_NO_SUBJECT = rf"(?!(?:{_AND}{ANY}){{0,12}}+{_GAP}(?:both |all )?{_VERB})"
_CAPTION = (
    rf"{_GAP}(?:(?:[:=–—即-]|,? ?(?:which is|that is|i\.e\.,?)){_GAP})?"
    rf"{_ARTICLE}{TEXT}{_NO_SUBJECT}"
    rf"|{_GAP}[.,\n]{_GAP}{_ARTICLE}{TEXT}{_NO_SUBJECT}(?={_END}|:| {_LETTER})"
)
_ITEM = rf"(?>{_LETTER}(?:{_CAPTION})?|{TEXT}(?: ?\(?{LABEL}(?!\W{{0,2}}{TEXT}))?)"
_MAYBE = r"(?:(?:maybe|perhaps|possibly|else|also|even|it (?:is|(?:could|might|may) be)) ){0,3}"
_OR = (
    rf"{_GAP}[,.;\n]?{_GAP}(?:(?:and/)?or\b,?|maybe|perhaps|possibly|或者?是?|[还還]是){_GAP}{_MAYBE}"
    rf"{_GAP}{_ARTICLE}"
)
_OFFER = (
    rf"(?P<offer>{_ITEM}(?:{_OR}{_ITEM}|{_AND}(?={ANY}{_NO_SUBJECT}){_ITEM}"
    rf"|[\"')\]]?(?:\. |\.?\n){_ITEM}(?={_STOP})(?!(?<={_LETTER})\. {TEXT})){{0,30}}+)"
)

# What introduces an offer.
_ADVERBS = (
    r"(?:(?:\w+ly|most|therefore|thus|then|here|indeed|still|now|instead|either|both|just|again"
    r"|of course|perhaps|maybe|in fact),? ){0,3}"
)
_IS = (
    r"(?:\b(?:is|are|remains|becomes|(?:would|should|must|will|might|may|could|can only|has to"
    rf"|(?:seems|appears)(?: not)? to) (?:not )?{_ADVERBS}be)\b|'s\b)(?:n't)?"
)
_BEST = (
    r"(?:correct|right|best|better|final|closest|only|true|actual|selected|chosen|revised|my|our"
    rf"|most \w+|likely|{TEXT})"
)
_LIKELIEST = r"(?:the )?(?:best|(?:most|more) (?:likely|appropriate|plausible|fitting|suitable))"
_THING = r"(?:answer|option|choice|guess|response|selection|pick|match|fit|one|conclusion)"
_ANSWER = (
    rf"(?:(?<![a-z])answers?(?:_\w{{1,20}})?|\b{_BEST} (?:\w+ )?{_THING}|\bthe (?:option|choice)"
    r"|(?:^|(?<=[\n\"']))(?:option|choice|conclusion|prediction|verdict|ans|final|result)"
    r"(?=[\"']?[:=])|\b(?:correction|antwort|r[ée]ponse|respuesta|resposta|risposta))\b"
)
# It may quote the whole question, choices and all: "the answer to 'Who? (A) …' is".
_WHICH = (
    r"(?:[^.!?\n\"']{0,40}[\"'](?s:.{0,600}?)[\"'](?: \w+){0,6}?"
    r"|(?:,| (?:to|of|for|that|which|from|among|based|given|in|out)\b)[^.!\n]{0,160}?"
    r"|(?: \w+){0,3}?),? ?"
)
_CHOOSES = (
    r"\b(?:choose|choosing|pick|select|(?:go|going|stick) (?:with|for)|opt for|settle on"
    r"|lean(?:ing)? towards?|(?:i|i'd|i'll|would|will) (?:say|guess|answer)|make that"
    r"|(?:answer|mind|choice|switch|switching|change) to(?= \S{1,2}(?:[.!\n]|$)))\b"
)
_ANSWER_IN_CHINESE = (
    r"(?:答案|[选選][项項择擇]|[结結][论論]|正[确確]的|回答|答|正解|答え|정답)"
    r"[应應该該当當就可能最终終仍然不并並改]{0,4}(?:[是为為:は은]|[选選][择擇]?)|[选選][择擇]?|改[为為成]"
    r"|[倾傾]向[于於]"
)
# In "2 + 2 = 4", the answer is what follows.
_SUM = rf"(?:[\d.{TEXT}]{{1,12}} ?[+×x/-] ?){{1,12}}[\d.{TEXT}]{{1,12}} ?= ?"
_FILLER = (
    rf"(?:[:=,→–—\n-]|\.\.\.|{_QUOTES}| ){{0,12}}+{_ADVERBS}"
    rf"(?:not {_ARTICLE}{_ITEM}[,;]? (?:but|it is|it's) {_ADVERBS}|{_ITEM},? ?而是|not )?"
    rf"(?:{_SUM})?(?:the (?:option|choice|sound of) )?{_GAP}{_ARTICLE}{_GAP}"
)
# "The answer is C", "I choose C", a box.
STATED = re.compile(
    rf"(?:{_ANSWER}(?:[\"']? ?[:=→–—\n-]| ?(?={_LETTER}{_NO_SUBJECT})|{_WHICH}{_IS})"
    rf"|{_CHOOSES}(?: is)?|{_ANSWER_IN_CHINESE}|{OPEN})"
    rf"{_FILLER}(?!{ANY} [wc]ould){_OFFER}(?! only if)",
    re.IGNORECASE,
)
# "C is correct". The verdict is optional, so that a list without one is passed in one step.
CALLED_RIGHT = re.compile(
    rf"(?P<offer>{_ITEM}(?:(?:{_OR}|{_AND}){_ITEM}){{0,30}}+)"
    rf"(?P<verdict>{_GAP}(?:{_ADVERBS}{_IS} (?P<also>also )?{_ADVERBS}"
    rf"(?:(?:correct|right|{_LIKELIEST})(?={_END}| here)"
    rf"|(?:the|my) (?:answer|{_BEST} (?:\w+ )?{_THING})\b)|(?:as )?(?:the|my) (?:{_BEST} )?answer"
    rf"(?={_END})|(?:fits|matches) best|best (?:fits|matches|describes)|[✓✔✅]"
    rf"|(?:[:–—-] ?)?correct(?={_END})"
    r"|才?[是为為]?(?:最|更|比[较較])?(?:正[确確]|符合|合[适適理]|答案)))?",
    re.IGNORECASE,
)
# These may introduce a whole sentence in place of an offer, or an answer that is no choice.
MARKED = re.compile(rf"{OPEN}(?P<said>[^{OPEN}{CLOSE}]*)")
SENTENCE = re.compile(
    rf"\b(?P<final>final )?answer(?:\"?:| is\b:?)\s?(?P<said>[^.!?\n{OPEN}]{{1,300}}+)",
    re.IGNORECASE,
)
MENTION = re.compile(f"[{TEXT}{LABEL}]")
NO_CHOICE = re.compile(
    r"\W*(?:(?:none|neither|unknown|unclear|n/a|no answer)\b|an? \w+(?: \w+)?\W*$)", re.IGNORECASE
)

_CORRECTION = (
    r"(?:\b(?:actually|wait|correction|sorry|i mean[t]?|on (?:a )?(?:second|closer|\W) \w+"
    r"|on reflection|scratch that|no(?=,)|mistake|reconsider\w*|listening (?:again|once more)"
    r"|i (?:now )?reali[sz]e)\b"
    r"|不[对對]|等等|更正|其[实實])"
)
CORRECTED = re.compile(_CORRECTION, re.IGNORECASE)
_IT_IS = rf"(?:it|this|that|the \w+(?: \w+)?) ?{_ADVERBS}(?:{_IS}|sounds like)"
_CLAUSE = rf"{_FILLER}{_OFFER}{_NO_SUBJECT}(?={_END}| instead| after all)"
# "Therefore, C", "Actually, it is C".
CONCLUDED = re.compile(
    rf"(?:(?:\b(?:so|therefore|thus|hence|in conclusion|overall|i (?:think|believe))\b"
    rf"|{_CORRECTION}|所以|因此|故)[,:]? ?(?:that )?(?:{_IT_IS}|[应應]?[该該]?是)?"
    rf"|\bbut {_IT_IS}(?= most likely)"
    rf"|\b(?:leaves|leaving|points to)\b|[应應][该該]是|而是|\b(?:is|be):){_CLAUSE}",
    re.IGNORECASE,
)
# "It is C", "… by (C) Oboe".
CLAIMED = re.compile(
    rf"(?:\bit ?(?:{_IS}|sounds like)|(?={LABEL}\W{{1,2}}{TEXT})"
    rf"|(?<!so )(?<!as )(?:{_IS}|是)(?={_GAP}(?:{LABEL}|{BARE}(?:\W{{0,3}}$|\W{{1,3}}{TEXT})))"
    rf"|\w[,.:!](?= {_LETTER}\.?$)){_CLAUSE}",
    re.IGNORECASE,
)
# "C. Oboe. A harp is plucked."
OPENING = re.compile(
    rf"{_GAP}{_ADVERBS}{_ARTICLE}{_OFFER}(?:(?={_STOP}|,? {BECAUSE})|(?P<comma>(?={_END})))",
    re.IGNORECASE,
)
# "Between A and B, …" only repeats the question.
RECITAL = re.compile(
    r"(?:^|(?<=\n)|(?<=\. ))(?:among|between|(?:of|from|given) the (?:\w+ )?(?:options|choices)"
    rf"(?: \w+)?):? (?:\([^()\n]{{1,80}}\)|(?:{_ARTICLE}{_ITEM},? ){{1,12}}(?:and|or) "
    rf"{_ARTICLE}(?:{LABEL} {TEXT}|{ANY})), ",
    re.IGNORECASE,
)
LINE = re.compile(rf"{_GAP}{_ARTICLE}(?P<offer>{_ITEM})(?P<alone>{_GAP}[.!]?$)?", re.IGNORECASE)

# What comes before a statement that is not meant. "If I had to guess" is meant.
_IF = r"\bif\b(?! forced| i must| (?:i|one) (?:had|have|were|was|am)(?: forced)? to)"
SUPPOSED = re.compile(
    rf"{_IF}|\b(?:whether|unless|suppose|assuming|(?:might|may|could) (?:think|say)|tempt\w+|format"
    r"|example)\b|\b(?:some|people|wrong|incorrect|another|other|least|first|second|next|initial"
    r"|previous|please|you)"
    r"(?: (?:might|may|would|could|possible|answer|option|choice))? ?$"
    r"|如果|假[设設如]|若|是否|[错錯][误誤]的?$",
    re.IGNORECASE,
)
CONDITION = re.compile(rf"{_IF}[^.!?\n]*\b(?:were|had|was)\b[^.!?\n]*$", re.IGNORECASE)
# "The answer is C or", before another statement.
ALTERNATIVE = re.compile(
    rf"{ANY}{_GAP}[,.]? ?(?:or|或者?) ?{_MAYBE}(?:the |i |my )?$", re.IGNORECASE
)

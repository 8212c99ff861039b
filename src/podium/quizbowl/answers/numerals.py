"""Numbers in digits, in Roman numerals and in words. Their libraries are imported on first use."""

import re
from collections.abc import Sequence

from podium.quizbowl.answers.english import table

NUMBER_WORDS = table(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million billion first second third fourth fifth sixth seventh eighth
    ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth
    hundredth thousandth"""
)

_DIGITS = re.compile(r"(-?[\d./]+)(?:st|nd|rd|th)?")
# Not worked out, as `3/4` and `6/8` are different metres and `9/11` is a date.
_FRACTIONS = {"1/2": "0.5", "1/4": "0.25", "3/4": "0.75"}
_YEAR = re.compile(r"(1\d|20) \d\d")


def value(word: str) -> str:
    """The number that `8`, `8th` or `viii` stands for, or nothing."""
    if word in _FRACTIONS:
        return _FRACTIONS[word]
    if digits := _DIGITS.fullmatch(word):
        number = "0" + digits[1] if word.startswith(".") else digits[1]
        return number.rstrip("0").rstrip(".") if "." in number else number
    # C, D and M are left out, as they would make numbers of `mix`, `DC` and `vitamin D`.
    if word.strip("ivxl") or word in ("l", "li", "liv"):
        return ""
    from roman_numerals import InvalidRomanNumeralError, RomanNumeral

    try:
        return str(int(RomanNumeral.from_string(word)))
    except InvalidRomanNumeralError:
        return ""


def spelt_out(words: Sequence[str]) -> list[str]:
    """The numbers that a run of number words says: `nineteen eighty four` is one."""
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    digits: str = alpha2digit(" ".join(words), "en", 0)
    if _YEAR.fullmatch(digits):
        digits = digits.replace(" ", "")
    return [value(number) or number for number in digits.split()]

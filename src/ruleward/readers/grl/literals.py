"""Names, strings and numbers that Grule's grammar or its loader refuses."""

import math
import re

STRING = r""""(?:[^"\\]++|\\.|"")*+"|'(?:[^'\\]++|\\.|'')*+'"""

_NAME_STARTS = (
    (0x41, 0x5A),
    (0x61, 0x7A),
    (0xC0, 0xD6),
    (0xD8, 0xF6),
    (0xF8, 0x2FF),
    (0x370, 0x37D),
    (0x37F, 0x1FFF),
    (0x200C, 0x200D),
    (0x2070, 0x218F),
    (0x2C00, 0x2FEF),
    (0x3001, 0xD7FF),
    (0xF900, 0xFDCF),
    (0xFDF0, 0xFFFD),
)
_NAME_PARTS = (*_NAME_STARTS, (0x30, 0x39), (0x5F, 0x5F), (0xB7, 0xB7), (0x300, 0x36F), (0x203F, 0x2040))
_ESCAPE = r"""\\(?:[0-3][0-7]{2}|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)|["']"""


def first_foreign(word: str) -> int | None:
    """The index of the first character that a name cannot have there."""
    if word.isascii() and word.isidentifier() and word[0] != "_":
        return None
    for index, code in enumerate(map(ord, word)):
        if not any(low <= code <= high for low, high in (_NAME_PARTS if index else _NAME_STARTS)):
            return index
    return None


def bad_escape(literal: str) -> tuple[int, str] | None:
    """The index and text of the first escape or doubled quote that Go's `strconv` refuses."""
    quote, body = literal[0], literal[1:-1]
    if "\\" not in body and quote not in body:
        return None
    for match in re.finditer(_ESCAPE, body, re.DOTALL):
        text = match[0]
        if text == quote:
            return match.start() + 1, quote * 2
        if len(text) == 2 and text[1] not in "abfnrtv\\" + quote:
            return match.start() + 1, text
        if len(text) > 4 and ((code := int(text[2:], 16)) > 0x10FFFF or 0xD800 <= code <= 0xDFFF):
            return match.start() + 1, text
    return None


def integer_fits(digits: str, negative: bool, bits: int) -> bool:
    base = 16 if digits[:2] in ("0x", "0X") else 8 if digits[0] == "0" else 10
    if base == 10 and len(digits) > 19:  # Python refuses to convert thousands of digits
        return False
    return int(digits, base) < (1 << (bits - 1)) + negative


def float_fits(digits: str) -> bool:
    try:
        return math.isfinite(float.fromhex(digits) if digits[:2] in ("0x", "0X") else float(digits))
    except OverflowError:
        return False

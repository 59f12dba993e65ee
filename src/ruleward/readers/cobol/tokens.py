"""Located text to tokens. Words are upper-cased, literals take single quotes, and separators are dropped."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from ruleward.readers.cobol.copying import Chunk

_LITERAL = r"""(?:[XNZGBHU]|NX|BX)?(?:'(?:[^']|'')*+'?|"(?:[^"]|"")*+"?)"""
_WORD = r"[\w#@$]++(?:[-－−]++[\w#@$]++)*+"
_DECIMAL_COMMA = re.compile(r"DECIMAL-POINT\s+(?:IS\s+)?COMMA", re.I)
# Words alone, or with a picture: most lines, which need only be split.
_SIMPLE_LINE = re.compile(r"((?:(?!PIC)[A-Z0-9]++(?:-[A-Z0-9]++)*+ *+)++)(?:PIC ++([AXSV0-9()]++))?(\.?)")
_PICTURE = ("PIC", "PICTURE")
_UNFINISHED = frozenset([*_PICTURE, "PIC IS"])


class Place(NamedTuple):
    """A line of code. Its tokens share one Place, so identity tells where a line starts."""

    line: int  # in the program: for copied text, that of the COPY
    member: str
    own_line: int  # in the file that holds the text
    indent: int


class Tokens(NamedTuple):
    words: list[str]  # a picture is one token, `PIC 9(5)V99`
    places: list[Place]


def tokenize(chunks: list[Chunk]) -> Tokens:
    comma = any("DECIMAL-POINT" in each.text.upper() and _DECIMAL_COMMA.search(each.text) for each in chunks)
    words: list[str] = []
    places: list[Place] = []
    embedded = False
    for text, first, member, copied_at in chunks:
        for number, line in enumerate(text.split("\n"), first):
            if not (code := line.strip()):
                continue
            place = Place(copied_at or number, member, number, line.find(code[0]))
            if words and words[-1] in _UNFINISHED:  # the picture is on this line
                code = "PIC " + code
                del words[-1], places[-1]
            if embedded or (found := _line(code, comma)) is None:
                found, embedded = _embedded(_normal(_pattern(comma).findall(code), comma), embedded)
            words += found
            places += [place] * len(found)
    return Tokens(words, places)


def is_text(word: str) -> bool:
    return word.endswith("'")


def is_number(word: str) -> bool:
    return word[-1:].isdigit() and (word.isdigit() or word[0] in "+-." or "." in word) and " " not in word


@lru_cache(maxsize=8192)
def is_name(word: str) -> bool:
    return (
        (word[:1].isalnum() or word[:1] in ("#", "@", "$", "_")) and not is_text(word) and not is_number(word)
    )


def spell(words: Iterable[str]) -> str:
    """Tokens as one line of text, spaced as people write it."""
    pieces: list[str] = []
    before = "("
    for word in words:
        tight = word in (")", ",", ".") or before in ("(", ":", ".") or (word == "(" and is_name(before))
        pieces.append(word if tight or (word == ":" and before.isdigit()) else " " + word)
        before = word
    return "".join(pieces)


@cache
def _pattern(comma: bool) -> re.Pattern[str]:
    point = "," if comma else r"\."
    picture = r"PIC(?:TURE)?\s+(?:IS\s+)?\S+?(?=[.,;]?(?:\s|$))"
    number = rf"(?:(?<![\w)])[+-])?\d*+{point}\d++(?:E[+-]?\d+)?(?![\w]|-[A-Z])|(?<![\w)])[+-]\d++(?!\w)"
    return re.compile(rf"\s*+({picture}|{_LITERAL}|{number}|{_WORD}|\*\*|[<>]=|<>|--|\S)", re.I)


@lru_cache(maxsize=16384)  # half the lines of an estate repeat an earlier one
def _line(code: str, comma: bool) -> list[str] | None:
    """None if an EXEC block may start on it."""
    upper = code.upper()
    if "EXEC" in upper:
        return None
    if simple := _SIMPLE_LINE.fullmatch(upper):
        return [*simple[1].split(), *([f"PIC {simple[2]}"] if simple[2] else ()), *simple[3]]
    if "'" in code or '"' in code or "," in code or ";" in code:
        found = [word for word in _normal(_pattern(comma).findall(code), comma) if word not in ",;"]
    else:
        found = _pattern(comma).findall(upper)
    return [_picture(word) if word[:3] == "PIC" else word for word in found] if "PIC" in upper else found


def _normal(found: list[str], comma: bool) -> list[str]:
    words = [_literal(word) if "'" in word or '"' in word else word.upper() for word in found]
    if comma:
        return [word.replace(",", ".") if word[-1].isdigit() and " " not in word else word for word in words]
    return words


def _literal(word: str) -> str:
    at = 0 if word[0] in "'\"" else next(at for at, char in enumerate(word) if char in "'\"")
    quote = word[at]
    body = word[at + 1 :].removesuffix(quote).replace(quote * 2, quote).replace("'", "''")
    return f"{word[:at].upper()}'{body}'"


def _picture(word: str) -> str:
    parts = word.split()
    return f"PIC {parts[-1]}" if len(parts) > 1 and parts[0] in _PICTURE else word


def _embedded(found: list[str], inside: bool) -> tuple[list[str], bool]:
    """Between EXEC and END-EXEC commas count, and `--` starts a comment."""
    kept = []
    for word in found:
        if inside and word == "--":
            break
        inside = word == "EXEC" or (inside and word != "END-EXEC")
        if inside or word not in ",;":
            kept.append(word)
    return kept, inside

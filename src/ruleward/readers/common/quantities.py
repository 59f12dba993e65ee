"""Numbers, units and limits as people write them: 1,000; 1.000,50; $10; five holds; `size > 100`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ruleward.model.rules import Comparison, Threshold
from ruleward.model.words import singular
from ruleward.readers.common import quantity_words as table

_DIGITS = r"\d{1,3}(?:[ '’]\d{3}(?!\d)){1,6}(?:[.,]\d+)?|\d+(?:[.,_]\d+)*"
# A word takes its digits with it (`SHA-256`, `v1.2`), and so does a date or a time: those are names.
_TOKEN = re.compile(
    rf"\d{{4}}-\d\d-\d\d|\d+(?:[:/]\d+)+|(?:(?<![\w%)])[-−])?(?:{_DIGITS})"
    r"|(?:EUR|USD|GBP|CHF)(?=\d)|[^\W\d]\w*(?:[-.'’]\w+)*|[<>=!]=+|[-=]>|\S"
)
_NUMBER = rf"[-−+]?(?:{_DIGITS})"
_WORD = re.compile("[a-z]+")
_LONGEST_NUMBER = 40
_LONGEST_PHRASE = 6


class Amount(NamedTuple):
    value: str  # a plain decimal
    unit: str  # as in Threshold
    start: int  # offsets into the text
    end: int


def find_thresholds(text: str, part: Literal["condition", "action"]) -> tuple[Threshold, ...]:
    """Each number that the text compares something with. A range gives two thresholds."""
    if not _may_compare(text.lower()):
        return ()
    line = _Line(text)
    amounts = list(line.amounts())
    found: list[Threshold] = []
    index = 0
    while index < len(amounts):
        low, high = amounts[index], amounts[min(index + 1, len(amounts) - 1)]
        limits = line.as_range(low, high) or line.as_limit(low)
        found += [Threshold(*limit, part) for limit in limits]
        index += max(len(limits), 1)
    return tuple(found)


def find_amounts(text: str) -> tuple[Amount, ...]:
    """Every number in the text with its unit, whether or not it is a limit."""
    line = _Line(text)
    return tuple(
        Amount(span.value, span.unit, line.tokens[span.first].start(), line.tokens[span.last].end())
        for span in line.amounts()
    )


def parse_number(text: str) -> str | None:
    """The plain decimal for "1,000", "1.000,50", "1 000" or "five"; None for anything else."""
    if text.isascii() and text.isdigit() and len(text) <= _LONGEST_NUMBER:
        return text.lstrip("0") or "0"
    text = " ".join(text.lower().split())
    tens, _, ones = text.partition("-")
    if tens in table.NUMBER_WORDS and (not ones or ones in table.NUMBER_WORDS):
        return str(table.NUMBER_WORDS[tens] + table.NUMBER_WORDS.get(ones, 0))
    if len(text) > _LONGEST_NUMBER or not text[-1:].isdigit() or not re.fullmatch(_NUMBER, text):
        return None
    groups = re.split("[.,]", digits := re.sub("[^0-9.,]", "", text))
    fraction = f".{groups.pop()}" if _has_fraction(digits, groups) else ""
    if not groups[0] or any(len(group) not in (2, 3) for group in groups[1:]):
        return None  # a version or a section number
    if len(groups) > 1 and len(groups[-1]) != 3:
        return None
    return ("-" if text[0] in "-−" else "") + ("".join(groups).lstrip("0") or "0") + fraction


@lru_cache(maxsize=4096)
def canonical_unit(word: str) -> str:
    """One spelling for each unit: "€" and "euros" are "EUR", "secs" is "second", "Holds" is "hold"."""
    lower = word.lower()
    if word.upper() in table.CURRENCIES and (word.isupper() or lower not in table.NOT_UNITS):
        return word.upper()
    return table.UNITS.get(lower) or table.UNITS.get(singular(lower)) or singular(lower)


def in_base_unit(value: str, unit: str) -> tuple[float, str]:
    """Makes "2 minute" and "120 second" comparable. Months and currencies have no fixed rate."""
    factor, base = table.BASE_UNITS.get(unit, (1, unit))
    return float(value) * factor, base


def _may_compare(lower: str) -> bool:
    """Most text compares nothing, which is quicker to see than its numbers are to read."""
    return not table.SIGNS.isdisjoint(lower) or not table.TELLING_WORDS.isdisjoint(_WORD.findall(lower))


def _has_fraction(digits: str, groups: list[str]) -> bool:
    """A lone comma before three digits groups thousands; a lone point never does."""
    if len(groups) == 1:
        return False
    mark = digits[-len(groups[-1]) - 1]
    if digits.count(mark) > 1:
        return False
    return mark == "." or len(groups) > 2 or len(groups[-1]) != 3 or groups[0] == "0"


class _Span(NamedTuple):
    value: str
    unit: str
    first: int  # indexes of tokens
    last: int


_Limit = tuple[str, Comparison, str, str, str]


class _Line:
    def __init__(self, text: str) -> None:
        self.text = text
        # Blanking keeps every offset true for the caller's text.
        blanked = text.replace("`", " ").replace("\u00a0", " ").replace("\u202f", " ")
        self.tokens = list(_TOKEN.finditer(blanked))
        self.words = [token[0].lower() for token in self.tokens]

    def amounts(self) -> Iterator[_Span]:
        last = -1
        for index, word in enumerate(self.words):
            if word.isalpha() and word not in table.NUMBER_WORDS:
                continue
            if index > last and (value := parse_number(word)) is not None:
                span = self._amount(value, index)
                last = span.last
                yield span

    def as_range(self, low: _Span, high: _Span) -> list[_Limit]:
        if high.first != low.last + 2 or float(low.value) >= float(high.value):
            return []
        opener, joint = self._word(low.first - 1), self.words[low.last + 1]
        if joint not in table.RANGE_MARKS and (opener, joint) != ("between", "and"):
            return []
        first = low.first - (opener in ("between", "from", "within"))
        name, words = self._quantity(first, needs_verb=True), self._quote(first, high.last)
        return [
            (name, ">=", low.value, low.unit or high.unit, words),
            (name, "<=", high.value, high.unit or low.unit, words),
        ]

    def as_limit(self, span: _Span) -> list[_Limit]:
        first, comparison = self._comparison_before(span)
        last = span.last
        after = " ".join(self.words[last + 1 : last + 3])
        if comparison in (None, "==") and after in table.AFTER_NUMBER:
            comparison, last = table.AFTER_NUMBER[after], last + 2
        if comparison is None and span.unit == "time":
            comparison = "=="
        if comparison is None:
            return []
        phrase = " ".join(self.words[first : span.first])
        if phrase == "after" and span.unit not in table.TIME_UNITS:
            comparison = ">="  # the fifth failure is already "after 5 failures"
        name = self._quantity(first, needs_verb=phrase not in table.FOLLOW_THEIR_QUANTITY)
        if comparison == "==":
            comparison = next((table.BOUNDS[w] for w in name.lower().split() if w in table.BOUNDS), "==")
        if self._word(first - 1) in ("not", "no", "never"):
            first, comparison = first - 1, table.OPPOSITE[comparison]
        return [(name, comparison, span.value, span.unit, self._quote(first, last))]

    def _comparison_before(self, span: _Span) -> tuple[int, Comparison | None]:
        for first in range(max(span.first - _LONGEST_PHRASE, 0), span.first):
            if self.words[first] not in table.OPENING_WORDS:
                continue
            phrase = " ".join(self.words[first : span.first])
            if phrase in table.BEFORE_NUMBER:
                return first, table.BEFORE_NUMBER[phrase]
            if phrase in table.BEFORE_DURATION and span.unit in table.TIME_UNITS:
                return first, table.BEFORE_DURATION[phrase]
        return span.first, None

    def _amount(self, value: str, index: int) -> _Span:
        first = last = index
        unit = canonical_unit(self.tokens[index - 1][0]) if index else ""
        if unit in table.CURRENCIES:
            first -= 1
        else:
            unit = ""
        if self.words[last + 1 : last + 4] == ["(", value, ")"]:
            last += 3  # five (5) days
        scale = self._word(last + 1)
        if scale in table.SCALES and (scale != "m" or unit):
            value, last = f"{float(value) * table.SCALES[scale]:f}".rstrip("0").rstrip("."), last + 1
        if self._word(last + 1) == "-" and canonical_unit(self._word(last + 2)) in table.KNOWN_UNITS:
            last += 1  # a 30-day window
        if not unit:
            unit, last = self._unit(last, counts_one=value == "1")
        return _Span(value, unit, first, last)

    def _unit(self, index: int, counts_one: bool) -> tuple[str, int]:
        """A known unit next, or else the plural that ends a short run of words: "5 failed attempts"."""
        run: list[str] = []
        for token in self.tokens[index + 1 : index + 4]:
            word, unit = token[0].lower(), canonical_unit(token[0])
            if unit in table.KNOWN_UNITS and (not run or word != unit):
                prefix = "business " if unit in table.TIME_UNITS and table.WORKING & set(run) else ""
                return prefix + unit, index + len(run) + 1
            if word in table.NOT_UNITS or not word[0].isalpha():
                break
            if singular(word) != word and counts_one and run:
                break  # the verb of "one entry exists"
            run.append(word)
            if singular(word) != word:
                return unit, index + len(run)
        return (run[-1], index + len(run)) if run and counts_one else ("", index)

    def _quantity(self, end: int, needs_verb: bool) -> str:
        """The noun phrase that the comparison starting at `end` is about."""
        stop = end
        while stop and end - stop < 4 and self.words[stop - 1] in table.LINKS:
            stop -= 1
        if needs_verb and stop == end and self._word(end) not in table.LINKS:
            return ""
        start = stop
        while start and stop - start < 4 and self._is_noun(start - 1):
            start -= 1
        return self._quote(start, stop - 1).replace("`", "") if start < stop else ""

    def _is_noun(self, index: int) -> bool:
        word = self.words[index]
        return word[0].isalpha() and word not in table.NOT_UNITS

    def _word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def _quote(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start() : self.tokens[last].end()]

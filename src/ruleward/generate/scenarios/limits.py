"""Moves a clause's value to its limit and to either side of it, without writing any other number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.negation import negation
from ruleward.model.rules import Threshold
from ruleward.readers.common.quantities import find_amounts, find_thresholds
from ruleward.readers.common.quantity_words import CURRENCIES, KNOWN_UNITS, TIME_UNITS

# Between two values in these units there is always a third, so "just over" means something.
_CONTINUOUS = (KNOWN_UNITS | TIME_UNITS) - {"character", "digit", "byte", "px", "cent", "year"}
_COMPARING_VERBS = lex.table("exceed reach equal meet fall drop go rise")
# Straight after a noun these need an "of" once they are gone: "orders over 5", "orders of exactly 5".
_ATTACHED = lex.table(
    "over above under below beyond exceeding greater higher larger bigger lower smaller heavier longer shorter"
)
# After a quantity, these make it a time or a place and no size: "60 days in advance".
_RELATIVE = ("before", "after", "prior", "in", "ahead", "later", "early", "late")
_MOST_LIMITS = 6  # in one clause
_DIMENSIONS = {"older": " old", "younger": " old", "longer": " long", "shorter": " long"}
_NAMED_LIMIT = re.compile(
    r"\b(?P<lead>exceeds?|(?:falls|drops) below|rises above"
    r"|(?:is|are) (?:(?:more|greater|higher|less|lower) than|above|below|over|under"
    r"|at least|at most)) (?=(?:the|its|their) )"
)


class Point(NamedTuple):
    text: str  # the clause with its value moved
    holds: bool | None  # whether the original clause is true there; None when its words leave that open
    edge: bool  # at the limit or next to it
    limit: str


def points(clause: str) -> list[Point]:
    """For each limit: on it, just across it, and well on the side where the clause is false."""
    positive = negation(clause) if re.search(r"\b(?:does|do|is|are|would) not\b", clause) else clause
    if positive.startswith("it is not the case"):
        return []
    found = [point for limit in _limits(positive) for point in _points(positive, limit)]
    found = found or list(_named_points(positive))
    if positive == clause:
        return found
    flipped = [point._replace(holds=None if point.holds is None else not point.holds) for point in found]
    # The side on which a negated clause is false is the positive clause, in the author's own words.
    edges = [point for point in flipped if point.edge]
    return [*edges, Point(positive, False, False, edges[0].limit)] if edges else []


def starts_with_limit(text: str) -> bool:
    return any(text.startswith(limit.text) for limit in _limits(text))


def amount_of(limit: Threshold) -> str:
    """The limit's number and unit as written. A range gives its unit to both of its ends."""
    amounts = find_amounts(limit.text)
    own = next((each for each in amounts if each.value == limit.value), None)
    if own is None:
        return ""
    written, last = limit.text[own.start : own.end], limit.text[amounts[-1].start : amounts[-1].end]
    if own.unit or not amounts[-1].unit:
        return written
    unit = last.lstrip("0123456789.,") if last[0].isdigit() else " " + last.partition(" ")[2]
    return written + (english.singular_word(unit) if own.value == "1" else unit).rstrip()


def deadline(phrase: str) -> Threshold | None:
    timed = (each for each in _limits(phrase) if each.unit in TIME_UNITS and each.comparison in ("<", "<="))
    return next((each for each in timed if english.first(each.text) in ("within", "in")), None)


def is_money(limit: Threshold) -> bool:
    return limit.unit in CURRENCIES


def _limits(text: str) -> list[Threshold]:
    """Those outside quotations and brackets, whose words are ours to move."""
    masked = re.sub(r'"[^"]*"|\([^()]*\)|\{[^{}]*\}', lambda found: "#" * len(found[0]), text)
    found = find_thresholds(masked, "condition")[:_MOST_LIMITS]
    # "Up to 24 hours before check-in" is the latest moment, so more hours are inside the limit.
    return [
        each._replace(comparison=">=") if each.text.startswith("up to ") and _ahead(text, each) else each
        for each in found
        if each.comparison not in ("==", "!=") and each.text in text
    ]


def _ahead(text: str, limit: Threshold) -> bool:
    return text.partition(limit.text)[2].startswith((" before ", " prior to "))


def _points(clause: str, limit: Threshold) -> Iterator[Point]:
    amount, above = amount_of(limit), limit.comparison in (">", ">=")
    exact = _moved(clause, limit, "exactly", amount)
    others = clause.replace(limit.text, "")
    # With an "or" elsewhere, the limit alone does not decide whether the clause holds.
    if not exact or " or " in others or "exclusive" in others or limit.text.startswith(("zero or", "0 or")):
        return
    included = limit.comparison.endswith("=")
    # "After 30 days" does not say on which side the thirtieth day falls.
    unsaid = clause.endswith(" passed") and limit.comparison == ">"
    yield Point(exact, None if unsaid else included, True, amount)
    if limit.unit in _CONTINUOUS and limit.value != "0":
        across = "just over" if above != included else "just under"
        yield Point(_moved(clause, limit, across, amount), not included, True, amount)
    counted = bool(limit.unit) and limit.unit not in KNOWN_UNITS - {"character", "digit"} | TIME_UNITS
    if above and counted and limit.value == "1":
        yield Point(
            _moved(clause, limit, "no", english.with_s(amount.partition(" ")[2])), False, False, amount
        )
    elif not (above and counted and limit.value == "0"):
        countable = counted or clause.endswith(" occurred")
        outside = "more than" if not above else "fewer than" if countable else "less than"
        outside = {"under": "over", "over": "under"}.get(english.first(limit.text), outside)
        yield Point(_moved(clause, limit, outside, amount), False, False, amount)


def _moved(clause: str, limit: Threshold, qualifier: str, amount: str) -> str:
    """Empty when the limit's words cannot be swapped without breaking the clause."""
    before, _, after = _alone(clause, limit).partition(limit.text)
    lead = [english.bare(word) for word in limit.text.split()]
    previous = english.bare(before.rstrip().rpartition(" ")[2])
    dimension = next((_DIMENSIONS[word] for word in lead if word in _DIMENSIONS), "")
    if previous in ("over", "under"):  # "carry over just over 5 days"
        qualifier = qualifier.replace("just over", "slightly more than").replace(
            "just under", "slightly less than"
        )
    value = f"{qualifier} {amount}{dimension if limit.unit and previous in lex.BE | {'be'} else ''}"
    if not amount or lead[0] in (
        "not",
        "never",
        "limited",
        "capped",
        "exceeded",
        "reached",
        "limit",
        "after",
    ):
        return ""
    if (english.base_of(lead[0], "s") or lead[0].removesuffix("s")) in _COMPARING_VERBS:
        finite = "is" if lead[0].endswith("s") else "are"
        value = f"{'be' if previous in lex.MODALS | {'to'} else finite} {value}"
    elif lead[0] in ("is", "are", "be"):
        value = f"{lead[0]} {value}"
    elif lead[0] == "within" and after.startswith(" of "):
        after = (" after " if limit.unit in TIME_UNITS else " from ") + after[4:]
    elif lead[0] in ("within", "in") and limit.unit in TIME_UNITS:
        value = f"{'in' if lead[0] == 'in' else 'after'} {value}"
    elif previous in lex.DETERMINERS:
        return ""
    elif _follows_noun(before, previous) and english.first(after.strip()) not in _RELATIVE:
        attached = lead[0] in _ATTACHED or _is_bare_range(lead, limit)
        value = f"aged {value}" if dimension == " old" else f"of {value}" if attached else value
    return before + value + re.sub(r"^,? \(?inclusive\)?", "", after)


def _alone(clause: str, limit: Threshold) -> str:
    """A value put at one end of "over 0 and under 100" needs no word of the other."""
    for other in _limits(clause):
        for joint in (" and ", " but "):
            for pair in (limit.text + joint + other.text, other.text + joint + limit.text):
                clause = clause.replace(pair, limit.text)
    return clause


def _is_bare_range(lead: list[str], limit: Threshold) -> bool:
    ranged = lead[0] in ("between", "from") or len(find_amounts(limit.text)) > 1
    return ranged or (lead[0] == "up" and limit.unit in KNOWN_UNITS)


def _follows_noun(before: str, previous: str) -> bool:
    if not previous or previous in lex.AUXILIARIES | lex.PREPOSITIONS | lex.PARTICLES | lex.ADVERBS | {"be"}:
        return False
    earlier = english.bare(before.split()[-2]) if len(before.split()) > 1 else ""
    parts = english.split_clause(before + "it")
    is_verb = earlier == "to" or (parts is not None and parts.predicate == f"{previous} it")
    return not (is_verb or english.is_participle(previous) or not earlier)


def _named_points(clause: str) -> Iterator[Point]:
    """A limit that has a name and no value stays abstract: "equals the daily limit"."""
    found = _NAMED_LIMIT.search(clause)
    if found and clause[: found.start()].split()[-1:] != ["to"]:
        lead, limit = found["lead"], clause[found.end() :]
        verb = "equal" if lead == "exceed" or lead.startswith("are") else "equals"
        yield Point(f"{clause[: found.start()]}{verb} {limit}", " at " in lead, True, limit)

"""What a step does, the values that it supplies, and the outcome that it expects."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from ruleward.model.gherkin import Step
from ruleward.model.outcomes import ACCEPTING, REJECTING, outcome_of, outcome_of_status
from ruleward.model.tests import Assertion, Input, Outcome
from ruleward.model.words import table
from ruleward.readers.common.quantities import find_amounts, find_thresholds
from ruleward.readers.common.quantity_words import NOT_UNITS, NUMBER_WORDS

_DETERMINERS = table("a an the my their his her its any all each every another")
_ACTORS = table("i we you he she they someone")
_HEDGES = table("exactly just about equal equals set least most greater higher lower")
# In "tries to make a withdrawal", the action is the withdrawal.
_LIGHT_VERBS = table(
    """try tries attempt attempts want wants ask asks asked request requests make makes submit submits perform
    performs initiate initiates to"""
)
# Before a noun these describe it, and say nothing of how things went: "the approved limit".
_ADJECTIVES = table(
    "valid invalid failed approved rejected blocked declined allowed accepted authorized eligible"
)
_STATUS = re.compile(
    r"\b(?:status|HTTP|response)\b\D{0,25}\b([1-5]\d\d)\b(?! ?[A-Z%]{3}\b)|\b([1-5]\d\d) (?:status|response)"
)
_DONE = re.compile(r"\b(?:is|are|should|will|must) (not )?(?:be )?(\w+(?:ed|nt|n))\.?$")
_NEGATED = re.compile(r"\b(?:not|never|no)\b|n['’]t\b")
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
LONGEST_STEP = 1000  # characters; the rest of a step is not weighed


def assertion_of(step: Step, text: str) -> Assertion:
    """`text` has the Examples row's values in it."""
    if status := _STATUS.search(text):
        code = status[1] or status[2]
        outcome = "other" if _NEGATED.search(text) else outcome_of_status(int(code))
        return Assertion(step.line, step.quote, text, outcome, tentative=outcome == "accept")
    assertion = Assertion(step.line, step.quote, text, _outcome(text))
    if assertion.outcome == "other" and (done := _DONE.search(text)):
        return assertion._replace(relation="true", negated=bool(done[1]), aspect=done[2])
    stated = re.fullmatch(r"(.*?)(\w+) (?:is|are|should be|equals) (.+?)\.?", text)
    amounts = find_amounts(stated[3]) if stated else ()
    if stated and len(amounts) == 1 and amounts[0].end - amounts[0].start == len(stated[3]):
        return assertion._replace(relation="equal", aspect=stated[2], expected=amounts[0].value)
    return assertion


@lru_cache(maxsize=1024)  # a Background and an outline repeat their steps
def operation_of(text: str) -> str:
    """A When as the name of a call: "the customer tries to place an order" is `place_order`."""
    tokens = re.findall(r"[^\W\d_]+(?:['’]s)?|\S", _QUOTED.sub('"', text).lower())
    verbs = [at for at, word in enumerate(tokens) if at and _is_verb(tokens[at - 1], word)]
    passive = bool(verbs) and tokens[verbs[0]] in ("is", "are")
    rest = tokens[verbs[0] :] if verbs and not passive else tokens
    if passive and tokens[verbs[0] + 1 : verbs[0] + 3] == ["asked", "to"]:
        rest = tokens[verbs[0] + 1 :]
    kept = [word for word in rest if word not in _DETERMINERS]
    while len(kept) > 1 and kept[0] in _LIGHT_VERBS and kept[1].isalpha():
        del kept[0]
    return "_".join(
        list(takewhile(lambda word: word.isalpha() and word not in NOT_UNITS | _HEDGES, kept))[:2]
    )


def inputs_of(step: Step, text: str, row: dict[str, str], operation: str) -> tuple[Input, ...]:
    """The numbers of a step and of its table."""
    if not step.table and not _has_number(text):
        return ()
    columns = {}
    for column, cell in row.items():
        if f"<{column}>" in step.text and (amounts := find_amounts(cell[:LONGEST_STEP])):
            columns[amounts[0].value] = column
    found = [
        each._replace(name=each.name or columns.get(each.value, "")) for each in _in_text(text, operation)
    ]
    return (*found, *_in_table(step.table, row))


def _has_number(text: str) -> bool:
    return bool(re.search(r"\d", text)) or not NUMBER_WORDS.keys().isdisjoint(text.split())


def _is_verb(before: str, word: str) -> bool:
    third_person = (
        word.endswith("s") and not word.endswith(("ss", "us", "'s", "’s")) and before not in _DETERMINERS
    )
    return before in _ACTORS or word == "are" or third_person


def _outcome(text: str) -> Outcome:
    tokens = text.lower().replace("’", "'").split()
    kept = [
        "allowed" if word == "able" else "not allowed" if word == "unable" else word
        for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], "."], strict=False)
        if not (word in _ADJECTIVES and before in _DETERMINERS | {"of"} and after not in NOT_UNITS)
    ]
    # What a message says is the outcome only when the step itself names none.
    said = " ".join(kept)
    own = _QUOTED.sub(" ", said)
    return outcome_of(own if (ACCEPTING | REJECTING).intersection(own.split()) else said)


@lru_cache(maxsize=1024)
def _in_text(text: str, operation: str) -> tuple[Input, ...]:
    found = []
    text, start = re.sub(r'["“”]', " ", text), 0
    limits = {limit.value: limit for limit in find_thresholds(text, "condition")}
    for amount in find_amounts(text):
        limit, lead = limits.get(amount.value), text[start : amount.start]
        start, written = amount.end, text[amount.start : amount.end]
        if limit and written in limit.text:
            lead = lead.removesuffix(limit.text.partition(written)[0])
        if (
            _NEGATED.search(lead)
            or text.startswith("it is not the case")
            or (limit and limit.comparison == "!=")
        ):
            continue
        name = limit.quantity if limit and limit.quantity else _name(lead)
        handed = bool(operation) and name.rpartition(" ")[2] in operation.split("_")
        bound = limit.comparison if limit else "=="
        found.append(Input("" if handed else name, amount.value, True, operation, amount.unit, bound))
    return tuple(found)


def _name(lead: str) -> str:
    """The last words before a number that say what it measures."""
    tokens = re.findall(r"[^\W\d_]+", lead.lower())
    filler = NOT_UNITS | _HEDGES | _ACTORS | _DETERMINERS
    while tokens and tokens[-1] in filler:
        tokens.pop()
    return " ".join(
        word for word in tokens[-2:] if word not in filler and (word == tokens[-1] or word[-1] != "s")
    )


def _in_table(rows: tuple[tuple[str, ...], ...], example: dict[str, str]) -> Iterator[Input]:
    """A table of one record: a row under its header, or a name and a value on each line."""
    if len(rows) == 2 and not any(char.isdigit() for cell in rows[0] for char in cell):
        pairs = list(zip(rows[0], rows[1], strict=True))
    else:
        pairs = [(row[0], row[1]) for row in rows if len(row) == 2]
    for name, written in pairs:
        cell = example.get(written[1:-1], written) if written.startswith("<") else written
        amounts = find_amounts(cell[:LONGEST_STEP])
        if len(amounts) == 1 and amounts[0].end - amounts[0].start == len(cell):
            yield Input(name, amounts[0].value, unit=amounts[0].unit)

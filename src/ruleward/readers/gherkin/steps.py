"""The values that a step supplies, and the outcome that it expects."""

import re
from collections.abc import Iterator

from ruleward.model.gherkin import Step
from ruleward.model.outcomes import ACCEPTING, REJECTING, outcome_of, outcome_of_status, table
from ruleward.model.tests import Input, Outcome
from ruleward.readers.common.quantities import Amount, find_amounts, find_thresholds
from ruleward.readers.common.quantity_words import CURRENCIES, NOT_UNITS

_DETERMINERS = table("a an the my their his her its any all each every")
_ACTORS = table("i we you he she they someone")
_HEDGES = table("exactly just about equal equals set tries attempts attempt least most greater higher lower")
# Before a noun these describe it, and say nothing of how things went: "the approved limit".
_ADJECTIVES = table(
    "valid invalid failed approved rejected blocked declined allowed accepted authorized eligible"
)
_AFTER_A_PREDICATE = NOT_UNITS | table("again because due")
_STATUS = re.compile(
    r"\b(?:status|code|HTTP|response)\b\D{0,25}\b([1-5]\d\d)\b|\b([1-5]\d\d) (?:status|response)", re.I
)
_QUOTED = re.compile(r'["“]([^"“”]*)["”]')
_LONGEST_STEP = 1000


def outcome_of_step(text: str) -> Outcome:
    if status := _STATUS.search(text):
        negated = re.search(r"\bnot\b|n['’]t\b", text)
        return "other" if negated else outcome_of_status(int(status[1] or status[2]))
    tokens = text.lower().replace("’", "'").split()
    kept = [
        "allowed" if word == "able" else "not allowed" if word == "unable" else word
        for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
        if not (word in _ADJECTIVES and before in _DETERMINERS | {"of"} and after not in _AFTER_A_PREDICATE)
    ]
    # What a message says is the outcome only when the step itself names none.
    said = " ".join(kept)
    own = _QUOTED.sub(" ", said)
    return outcome_of(own if (ACCEPTING | REJECTING).intersection(own.split()) else said)


def expectation(text: str) -> str | None:
    """The one quotation or number that a Then step holds."""
    if status := _STATUS.search(text):
        return status[1] or status[2]
    values = _QUOTED.findall(text) or [amount.value for amount in find_amounts(text[:_LONGEST_STEP])]
    return values[0] if len(values) == 1 and not re.search(r"\bnot\b|\bthan\b|\bwithin\b", text) else None


def inputs_of(step: Step, text: str, row: dict[str, str]) -> tuple[Input, ...]:
    """The numbers of a step and of its table. `text` has the Examples row's values in it."""
    columns = {}
    for column, cell in row.items():
        if f"<{column}>" in step.text and (amounts := find_amounts(cell)):
            columns[amounts[0].value] = column
    found = [each._replace(name=columns.get(each.value, each.name)) for each in _in_text(text, step.phase)]
    return (*found, *_in_table(step.table, row))


def _in_text(text: str, phase: str) -> Iterator[Input]:
    text = re.sub(r'["“”]', " ", text[:_LONGEST_STEP])
    if text.startswith("it is not the case"):
        return
    limits = {limit.value: limit for limit in find_thresholds(text, "condition")}
    start = 0
    for amount in find_amounts(text):
        limit = limits.get(amount.value)
        lead = text[start : amount.start]
        start = amount.end
        if limit and limit.text in text and not limit.text.startswith(text[amount.start : amount.end]):
            lead = lead[: max(0, len(lead) - limit.text.find(text[amount.start : amount.end]))]
        if re.search(r"\b(?:not|never|no)\b|n't", lead) or (limit and limit.comparison == "!="):
            continue
        name, verb = _named(lead, text, amount, acts=phase != "given")
        name = limit.quantity if limit and limit.quantity else name
        yield Input(name, amount.value, True, verb, amount.unit, limit.comparison if limit else "==")


def _named(lead: str, text: str, amount: Amount, *, acts: bool) -> tuple[str, str]:
    """What a number measures, and the verb that it is handed to."""
    tokens = re.findall(r"[^\W\d_]+", lead.lower())
    content = [word for word in tokens if word not in NOT_UNITS | _HEDGES | _ACTORS]
    if not content:
        return amount.unit if amount.unit not in CURRENCIES else "", ""
    direct = acts and tokens[-1] not in ("of", "is", "are", "to", "as", "with", "for", "at")
    if direct and not any(word in ("is", "are", "of") for word in tokens[-3:]):
        return "amount" if amount.unit in CURRENCIES else "", content[-1]
    end = len(tokens) - tokens[::-1].index(content[-1])
    name = [word for word in tokens[max(0, end - 2) : end] if word in content]
    return " ".join(name if not acts else name[-1:]), ""


def _in_table(rows: tuple[tuple[str, ...], ...], example: dict[str, str]) -> Iterator[Input]:
    """A table of one record: a row under its header, or a name and a value on each line."""
    if len(rows) == 2 and not any(map(find_amounts, rows[0])):
        pairs = list(zip(rows[0], rows[1], strict=True))
    else:
        pairs = [(row[0], row[1]) for row in rows if len(row) == 2 and not find_amounts(row[0])]
    for name, written in pairs:
        cell = example.get(written[1:-1], written) if written.startswith("<") else written
        amounts = find_amounts(cell[:_LONGEST_STEP])
        if len(amounts) == 1 and amounts[0].end - amounts[0].start == len(cell):
            yield Input(name, amounts[0].value, unit=amounts[0].unit)

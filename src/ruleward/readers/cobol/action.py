"""What one imperative statement does."""

from typing import NamedTuple

from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.operands import Value, items_of


class Action(NamedTuple):
    clause: str  # in words, fit to follow "When ..., "; "" when there is nothing to say
    type: str = ""  # the type of its rule; "" when it is none
    reads: tuple[Item, ...] = ()
    writes: tuple[Item, ...] = ()
    expression: str = ""
    logic: str = ""  # the same for every spelling of it; "" when it bears on no outcome
    leaves: str = ""  # what it jumps out of: SENTENCE, LOOP, PARAGRAPH, SECTION or PROGRAM
    about: str = ""  # the file or item that its conditional phrases speak of
    dynamic: bool = False
    decides: bool = False  # an SQL statement that selects by a business condition


def assigning(
    clause: str, rule_type: str, sources: list[Value], targets: list[Value], expression: str = ""
) -> Action:
    """Subscripts of a target are read, not written."""
    reads = list(items_of(sources))
    writes: list[Item] = []
    for target in targets:
        writes += target.items[:1]
        reads += target.items[1:]
    return Action(clause, rule_type, tuple(reads), tuple(writes), expression, expression)

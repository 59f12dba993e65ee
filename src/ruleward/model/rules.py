"""A rule of the catalog, whatever kind of file it came from."""

from typing import Literal, NamedTuple

Priority = Literal["P0", "P1", "P2", "P3"]
Polarity = Literal["require", "forbid", "permit"]
State = Literal["active", "draft", "retired"]
Comparison = Literal["<", "<=", ">", ">=", "==", "!="]

UNREADY = "its document is not ready to be gated"


class Threshold(NamedTuple):
    """A limit as the sentence words it, before any negation of the modal is applied.

    "MUST reject a withdrawal when the amount exceeds 500 EUR": amount > 500 EUR, in the condition.
    "MUST NOT refund more than 100% of the total": (no quantity) > 100 %, in the action.
    """

    quantity: str  # what is measured, in the sentence's words; "" when it does not say
    comparison: Comparison
    value: str  # a plain decimal, such as "1000.50"
    unit: str  # singular, and lower case but for currency codes: "EUR", "day", "%", "attempt", ""
    text: str  # the exact words: "exceeds 500 EUR"
    part: Literal["condition", "action"]


class Place(NamedTuple):
    path: str
    line: int
    end_line: int
    section: str = ""
    paragraph: int = 0


class Rule(NamedTuple):
    id: str
    parent: str  # the id that cites this rule with its sibling parts; its own id when it has none
    statement: str  # the exact quote
    normalized: str
    meaning: str  # a digest that changes when what the rule says does, and not with its layout
    source: Place
    scope: str = ""
    origin: Literal["prose", "cobol", "grl"] = "prose"
    actor: str = ""
    action: str = ""
    condition: str = "always"
    modal: str = ""  # MUST, MUST NOT, SHOULD, SHOULD NOT or MAY; "" when the sentence has none
    polarity: Polarity = "require"
    thresholds: tuple[Threshold, ...] = ()
    priority: Priority = "P3"
    priority_from: Literal["hint", "tag", "default"] = "default"
    priority_why: str = ""
    confidence: float = 1.0
    state: State = "active"
    author_id: str | None = None
    aliases: tuple[str, ...] = ()  # the ids of the duplicates that were merged into it
    also_at: tuple[Place, ...] = ()
    item: str = ""  # the id of its whole sentence or item, when it is one part of that
    numbered: bool = False  # the catalog gave the id, or the number after its group's id
    pinned: bool = True  # false for a generated id that the lock does not hold yet
    filtered: str = ""  # why it was set aside as ambiguous or unready; "" for a rule of the catalog
    story: str = ""  # the user story that it serves, if the document gives one

    @property
    def gated(self) -> bool:
        return self.state == "active" and not self.filtered

"""A rule's priority: a hint, else a tag, else the default for its domain and wording."""

from collections.abc import Iterable
from functools import lru_cache

from ruleward.model.documents import Clause
from ruleward.model.ids import bare, id_key, qualifier
from ruleward.model.rules import Priority, Rule
from ruleward.model.settings import Domain, Hint

PRIORITIES: tuple[Priority, ...] = ("P0", "P1", "P2", "P3")

# For an upper-case keyword; for a lower-case modal, a conditional or an id; for anything else.
_DEFAULTS: dict[Domain, tuple[int, int, int]] = {
    "financial": (0, 1, 2),
    "healthcare": (0, 1, 2),
    "e-commerce": (1, 2, 2),
    "general": (1, 2, 3),
}
_WORDINGS = ("an upper-case keyword", "a lower-case modal, a condition or an id", "a sentence with no modal")
_SENSITIVE = frozenset(
    "pay pays paid payment payments payout payouts refund refunds refunded charge charges charged chargeback "
    "billing billed checkout card cards cardholder cvv cvc iban pci "
    "personal pii gdpr password passwords birthdate passport ssn".split()
)
_SENSITIVE_PHRASES = ("email address", "phone number", "date of birth", "shipping address", "customer data")


def default_priority(clause: Clause, domain: Domain) -> tuple[Priority, str]:
    """The priority of an untagged rule, and the reason."""
    if clause.polarity == "permit":
        return "P3", "the default for a permission"
    wording = 0 if clause.signal == "keyword" else 1 if clause.signal == "modal" or clause.author_id else 2
    level, why = _DEFAULTS[domain][wording], f"the default of the {domain} domain for {_WORDINGS[wording]}"
    if domain == "e-commerce" and wording == 0 and _is_sensitive(clause.statement):
        level, why = 0, f"{why} on payment or personal data"
    if clause.modal.startswith("SHOULD"):
        level, why = min(level + 1, 3), f"{why}, one step lower for SHOULD"
    return PRIORITIES[level], why


def find_hint(hints: tuple[Hint, ...], ids: Iterable[str]) -> Hint | None:
    """The hint for the first of these ids that has one."""
    index = _index(hints)
    return next((index[key] for key in map(hint_key, ids) if key in index), None) if index else None


def hinted(rule: Rule, hint: Hint) -> Rule:
    why = f"a hint in {hint.path}" + (f": {hint.why}" if hint.why else "")
    until = f" (until {hint.until})" if hint.until else ""
    return rule._replace(priority=hint.priority, priority_from="hint", priority_why=why + until)


def hint_key(rule_id: str) -> tuple[str, str]:
    return qualifier(rule_id).lower(), id_key(bare(rule_id))


@lru_cache(maxsize=16)
def _index(hints: tuple[Hint, ...]) -> dict[tuple[str, str], Hint]:
    return {hint_key(hint.rule): hint for hint in reversed(hints)}


def _is_sensitive(statement: str) -> bool:
    words = id_key(statement).lower().split("-")
    return not _SENSITIVE.isdisjoint(words) or any(phrase in " ".join(words) for phrase in _SENSITIVE_PHRASES)

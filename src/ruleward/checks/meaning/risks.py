"""What makes a change riskier than others: money, permission, tenancy, status and audit."""

from ruleward.checks.meaning import vocabulary
from ruleward.model.code import Risk

_WORDS: dict[Risk, frozenset[str]] = {
    "money": vocabulary.MONEY,
    "permission": vocabulary.PERMISSION,
    "tenancy": vocabulary.TENANCY,
    "status": vocabulary.STATUS,
    "audit": vocabulary.AUDIT,
}


def risks_in(*texts: str) -> tuple[Risk, ...]:
    """The risks that some code or a rule's sentence speaks of."""
    words = vocabulary.terms(" ".join(texts))
    return tuple(risk for risk, table in _WORDS.items() if not table.isdisjoint(words))

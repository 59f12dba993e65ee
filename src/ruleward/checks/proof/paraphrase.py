"""Sentences that set a limit without a comparison, put into words that have one."""

import re

from ruleward.model.rules import Rule

# Longer phrases first. A phrase counts only at the end of its clause: "is negative" but not "is negative or unset".
_SIGNS = {
    " zero or negative": " at most 0",
    " negative or zero": " at most 0",
    " negative": " below 0",
    " positive": " above 0",
}
_LINKS = ("is", "be")
_LIMITING = r"(?:limit|restrict) ([a-z ]{1,60}) to ([$€£]?\d[\d,.]* ?[\w%]*)"


def paraphrased(rule: Rule) -> Rule:
    """The rule keeps its id, its place and its quote."""
    if rule.thresholds:
        return rule
    if rule.action.startswith(("limit ", "restrict ")) and rule.polarity == "require":
        if match := re.fullmatch(_LIMITING, rule.action):
            action = f"exceed {match[2]}"
            return _measured(
                rule._replace(actor=match[1], action=action, modal="MUST NOT", polarity="forbid")
            )
        return rule
    if not f"{rule.action} {rule.condition}".count("tive"):
        return rule
    action, condition = _signed(rule.action), _signed(rule.condition)
    same = (action, condition) == (rule.action, rule.condition)
    return rule if same else _measured(rule._replace(action=action, condition=condition))


def _signed(clause: str) -> str:
    for phrase, comparison in _SIGNS.items():
        if clause.endswith(phrase) and clause.removesuffix(phrase).rpartition(" ")[2] in _LINKS:
            return clause.removesuffix(phrase) + comparison
    return clause


def _measured(rule: Rule) -> Rule:
    from ruleward.readers.common.quantities import find_thresholds

    of_action = [
        found._replace(quantity=found.quantity or rule.actor.lower().removeprefix("the "))
        for found in find_thresholds(rule.action, "action")
    ]
    return rule._replace(thresholds=(*of_action, *find_thresholds(rule.condition, "condition")))

"""`ambiguous-rule`: a sentence is too vague to become a rule."""

from collections.abc import Iterator, Sequence

from ruleward.model.findings import Finding, found, quote_rule
from ruleward.model.rules import UNREADY, Rule


def ambiguous_rules(rules: Sequence[Rule]) -> Iterator[Finding]:
    vague = (rule for rule in rules if rule.state == "active" and rule.filtered not in ("", UNREADY))
    for rule in {rule.statement: rule for rule in vague}.values():
        critical = rule.priority == "P0" and rule.priority_from != "default"
        yield found(
            "ambiguous-rule",
            "review" if critical else "info",
            f"{rule.id} is too vague to test{', yet it is marked P0' * critical}",
            rule=rule.id,
            evidence=[quote_rule(rule, mark=rule.filtered.split('"')[1] if '"' in rule.filtered else "")],
            fix=f"Reword it. {rule.filtered.rstrip('.')}.",
            basis=[rule.meaning],
            confidence=0.8,
        )

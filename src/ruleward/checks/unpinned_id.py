"""`unpinned-id`: something relies on a generated id that the lock does not hold."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.tables import Citation
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry


def unpinned_id(family: Sequence[Entry], citations: Sequence[Citation]) -> Iterator[Finding]:
    if carried := [citation.link for citation in citations if citation.carried]:
        yield _carried(family[0].rule, carried[0])
    relying = [citation for citation in citations if not citation.pinned]
    cited = {rule_id for citation in relying for rule_id in citation.rules}
    rules = [
        rule
        for rule, _, _ in family
        if rule.id in cited or (not rule.pinned and rule.priority_from == "hint" and not rule.author_id)
    ]
    if not rules:
        return
    name = rules[0].parent if rules[1:] else rules[0].id
    tests = [
        Evidence(citation.link.path, citation.link.line, citation.link.quote) for citation in relying[:1]
    ]
    yield found(
        "unpinned-id",
        "review" if any(rule.priority == "P0" for rule in rules) else "warning",
        f"a {'test' if relying else 'hint'} relies on {name}, which is not in ruleward.lock",
        rule=name,
        evidence=[*tests, quote_rule(rules[0], note=f"this is {name} for now")],
        fix="Check that this is the rule that was meant, then run `ruleward sync` and commit ruleward.lock.",
        basis=[rule.meaning for rule in rules],
    )


def _carried(rule: Rule, link: Link) -> Finding:
    return found(
        "unpinned-id",
        "warning",
        f"another document now has the id of {rule.parent}, and only the base shows that this one had it first",
        rule=rule.parent,
        evidence=[Evidence(link.path, link.line, link.quote), quote_rule(rule)],
        fix="Run `ruleward sync` and commit ruleward.lock with this change, or the citation will cover nothing after it.",
        basis=["shared", rule.meaning],
    )

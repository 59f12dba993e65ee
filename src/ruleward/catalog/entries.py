"""Rules with their tests."""

from ruleward.catalog.tables import CITATIONS, RULES, SCENARIOS
from ruleward.catalog.view import View
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry


def entries(view: View, key: str) -> list[Entry]:
    """The family under a scoped parent id: drafts and filtered rules too, with live and other links."""
    links: dict[str, list[Link]] = {}
    for citation in view.get(CITATIONS, key):
        for rule_id in citation.rules:
            links.setdefault(rule_id, []).append(citation.link._replace(rule=rule_id))
    scenarios = view.get(SCENARIOS, key)
    return [
        Entry(
            rule,
            tuple(links.get(rule.id, ())),
            tuple(name for mapped, name in scenarios if mapped == rule.id),
        )
        for rule in view.get(RULES, key)
    ]


def live(entry: Entry) -> tuple[Link, ...]:
    return tuple(link for link in entry.links if link.test.status == "live")

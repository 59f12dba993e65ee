"""The catalog, as `ruleward rules` prints it."""

from itertools import groupby

from ruleward.model.rules import Place, Rule
from ruleward.model.verdict import Catalog, Entry
from ruleward.report.json import SCHEMA_VERSION, finding_fields
from ruleward.report.plain import counted, printable, to_json


def render_json(catalog: Catalog) -> str:
    return to_json(
        {
            "schemaVersion": SCHEMA_VERSION,
            "rules": list(map(rule_fields, catalog.entries)),
            "filtered": [rule_fields(Entry(rule)) | {"reason": rule.filtered} for rule in catalog.filtered],
            "refused": list(map(finding_fields, catalog.problems)),
        }
    )


def render_text(catalog: Catalog) -> str:
    rules = [entry.rule for entry in catalog.entries]
    lines = []
    for path, group in groupby(rules, lambda rule: rule.source.path):
        listed = list(group)
        width = max(len(rule.id) for rule in listed)
        lines += [path, *(_line(rule, width) for rule in listed), ""]
    if catalog.filtered:
        lines.append("Set aside")
        for rule in catalog.filtered:
            lines += [f"  {rule.source.path}:{rule.source.line}  {rule.statement}", f"      {rule.filtered}"]
        lines.append("")
    levels = (
        f"{level} {sum(rule.priority == level for rule in rules)}" for level in ("P0", "P1", "P2", "P3")
    )
    lines.append(f"{counted(len(rules), 'rule')} ({', '.join(levels)}), {len(catalog.filtered)} set aside")
    return "\n".join(map(printable, lines)) + "\n"


def rule_fields(entry: Entry) -> dict[str, object]:
    rule = entry.rule
    places = (rule.source, *rule.also_at)
    return {
        "id": rule.id,
        "parent": rule.parent,
        "authorId": rule.author_id,
        "aliases": rule.aliases,
        "statement": rule.statement,
        "normalized": rule.normalized,
        "actor": rule.actor,
        "action": rule.action,
        "condition": rule.condition,
        "polarity": rule.polarity,
        "thresholds": [threshold._asdict() for threshold in rule.thresholds],
        "priority": rule.priority,
        "priorityFrom": rule.priority_from,
        "confidence": rule.confidence,
        "state": rule.state,
        "origin": rule.origin,
        "source": _place(rule.source),
        "alsoAt": list(map(_place, rule.also_at)),
        "evidence": [f"{place.section or place.path}#{place.paragraph}" for place in places],
        "relatedScenarios": entry.scenarios,
    }


def _place(place: Place) -> dict[str, object]:
    return {
        "path": place.path,
        "section": place.section,
        "paragraphIndex": place.paragraph,
        "lineHint": place.line,
        "endLine": place.end_line,
    }


def _line(rule: Rule, width: int) -> str:
    draft = "(draft) " * (rule.state == "draft")
    return f"{rule.source.line:>6}  {rule.id:<{width}}  {rule.priority}  {draft}{rule.normalized}"

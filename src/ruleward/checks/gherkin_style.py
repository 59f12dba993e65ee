"""`gherkin-style`: advice on the scenarios that a change touches, or on all that are linted."""

from collections.abc import Container, Iterator

from ruleward.catalog.gherkin import feature_of
from ruleward.catalog.links import cited_rules
from ruleward.catalog.semantics import semantics_of
from ruleward.catalog.view import Change, View
from ruleward.checks.gherkin_remarks import Cited, Remark, duplicate_titles, remarks
from ruleward.model.digest import digest
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.gherkin import Feature, Scenario
from ruleward.model.source import Source


def check(change: Change) -> Iterator[Finding]:
    """A scenario that only moved, within its file or to another, has not changed."""
    pairs = change.files("feature")
    old = [feature_of(change.base, source) for source, _ in pairs if source and source.kind == "feature"]
    unchanged = {_content(scenario) for feature in old for scenario in feature.scenarios}
    repeated = {_content(again) for feature in old for again, _ in duplicate_titles(feature.scenarios)}
    for _, source in pairs:
        if source and source.kind == "feature":
            yield from style_findings(
                change.head, source, feature_of(change.head, source), unchanged, repeated
            )


def style_findings(
    view: View,
    source: Source,
    feature: Feature,
    unchanged: Container[str] = (),
    repeated: Container[str] = (),
) -> Iterator[Finding]:
    vocabulary = semantics_of(view, source.scope).vocabulary
    for scenario in feature.scenarios:
        if _content(scenario) not in unchanged:
            cited = _cited(view, source, feature, scenario)
            yield from (_finding(source, scenario, remark) for remark in remarks(scenario, cited, vocabulary))
    for scenario, first in duplicate_titles(feature.scenarios):
        if _content(scenario) not in repeated:
            message, fix = f"line {first.line} has the same title", "Name what sets this scenario apart."
            yield _finding(
                source, scenario, Remark("duplicate title", scenario.line, scenario.quote, message, fix)
            )


def _cited(view: View, source: Source, feature: Feature, scenario: Scenario) -> Cited:
    """A rule or story that the file quotes in a description gives its values too."""
    mentions = (*scenario.tags, *scenario.notes, *(tag for block in scenario.examples for tag in block.tags))
    rules = {rule.id: rule for mention in mentions for rule in cited_rules(view, source, mention.text)}
    quoted = [note.text for note in (*scenario.notes, *feature.header) if note.place != "title"]
    return Cited(" or ".join(rules), "\n".join([*(rule.statement for rule in rules.values()), *quoted]))


def _content(scenario: Scenario) -> str:
    steps = [(step.keyword, step.text, step.table) for step in scenario.steps]
    rows = [row.cells for block in scenario.examples for row in block.rows]
    return digest(repr((scenario.name, [tag.text for tag in scenario.tags], steps, rows)))


def _finding(source: Source, scenario: Scenario, remark: Remark) -> Finding:
    return found(
        "gherkin-style",
        "info",
        f"{remark.kind.partition(' ')[0] if remark.kind.startswith('synonym') else remark.kind}: {remark.message}",
        evidence=[Evidence(source.path, remark.line, remark.quote, remark.mark)],
        fix=remark.fix,
        basis=(source.path, _content(scenario), remark.kind),
    )

"""`business-rules.md`: the catalog, as one table and a section for each rule."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruleward.catalog.priority import PRIORITIES
from ruleward.model.rules import UNREADY, Place
from ruleward.model.semantics import Workflow
from ruleward.report.diagrams import mermaid
from ruleward.report.dossier import MARKER, STANDINGS, Dossier, Profile, rewording
from ruleward.report.gaps_markdown import excuses, location
from ruleward.report.markup import code, escape, prose

TITLE = "# Business Rules Catalog"


def render(dossier: Dossier) -> str:
    lines = [
        f"{TITLE} — {dossier.timestamp}",
        "",
        MARKER,
        *_summary(dossier),
        *excuses(dossier.report),
        *_table(dossier.profiles),
        "",
        "## Detail",
        *(line for profile in dossier.profiles for line in _detail(profile)),
        *_set_aside(dossier),
        *_workflows(dossier.workflows),
    ]
    return "\n".join(lines) + "\n"


def _summary(dossier: Dossier) -> Iterator[str]:
    rules = [profile.entry.rule for profile in dossier.profiles]
    paths = {place.path for rule in (*rules, *dossier.filtered) for place in (rule.source, *rule.also_at)}
    levels = Counter(rule.priority for rule in rules)
    unready = sum(rule.filtered == UNREADY for rule in dossier.filtered)
    yield from ("", "## Summary")
    yield f"- PRD: {', '.join(map(escape, sorted(paths))) or 'none could be read'}"
    yield f"- Rules extracted: {len(rules)}"
    yield "- " + "  ".join(f"{level}: {levels[level]}" for level in PRIORITIES)
    yield f"- Duplicates merged: {sum(len(rule.also_at) for rule in rules)}"
    yield f"- Ambiguity-filtered: {len(dossier.filtered) - unready}"
    if unready:
        yield f"- In documents that are not ready: {unready}"
    if drafts := sum(rule.state == "draft" for rule in rules):
        yield f"- Drafts, listed but not gated: {drafts}"


def _table(profiles: Sequence[Profile]) -> Iterator[str]:
    yield from (
        "",
        "## Rules",
        "| id | priority | normalized | source |",
        "|----|----------|------------|--------|",
    )
    rules = [profile.entry.rule for profile in profiles]
    several = len({place.path for rule in rules for place in (rule.source, *rule.also_at)}) > 1
    for rule in rules:
        draft = " (draft)" * (rule.state == "draft")
        sources = "; ".join(_anchor(place, with_path=several) for place in (rule.source, *rule.also_at))
        yield f"| {escape(rule.id)} | {rule.priority}{draft} | {escape(rule.normalized)} | {sources} |"


def _detail(profile: Profile) -> Iterator[str]:
    rule, _, scenarios = profile.entry
    evidence = (
        f"{_anchor(place)} ({location(place.path, place.line)})" for place in (rule.source, *rule.also_at)
    )
    tests = (
        f"{code(name)} ({location(link.path, line)}, {state})" for link, name, line, state, _ in profile.tests
    )
    yield from ("", f"### {escape(rule.id)} — {escape(rule.normalized)}")
    yield f'- **Statement**: "{escape(rule.statement)}"'
    yield f"- **Actor**: {escape(rule.actor) or 'not stated'}"
    yield f"- **Action**: {escape(rule.action) or 'not stated'}"
    yield f"- **Condition**: {escape(rule.condition)}"
    yield f"- **Evidence**: {'; '.join(evidence)}"
    yield f"- **Related scenarios**: {', '.join(map(escape, scenarios)) or 'none'}"
    yield f"- **Priority**: {rule.priority}" + (
        f", from {escape(rule.priority_why)}" if rule.priority_why else ""
    )
    yield f"- **Status**: {STANDINGS[profile.standing]}"
    yield f"- **Tests**: {'; '.join(dict.fromkeys(tests)) or 'none'}"
    if rule.aliases:
        yield f"- **Also known as**: {', '.join(map(escape, rule.aliases))}"
    if profile.owner:
        yield f"- **Owner**: {escape(profile.owner)}"


def _set_aside(dossier: Dossier) -> Iterator[str]:
    if dossier.filtered:
        yield from ("", "## Filtered", "These sentences are not gated until they are reworded.", "")
    for rule in dossier.filtered:
        yield f'- {location(rule.source.path, rule.source.line)}: "{escape(rule.statement)}"'
        yield f"  - {prose(rewording(rule))}"


def _workflows(workflows: Sequence[Workflow]) -> Iterator[str]:
    if workflows:
        yield from ("", "## Workflows")
    for flow in workflows:
        yield from ("", f"### {escape(flow.name)}")
        if flow.owner:
            yield f"- **Owner**: {escape(flow.owner)}"
        yield from ("", f"```mermaid\n{mermaid(flow)}```")


def _anchor(place: Place, *, with_path: bool = False) -> str:
    if not (place.section and place.paragraph):
        return location(place.path, place.line)
    return f"{escape(place.path)} " * with_path + f"§{escape(place.section)} ¶{place.paragraph}"

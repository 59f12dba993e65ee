"""Checks the generated feature as if someone else had written it."""

import re
from collections import Counter
from collections.abc import Iterator

from ruleward.checks.gherkin_remarks import Cited, duplicate_titles, remarks
from ruleward.generate.scenarios import coverage, render, tidy
from ruleward.generate.scenarios.compose import Criteria
from ruleward.generate.scenarios.draft import QUOTA
from ruleward.model.gherkin import Feature
from ruleward.readers.gherkin.document import read_feature

LEAST_COVERAGE = 95


def validate(criteria: Criteria) -> list[str]:
    """What is wrong with the scenarios; empty when nothing is."""
    feature = read_feature(render.feature(criteria).encode())
    if feature.problems:
        return [f"line {each.line} does not parse: {each.cause}" for each in feature.problems]
    if [[step.quote for step in each.steps] for each in feature.scenarios] != [
        d.steps for d in criteria.scenarios
    ]:
        return ["the parser does not read the steps that were written"]
    return [*_whole(criteria, feature), *_each(criteria, feature)]


def _whole(criteria: Criteria, feature: Feature) -> Iterator[str]:
    kinds = Counter(draft.kind for draft in criteria.scenarios)
    yield from (f"fewer than {least} of type {kind}" for kind, least in QUOTA.items() if kinds[kind] < least)
    if coverage.percent(criteria.coverage) < LEAST_COVERAGE:
        yield "not covered: " + ", ".join(part.text for part in criteria.coverage if not part.scenarios)
    yield from (f"two scenarios are called {each.name!r}" for each, _ in duplicate_titles(feature.scenarios))


def _each(criteria: Criteria, feature: Feature) -> Iterator[str]:
    rule = criteria.requirement
    said = tidy.plain(" ".join([rule.text, criteria.story.text, *(each.text for each in criteria.context)]))
    digits = set(re.findall(r"\d+", said))
    for scenario, draft in zip(feature.scenarios, criteria.scenarios, strict=True):
        if render.tag_of(rule.id) not in [tag.text for tag in scenario.tags]:
            yield f"{scenario.name!r} does not trace to {rule.id}"
        if (
            invented := set(re.findall(r"\d+", " ".join([draft.title, draft.question, *draft.steps])))
            - digits
        ):
            yield f"{scenario.name!r} holds a number that the inputs lack: {min(invented)}"
        if len(scenario.name.split()) < 2:
            yield f"{scenario.name!r} names no behaviour"
        yield from (f"{scenario.name!r}: {remark.message}" for remark in remarks(scenario, Cited(text=said)))

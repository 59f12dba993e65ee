"""The three inputs, from the command line or from the catalog. Nothing is guessed in place of a bad one."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleward.generate.scenarios import tidy
from ruleward.generate.scenarios.bearing import bearing_on, occasion_words, subject_of, topic_words
from ruleward.generate.scenarios.context import read_context
from ruleward.generate.scenarios.draft import Statement
from ruleward.generate.scenarios.english import capitalised
from ruleward.generate.scenarios.sentence import obligations
from ruleward.generate.scenarios.staging import stage
from ruleward.generate.scenarios.story import Story, read_story
from ruleward.generate.scenarios.terms import stems
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.ids import bare, id_key
from ruleward.model.rules import Rule
from ruleward.readers.common.nearest import nearest
from ruleward.readers.prd.sentence import read_requirement
from ruleward.repo.files import read_file

REQUIREMENT, STORY, CONTEXT = "IEEE Requirement", "User Story", "Project Context Snippet"
_FIXES = {
    REQUIREMENT: 'Give --requirement as "RF-01: The system must ...", or name a rule: `ruleward scenarios ID`.',
    STORY: 'Give --story as "As a <role>, I want to <goal> so that <reason>".',
    CONTEXT: "Give --context a file of business rules in plain text, Markdown or JSON.",
}
_WITH_ID = re.compile(r"[\[(]?(?P<id>[A-Za-z][\w./-]{0,60}?)[\])]?(?: ?:| [-–—]|\.(?= )|(?= )) ?(?P<text>.+)")
LONGEST_INPUT = 4000  # characters
_MOST_CONTEXT_RULES = 25
_MOST_RELATED_RULES = 3


class BadInput(CannotCheck):
    """Its cause names the input."""


class Inputs(NamedTuple):
    requirement: Statement
    story: Story
    context: Sequence[Statement]
    notes: Sequence[str]


def gather(rule_id: str | None, requirement: str | None, story: str | None, context: str | None) -> Inputs:
    if rule_id is not None and requirement is not None:
        raise CannotCheck("both an id and --requirement are given", "Give one of the two.")
    given = {REQUIREMENT: requirement, STORY: story, CONTEXT: context}
    missing = [name for name, value in given.items() if not (value or "").strip()]
    if missing and not rule_id:
        raise BadInput(
            ", ".join(f"Missing {name}" for name in missing), " ".join(map(_FIXES.__getitem__, missing))
        )
    found = _from_catalog(rule_id) if rule_id else Inputs(_requirement(requirement or ""), Story(), (), ())
    if len(found.requirement.text) > LONGEST_INPUT:
        raise BadInput(f"Malformed {REQUIREMENT}: it is over {LONGEST_INPUT:,} characters", "Split it.")
    if story is not None:
        found = found._replace(story=_story(story))
    if not found.story.role:
        found = found._replace(
            notes=[f"note: {found.requirement.id} has no user story; give one with --story"]
        )
    return found if context is None else _with_context(found, context)


def _requirement(text: str) -> Statement:
    found = _WITH_ID.fullmatch(tidy.plain(text))
    if not found or not re.search(r"\d|^[A-Z]+(?:-[A-Z]+)+$", found["id"]):
        raise BadInput(f"Malformed {REQUIREMENT}: it does not start with an id", _FIXES[REQUIREMENT])
    sentence = found["text"]
    if sentence[0] == '"' and sentence.rstrip(".")[-1:] == '"':
        sentence = sentence.rstrip(".")[1:-1]
    clauses = read_requirement(sentence[:LONGEST_INPUT])
    demands = any(clause.modal and clause.action for clause in clauses) or (
        any(clause.actor and clause.action for clause in clauses)
        and any(each.subject for each in obligations(sentence[:LONGEST_INPUT]))
    )
    if not demands or re.search(r"\bmust \[action\]", sentence):
        raise BadInput(f"Malformed {REQUIREMENT}: it does not say who must do what", _FIXES[REQUIREMENT])
    return Statement(found["id"], sentence)


def _story(text: str) -> Story:
    story = read_story(text) if len(text) <= LONGEST_INPUT else None
    if story is None:
        raise BadInput(f"Malformed {STORY}: it does not name a role and what that role wants", _FIXES[STORY])
    return story


def _with_context(found: Inputs, path: str) -> Inputs:
    try:
        rules = read_context(read_file(path), path)
    except (Unreadable, CannotCheck) as error:
        state, fix = ("Malformed", error.fix) if os.path.exists(path) else ("Missing", _FIXES[CONTEXT])
        raise BadInput(f"{state} {CONTEXT}: {error.cause}", fix, path, error.line) from None
    own = found.requirement
    rules = [rule for rule in rules if rule.id != own.id and len(rule.text) <= LONGEST_INPUT]
    subject = subject_of(own.text, found.story)
    bearing = bearing_on(subject, rules)
    closest = set(
        sorted(bearing, key=lambda r: -len(topic_words(r.text) & stems(subject)))[:_MOST_CONTEXT_RULES]
    )
    unused = [rule for rule in rules if rule not in closest]
    notes = [f"note: left out as not bearing on {own.id}: {rule.text[:100]}" for rule in unused[:5]]
    notes += [f"note: and {len(unused) - 5} more"] if unused[5:] else []
    return found._replace(context=[rule for rule in bearing if rule in closest], notes=[*found.notes, *notes])


def _from_catalog(rule_id: str) -> Inputs:
    from ruleward import gate

    catalog = gate.catalog()
    rules = [entry.rule for entry in catalog.entries]
    parts = _called(rule_id, rules)
    if not parts:
        if aside := _called(rule_id, catalog.filtered):
            raise BadInput(
                f"Malformed {REQUIREMENT}: {rule_id} was set aside: {aside[0].filtered}", "Reword it."
            )
        meant = nearest(rule_id, {rule.id for rule in rules})
        fix = f"Did you mean {meant}?" if meant else "`ruleward rules` lists the ids."
        raise BadInput(f"Missing {REQUIREMENT}: the catalog has no rule {rule_id}", fix)
    places = {rule.source.path: rule for rule in parts}
    if len(places) > 1:
        names = ", ".join(f"{rule.parent} ({path})" for path, rule in list(places.items())[:3])
        fix = "Give the qualified id, or run it from the folder of that rule's ruleward.yaml."
        raise BadInput(f"Malformed {REQUIREMENT}: {rule_id} fits {len(places)} rules, such as {names}", fix)
    family = [rule for rule in rules if (rule.scope, rule.parent) == (parts[0].scope, parts[0].parent)]
    whole = len(parts) == len(family)
    text = " ".join(dict.fromkeys(_wording(rule, alone=not whole) for rule in parts))
    requirement = Statement(parts[0].parent if whole else parts[0].id, text)
    others = [
        rule for rule in rules if rule.source.path in places and rule not in family and rule.state == "active"
    ]
    notes = (
        []
        if parts[0].pinned
        else [f"note: run `ruleward sync`, or {requirement.id} may move to another rule"]
    )
    return Inputs(requirement, read_story(parts[0].story) or Story(), _related(parts[0], text, others), notes)


def _called(name: str, rules: Sequence[Rule]) -> list[Rule]:
    def is_named(rule: Rule, *, qualified: bool) -> bool:
        names = (rule.id, rule.parent, *rule.aliases)
        return any(id_key(each if qualified else bare(each)) == id_key(name) for each in names)

    exact = [rule for rule in rules if is_named(rule, qualified=True)]
    return exact or [rule for rule in rules if is_named(rule, qualified=False)]


def _wording(rule: Rule, *, alone: bool) -> str:
    """The author's sentence, unless it says more than this rule, or leaves its lead-in out."""
    if rule.origin != "prose":
        condition, action = (
            " ".join(part.replace('"', "'").rstrip("; ").split()) for part in (rule.condition, rule.action)
        )
        when = "" if condition == "always" else f'If the condition "{condition}" holds, '
        return capitalised(f'{when}the system must apply "{action}".')
    complete = stems(rule.normalized) <= stems(rule.statement)
    text = tidy.plain(rule.statement if complete and not alone else rule.normalized)
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _related(rule: Rule, text: str, others: Sequence[Rule]) -> list[Statement]:
    """Rules of the same document that govern the same action, or that restrict the same things."""
    own, occasion = topic_words(text), _occasion(text)
    scored = []
    for other in others:
        shared = own & topic_words(other.normalized)
        if not shared or len(other.normalized) > LONGEST_INPUT:
            continue
        theirs = _occasion(other.normalized)
        same_action = bool(occasion & theirs) and len(occasion ^ theirs) < 2
        restricts = other.polarity == "forbid" or bool(other.thresholds)
        beside = other.source.section == rule.source.section
        if (same_action and (restricts or beside)) or (restricts and len(shared) >= 3 - beside):
            scored.append((-same_action - restricts - beside, -len(shared), other.source.line, other))
    chosen = sorted(scored, key=lambda each: each[:3])[:_MOST_RELATED_RULES]
    return [Statement(other.id, _wording(other, alone=other.id != other.parent)) for *_, other in chosen]


def _occasion(text: str) -> set[str]:
    """The words of the action that sets a rule off."""
    scenes = stage(obligations(text), Story())
    return occasion_words(scenes[0].when) if scenes else set()

"""Scenarios for what a requirement's own terms leave open. Each proposes an outcome, and names its question."""

import re
from collections.abc import Iterator

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios.draft import ALTERNATIVE, NEGATIVE, Draft
from ruleward.generate.scenarios.english import capitalised, says
from ruleward.generate.scenarios.ground import Ground, ground_of
from ruleward.generate.scenarios.scene import Scene
from ruleward.generate.scenarios.stock import stock_probes
from ruleward.generate.scenarios.titles import brief

# What is wrong with a field of each pattern when it is malformed.
_MALFORMED = {
    "Numeric": "be negative",
    "Currency": "be negative",
    "Date": "not be a real date",
    "Email": "not be well formed",
    "Phone": "not be well formed",
    "File Upload": "be damaged",
    "Dropdown": "not be among the known options",
    "Text": "contain only spaces",
}
_LARGEST = {
    "Numeric": "large",
    "Currency": "large",
    "File Upload": "large",
    "Text": "long",
    "Password": "long",
}


def probes(scene: Scene, derived: list[Draft]) -> Iterator[Draft]:
    """Those that rest on the rule's own terms come before the stock ones of their kind."""
    ground = ground_of(scene, derived)
    for source in (_at_limits, _unlimited, _left_out, _late, _bad_input, _unknown, stock_probes):
        yield from source(ground)


def _at_limits(on: Ground) -> Iterator[Draft]:
    cumulative = re.search(r"\b(?:per|daily|total|balance|each)\b", " ".join(on.usual.clauses))
    for limit in [each for each in on.limits if each.comparison not in ("==", "!=")][:2]:
        amount = limits.amount_of(limit)
        if limits.is_money(limit):
            if limit.comparison != ">=" and not cumulative:
                yield on.probe(
                    ALTERNATIVE,
                    f"earlier amounts already add up to {amount}",
                    on.usual.then,
                    f"Does the limit of {amount} apply to each amount, or to their total over a period?",
                    f"earlier amounts do not count toward the {amount}",
                )
            yield on.instead(
                ALTERNATIVE,
                "the amount is in another currency",
                f"the converted amount is compared with {amount}",
                f"Are other currencies accepted, and at which rate are they compared with {amount}?",
            )
        elif limit.unit == "day":
            yield on.probe(
                ALTERNATIVE,
                "the period includes a weekend or a public holiday",
                f"those days count toward the {amount}",
                f"Does the period of {amount} count calendar days or business days?",
                f"weekends and holidays count toward the {amount}",
            )
        elif limit.unit == "character":
            yield on.probe(
                ALTERNATIVE,
                "it holds spaces and accented letters",
                f"each of them counts toward the {amount}",
                f"Do spaces and accented letters count toward the {amount}?",
                f"spaces and accented letters count toward the {amount}",
            )
        elif period := re.search(
            r"\b(?:per|a|each) (hour|day|week|month|year)\b", " ".join(on.usual.clauses)
        ):
            question = f"Is the {period[1]} a calendar {period[1]} or a rolling period?"
            given = f"the limit was reached in the previous {period[1]}"
            yield on.probe(
                ALTERNATIVE, given, on.usual.then, question, f"the limit starts afresh each {period[1]}"
            )


def _unlimited(on: Ground) -> Iterator[Draft]:
    """A limit that nobody has given stays abstract."""
    if on.limits or on.standing or on.forbidden or any(map(limits.points, on.usual.clauses)):
        return
    for field in on.inputs[:1]:
        if size := _LARGEST.get(field.pattern):
            question = f"Is there an upper limit on the {field.name}, and what is it?"
            yield on.probe(
                ALTERNATIVE, f"the {field.name} is as {size} as is permitted", on.usual.then, question
            )


def _left_out(on: Ground) -> Iterator[Draft]:
    """The rule says who may and with what, and not what happens to anyone else or without it."""
    scene, usual = on.scene, on.usual
    if scene.outsider and not scene.exclusive:
        title = capitalised(brief(scene.outsider.replace(" tries to ", " cannot ", 1)))
        question = f"May {scene.outsider.replace('someone', 'anyone', 1).partition(' tries to ')[0]} do this?"
        yield Draft(NEGATIVE, title, usual.given, scene.outsider, "the attempt is refused", question)
    before, found, means = usual.when.partition(" with ")
    if (
        found
        and scene.guards
        and " to " in before
        and english.first(means) in ("a", "an", "valid", "required")
    ):
        when, question = f"{before} without {means}", f"Can this be done without {brief(means)}?"
        title = capitalised(brief(re.sub(" (?:tries|try) to ", " cannot ", when, count=1)))
        yield Draft(NEGATIVE, title, usual.given, when, on.denied, question)


def _late(on: Ground) -> Iterator[Draft]:
    for subject, phrase in on.scene.duties:
        if limit := limits.deadline(phrase):
            amount = limits.amount_of(limit)
            yield Draft(
                NEGATIVE,
                f"A delay beyond {amount} is reported",
                (*on.usual.given, on.usual.when),
                says(subject, phrase, negated=True),
                "the delay is reported",
                f"What happens, and who is told, when the limit of {amount} is missed?",
            )


def _bad_input(on: Ground) -> Iterator[Draft]:
    settled = " ".join(on.usual.given)
    for field in on.inputs[:1] if (on.asked or on.scene.guards) and not on.forbidden else ():
        name = f"the {field.name}"
        if (
            field.pattern not in ("Checkbox", "Search")
            and "provided" not in settled
            and " with " not in on.usual.when
        ):
            yield on.instead(NEGATIVE, f"{name} is missing", on.denied, f"Is {name} mandatory?")
        if (flaw := _MALFORMED.get(field.pattern)) and not re.search(r"positive|valid|negative", settled):
            yield on.instead(NEGATIVE, says(name, flaw), on.denied, f"What happens when {says(name, flaw)}?")
    if on.refusal:
        told = says(on.actor or "the requester", "be told the reason for the refusal")
        question = f"Which reason is given when {brief(on.refusal.then)}?"
        yield on.refusal._replace(title=capitalised(told), then=told, question=question)


def _unknown(on: Ground) -> Iterator[Draft]:
    scene = on.scene
    for condition in [each for each in scene.conditions if each.opener in ("if", "when", "only if")][:1]:
        if not on.inputs and not on.limits and not condition.is_event:
            unknown = f"it cannot be established whether {condition.clauses[0]}"
            yield on.instead(NEGATIVE, unknown, on.denied, f"What happens when {unknown}?")
    creates = re.search(r"\b(?:creat|add|new|submit|plac|open|regist|book|mak)", on.usual.when)
    if scene.thing and scene.guards and not on.inputs and not creates:
        gone = says(scene.thing, "exist", negated=True)
        yield on.instead(NEGATIVE, gone, "the request is rejected", f"What happens when {gone}?")

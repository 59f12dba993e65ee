"""Scenarios for what a requirement leaves open. Each proposes an outcome, and names the question it rests on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ruleward.generate.scenarios import english, fields, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.derive import brief, titled
from ruleward.generate.scenarios.draft import ALTERNATIVE, HAPPY, NEGATIVE, Draft, Kind
from ruleward.generate.scenarios.english import capitalised, definite, says
from ruleward.generate.scenarios.scene import SHOWING, Scene
from ruleward.generate.scenarios.sentence import SOMEONE
from ruleward.model.rules import Threshold
from ruleward.readers.common.quantities import find_thresholds
from ruleward.readers.common.quantity_words import TIME_UNITS

_READING = (SHOWING | lex.table("view see read browse search query look ask retrieve")) - {
    "provide",
    "return",
}
_REJECTED = "the request is rejected"
# What is wrong with a field of each pattern when it is malformed.
_MALFORMED = {
    "Numeric": "be negative",
    "Currency": "be negative",
    "Date": "not be a real date",
    "Email": "not be well formed",
    "Phone": "not be well formed",
    "File Upload": "be of an unsupported type",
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


class _Ground(NamedTuple):
    """What the probes vary."""

    scene: Scene
    usual: Draft  # the case that goes well, if the rule has one
    refusal: Draft | None
    actor: str  # "the customer"; "" when no person is named
    reads: bool  # the rule shows something, and changes nothing
    asked: bool  # someone sets it off with a request
    inputs: list[fields.Field]
    limits: list[Threshold]

    def probe(self, kind: Kind, title: str, extra: str, then: str, question: str) -> Draft:
        given = (*self.usual.given, extra) if extra else self.usual.given
        return Draft(kind, capitalised(title), given, self.usual.when, then, capitalised(question))

    def instead(self, kind: Kind, title: str, given: str, then: str, question: str) -> Draft:
        """A probe whose Given cannot hold together with the usual ones."""
        return self.probe(kind, title, "", then, question)._replace(given=(given,))


def probes(scene: Scene, derived: list[Draft]) -> Iterator[Draft]:
    """Those that rest on the rule's own terms come before the general ones of their kind."""
    usual = next((each for each in derived if each.kind == HAPPY), derived[0])
    refusal = next(
        (each for each in derived if each.kind == NEGATIVE and (scene.refuses or scene.guards)), None
    )
    named = scene.actor not in ("", SOMEONE) and " or " not in english.core(scene.actor)
    verbs = {_verb(usual.then), _verb(usual.when)}
    ground = _Ground(
        scene,
        usual,
        refusal,
        definite(scene.actor) if named else "",
        reads=bool(verbs & _READING) and not scene.refuses,
        asked=bool(scene.actor) or bool(re.search(r"\b(?:request|submit|ask|select|initiat)", usual.when)),
        inputs=fields.fields_in((*usual.given, usual.when)),
        limits=[limit for text in derived[0].clauses[:-1] for limit in find_thresholds(text, "condition")],
    )
    for source in (_happy, _at_limits, _alternatives, _bad_input, _failures):
        yield from source(ground)


def _verb(clause: str) -> str:
    parts = english.split_clause(clause)
    phrase = re.sub(
        r"^(?:will|(?:tries|try|is allowed|are allowed) to|is|are) ", "", parts.predicate if parts else ""
    )
    word = english.verb_and_rest(phrase)[0]
    return english.base_of(word, "s") or english.base_of(word, "ed") or word


def _happy(on: _Ground) -> Iterator[Draft]:
    who, when, then = on.actor or "whoever is affected", brief(on.usual.when), brief(on.usual.then)
    if on.usual.kind == NEGATIVE and on.scene.refuses:
        allowed = on.scene.otherwise or "the request is accepted"
        question = "Is anyone exempt from this rule, and who grants that?"
        yield on.probe(
            HAPPY, "an approved exception is honored", "an exception has been approved", allowed, question
        )
    if on.reads:
        yield on.probe(
            HAPPY,
            "the latest information is shown",
            "the information has just changed",
            "the change is reflected in what is shown",
            f"How current must the information be when {when}?",
        )
    elif not re.search(r"\b(?:notif|inform|alert|warn|tell)", on.usual.then):
        told = says(who, "be told the outcome")
        yield on.probe(HAPPY, told, "", told, f"Who is told the outcome when {when}, and what are they told?")
    yield on.probe(
        HAPPY,
        "the outcome is kept on record",
        "",
        "the outcome can be looked up later",
        f"When {when}, must that be recorded, and who may see the record?",
    )
    yield on.probe(
        HAPPY,
        "nothing else is affected",
        "",
        "nothing else changes",
        f"Does anything else change when {then}?",
    )
    yield on.probe(
        HAPPY,
        "the outcome is immediate",
        "",
        "the outcome takes effect without delay",
        f"How soon must the outcome take effect when {when}?",
    )


def _at_limits(on: _Ground) -> Iterator[Draft]:
    text = " ".join(on.usual.clauses)
    due = [limit for _, phrase in on.scene.duties if (limit := limits.deadline(phrase))]
    for limit in [each for each in (*on.limits, *due) if each.comparison not in ("==", "!=")][:2]:
        amount = limits.amount_of(limit)
        if limits.is_money(limit):
            if limit.comparison != ">=" and not re.search(r"\b(?:per|daily|total|balance|each)\b", text):
                yield on.probe(
                    ALTERNATIVE,
                    f"earlier requests do not count toward {amount}",
                    f"earlier requests already add up to {amount}",
                    on.usual.then,
                    f"Does the limit of {amount} apply to each request, or to their total over a period?",
                )
            yield on.instead(
                ALTERNATIVE,
                f"another currency is converted before it is compared with {amount}",
                "the amount is in another currency",
                f"the converted amount is compared with {amount}",
                f"Are other currencies accepted, and at which rate are they compared with {amount}?",
            )
        elif limit.unit == "day":
            yield on.probe(
                ALTERNATIVE,
                f"weekends and holidays count toward the {amount}",
                "the period includes a weekend or a public holiday",
                f"those days count toward the {amount}",
                f"Are the {amount} calendar days or business days?",
            )
    for field in on.inputs[:1] if not on.limits else ():
        if size := _LARGEST.get(field.pattern):
            given = f"the {field.name} is as {size} as is permitted"
            question = f"Is there an upper limit on the {field.name}, and what is it?"
            yield on.probe(ALTERNATIVE, titled(on.usual.then, given), given, on.usual.then, question)


def _alternatives(on: _Ground) -> Iterator[Draft]:
    when, then = brief(on.usual.when), on.usual.then
    if on.reads:
        yield on.probe(
            ALTERNATIVE,
            "an empty result is stated",
            "there is nothing to show",
            "the system says that there is nothing to show",
            f"What is shown when {when} and there is nothing to show?",
        )
        yield on.probe(
            ALTERNATIVE,
            "the largest result is shown in full",
            "there is as much to show as is permitted",
            "nothing is left out",
            "Is there a limit on how much is shown, and in which order is it shown?",
        )
    if on.refusal and on.refusal is not on.usual:
        question = "Does a refused attempt restrict the attempts that follow it?"
        title = "an earlier refusal does not affect a later attempt"
        yield on.probe(ALTERNATIVE, title, "an earlier attempt was refused", then, question)
    noun = "request" if on.asked else "event"
    if not on.reads and not (on.usual.kind == NEGATIVE and on.scene.refuses):
        yield on.probe(
            ALTERNATIVE,
            f"a repeated {noun} has no further effect",
            f"the same {noun} has already been handled",
            "the earlier outcome stands and is not duplicated",
            f"What happens when {when} and the same {noun} has already been handled?",
        )
    yield on.probe(
        ALTERNATIVE,
        f"simultaneous {noun}s do not interfere",
        f"a similar {noun} is being handled at the same moment",
        f"each {noun} has the outcome that it would have alone",
        f"Can simultaneous {noun}s conflict when {when}, and which of them wins?",
    )
    thing = on.scene.thing if on.scene.thing and not on.scene.refuses and not on.scene.guards else ""
    old = says(thing or "the information involved", "predate this rule")
    question = "Does the rule apply to what existed before it took effect?"
    yield on.probe(ALTERNATIVE, "the rule applies to what predates it", old, then, question)
    yield on.probe(
        ALTERNATIVE,
        f"an interrupted {noun} can be taken up again",
        f"the same {noun} was interrupted earlier",
        then,
        f"Is an interrupted {noun} resumed, started again or dropped?",
    )
    yield on.probe(
        ALTERNATIVE,
        "the outcome holds at the highest expected volume",
        f"there are as many {noun}s as are permitted",
        then,
        f"Is there a limit on the number of such {noun}s, and what is it?",
    )


def _bad_input(on: _Ground) -> Iterator[Draft]:
    if on.scene.outsider and not on.scene.exclusive:
        outsider = on.scene.outsider
        title = capitalised(brief(re.sub(" tries to ", " cannot ", outsider, count=1)))
        question = f"May anyone other than {on.scene.actor} do this?"
        yield Draft(NEGATIVE, title, on.usual.given, outsider, "the attempt is refused", question)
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
    for field in on.inputs[:1] if on.asked or on.scene.guards else ():
        name = f"the {field.name}"
        if field.pattern != "Checkbox" and "provided" not in " ".join(on.usual.given):
            missing = f"{name} is missing"
            yield on.instead(
                NEGATIVE, titled(_REJECTED, missing), missing, _REJECTED, f"Is {name} mandatory?"
            )
        if (flaw := _MALFORMED.get(field.pattern)) and "positive" not in " ".join(on.usual.given):
            given = says(name, flaw)
            yield on.instead(
                NEGATIVE, titled(_REJECTED, given), given, _REJECTED, f"What happens when {given}?"
            )
    if on.refusal:
        told = says(on.actor or "whoever made the request", "be told the reason for the refusal")
        question = f"Which reason is given when {brief(on.refusal.then)}?"
        yield on.refusal._replace(title="A refusal gives its reason", then=told, question=question)


def _failures(on: _Ground) -> Iterator[Draft]:
    when = brief(on.usual.when)
    for condition in [each for each in on.scene.conditions if each.opener in ("if", "when", "only if")][:1]:
        if not on.inputs and not any(limit.unit in TIME_UNITS for limit in on.limits):
            unknown = f"it cannot be established whether {condition.clauses[0]}"
            title = "the request is rejected when its condition cannot be checked"
            yield on.instead(NEGATIVE, title, unknown, _REJECTED, f"What happens when {unknown}?")
    if on.scene.thing and on.scene.guards and not on.inputs and not re.search(r"\b(?:creat|add|new)", when):
        gone = says(on.scene.thing, "no longer exist")
        yield on.instead(NEGATIVE, titled(_REJECTED, gone), gone, _REJECTED, f"What happens when {gone}?")
    if on.asked and not on.scene.outsider and not (on.scene.refuses and on.usual.kind == NEGATIVE):
        given = says(on.actor or "whoever makes the request", "not be authorized")
        question = f"Is any permission needed when {when}, and who has it?"
        yield on.probe(NEGATIVE, "an unauthorized request is rejected", given, _REJECTED, question)
    if on.usual.kind == NEGATIVE and on.scene.refuses:
        yield on.probe(
            NEGATIVE,
            "repeated refusals are reported",
            "the same attempt has been refused before",
            "the repeated attempt is reported",
            "Does anything more happen when the attempt is repeated?",
        )
    yield on.probe(
        NEGATIVE,
        "a failure is reported" if on.reads else "a failure leaves nothing half done",
        "the information cannot be retrieved" if on.reads else "the system is unable to finish the work",
        "the failure is reported" if on.reads else "no partial result remains",
        f"What happens when {when} and the system is unable to finish?",
    )
    problem = _REJECTED if on.asked else "the problem is reported"
    yield on.probe(
        NEGATIVE,
        titled(problem, "required information is missing"),
        "required information is missing",
        problem,
        f"Which information is required when {when}?",
    )
    yield on.probe(
        NEGATIVE,
        titled(problem, "the information is invalid"),
        "the information involved is invalid",
        problem,
        "What makes the information invalid, and what happens then?",
    )
    yield on.probe(
        NEGATIVE,
        "a breach of the rule is reported",
        "the rule has been breached",
        "the breach is reported",
        "How is a breach of this rule detected, and who is told?",
    )

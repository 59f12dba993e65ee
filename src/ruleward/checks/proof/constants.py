"""A status code, an error or a default that a rule gives, and that its tests hold to be another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, content
from ruleward.checks.proof.measures import other_scales
from ruleward.checks.proof.probes import Probe
from ruleward.checks.proof.sight import Sight, told_by
from ruleward.checks.proof.titles import has_own_situation, plain_title, restates, synonyms_of
from ruleward.model.outcomes import NEGATIONS, REJECTING
from ruleward.model.words import stem, words

_STATUS = (
    r"(?i:\b(?:http|status(?: code)?|returns?|responds?|reply|answers?|with)(?: an?| with| of| http)*) "
    r"([2-5]\d\d)\b(?![.,]\d| ?%)(?: ([a-z]+|[A-Z]{3}\b))?"
)
_AFTER_STATUS = frozenset({"", "and", "when", "if", "for", "with", "to", "on", "status", "error", "response"})
_ERROR = r"\b[A-Z][A-Z\d]+(?:_[A-Z\d]+)+\b|\b(?:[A-Z][a-z]+){1,6}(?:Error|Exception)\b|\bErr(?:[A-Z][a-z]+)+"
_NAMED_ERROR = r"\b(?:error|reason|code)(?: code)? [`\"']([\w.-]+)[`\"']"
_DEFAULT = r"(?:defaults? (?:\w+ ){0,3}?(?:to|of)|^(?:be|is)) (?:the )?(?:\w+ ?= ?)?[\"']?([\w.]*\w)[\"']?(?: ?([\w%]+))?$"
_ERROR_ASPECTS = frozenset({"error", "err", "code", "reason"})


class Difference(NamedTuple):
    sight: Sight
    what: str  # "status", "error" or "default"
    given: str
    doubt: str  # why it is not proven; "" when it is


def differences(sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand) -> Iterator[Difference]:
    """Only when no citing test asserts the rule's own value: a test may well try other cases beside it."""
    stated = [
        s
        for s in sights
        if s.assertion.expected and not s.assertion.negated and s.assertion.relation != "true"
    ]
    if not stated or demand.rule.modal.endswith("NOT"):
        return
    for what, given, rivals in (_status(stated, demand), _error(stated, demand), _default(stated, demand)):
        wanted = words(given)
        # Another field may happen to equal a default.
        aspects = {rival.assertion.aspect for rival in rivals}
        others = [s.assertion for s in sights if what != "default" or s.assertion.aspect in aspects]
        if not given or any(_holds(words(f"{a.expected} {a.quote}"), wanted) for a in others):
            continue
        for sight in rivals:
            yield Difference(sight, what, given, _doubt(sight, what, given, sights, probes, demand))


def _holds(said: tuple[str, ...], wanted: tuple[str, ...]) -> bool:
    return any(said[n : n + len(wanted)] == wanted for n in range(len(said)))


def _status(sights: Sequence[Sight], demand: Demand) -> tuple[str, str, list[Sight]]:
    asserted = [s for s in sights if _is_status(s)]
    found = re.findall(_STATUS, demand.rule.action) if asserted else []
    codes = set(re.findall(r"\b[2-5]\d\d\b", demand.rule.normalized)) - {
        t.value for t in demand.rule.thresholds
    }
    if len(found) != 1 or len(codes) != 1 or found[0][1] not in _AFTER_STATUS:
        return "status", "", []
    return "status", found[0][0], asserted


def _is_status(sight: Sight) -> bool:
    expected = sight.assertion.expected or ""
    said = words(sight.assertion.aspect or sight.assertion.subject)
    return len(expected) == 3 and expected.isdigit() and ("status" in said or said == ("code",))


def _error(sights: Sequence[Sight], demand: Demand) -> tuple[str, str, list[Sight]]:
    if demand.stance != "refuse":
        return "error", "", []
    action = demand.rule.action
    quoted = [name for name in re.findall(_NAMED_ERROR, demand.rule.statement) if name in action]
    names = set(quoted or re.findall(_ERROR, action)) - {t.quantity for t in demand.rule.thresholds}
    if len(names) != 1:
        return "error", "", []
    name = names.pop()
    is_class = not name.isupper() and not quoted
    if (
        not is_class
        and not quoted
        and not re.search(rf"(?:with|error|code|reason|return)s? (?:an? |the )?{name}", action)
    ):
        return "error", "", []
    return "error", name, [sight for sight in sights if _is_rival_error(sight, name, is_class)]


def _is_rival_error(sight: Sight, name: str, is_class: bool) -> bool:
    assertion = sight.assertion
    expected = assertion.expected or ""
    if is_class:  # A broad class may be the parent of the rule's.
        telling = {stem(word) for word in words(expected)} - lexicon.BROAD_ERRORS
        shaped = sight.outcome == "reject" and re.fullmatch(_ERROR, expected) and not expected.isupper()
        return bool(shaped) and len(telling) > 1 and not telling <= content(name)
    alike = expected.isupper() == name.isupper() and " " not in expected and not expected.isdigit()
    on_error = not _ERROR_ASPECTS.isdisjoint(words(assertion.aspect)) and assertion.relation == "equal"
    on_error |= assertion.relation == "raises" and name.isupper() and "_" in expected
    # An enum's member may be spelt otherwise than the code that it stands for.
    return alike and on_error and re.search(rf"[\"':]{re.escape(expected)}\b", assertion.quote) is not None


def _default(sights: Sequence[Sight], demand: Demand) -> tuple[str, str, list[Sight]]:
    rule = demand.rule
    match = (
        re.search(_DEFAULT, rule.action.removesuffix(" by default"))
        if "default" in demand.vocabulary
        else None
    )
    if match is None or "default" in content(rule.condition):
        return "default", "", []
    given = match[1]
    numeric = given.replace(".", "", 1).isdigit()
    quoted = re.search(rf"[`\"']{re.escape(given)}[`\"']", rule.statement)
    if not numeric and not quoted and (match[2] or not given.isupper()):
        return "default", "", []
    unset = rule.condition if rule.condition.startswith("no ") else ""  # "when no page size is given"
    about = (
        content(f"{rule.actor} {rule.action} {unset}") - {"default", stem(given.lower())} - lexicon.SYSTEMS
    )
    unit = next((t.unit for t in rule.thresholds if t.value == given), "")
    rivals = []
    for sight in sights:
        expected = sight.assertion.expected or ""
        aspect = content(sight.assertion.aspect) - {"default", "get", stem(unit)}
        if sight.assertion.relation != "equal" or not aspect or not aspect <= about:
            continue
        if numeric and expected.replace(".", "", 1).isdigit():
            scales = (1, *other_scales(unit))
            rivals += [] if any(abs(float(expected) - float(given) * s) < 1e-9 for s in scales) else [sight]
        elif not numeric and expected.isupper() == given.isupper() and not expected[0].isdigit():
            rivals.append(sight)
    return "default", given, rivals


def _doubt(
    sight: Sight, what: str, given: str, sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand
) -> str:
    test, assertion = sight.link.test, sight.assertion
    if sight.link.shared > 1 or assertion.conditional or assertion.varies:
        return "the assertion may be about another case"
    foreign = {
        stem(word) for word in plain_title(test, demand) if word not in lexicon.GRAMMAR and not word.isdigit()
    }
    foreign -= (
        demand.vocabulary | lexicon.TITLE_NOISE | content(assertion.expected or "") | synonyms_of(demand)
    )
    if what == "default":
        return _of_default(sight, foreign, demand)
    own = [probe for probe in probes if probe.sight is sight]
    met = demand.exact and any(probe.bites and probe.reading.named for probe in own)
    if any(probe.bites is False for probe in own) or (foreign and not met) or has_own_situation(test, demand):
        return "the test may be about another case"
    if what == "status" and (assertion.expected or "")[0] != given[0]:
        restated = restates(test, demand) and not foreign
        if not restated or sum(_is_status(s) for s in sights if s.link is sight.link) > 1:
            return "the test may be about another case"
    said = {stem(word) for word in told_by(test)}
    said -= NEGATIONS if "found" in said and "found" in synonyms_of(demand) else set()  # "not found"
    denies = not {"not", "no", "non", "without", "t"}.isdisjoint(said - demand.vocabulary)
    return "the test may be about another case" if denies or (said - demand.vocabulary) & _OTHER_CASES else ""


_OTHER_CASES = (
    frozenset(map(stem, REJECTING & {"invalid", "unauthorized", "unauthorised"})) | lexicon.PRIVILEGES
)


def _of_default(sight: Sight, foreign: set[str], demand: Demand) -> str:
    test, assertion = sight.link.test, sight.assertion
    values = {given.value for given in (*test.inputs, *assertion.inputs)}
    says_default = "default" in content(f"{' '.join(told_by(test))} {assertion.subject}")
    if assertion.expected in values or foreign & lexicon.PRIVILEGES or has_own_situation(test, demand):
        return "the test may set the value itself"
    untouched = not values and len(set(test.calls) - {assertion.aspect}) <= 1 and not foreign
    return (
        ""
        if untouched or (says_default and foreign <= lexicon.ABSENCE)
        else "the test may set the value itself"
    )

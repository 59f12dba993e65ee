"""A citing test lost or flipped an assertion while its rule stayed.

Assertions are compared by what they claim, over all of the rule's tests at once. So it does not matter which
test, file, helper or table holds one.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.tests import Assertion, Link
from ruleward.model.words import stem, words

_COMPLAINTS = lexicon.SETTINGS | lexicon.stems("reason code message detail problem too insufficient")


class _Claim(NamedTuple):
    """An assertion without its place and its spelling."""

    values: tuple[str, ...]
    outcome: str
    aspect: str
    relation: str
    negated: bool
    expected: str | None


_Claims = dict[_Claim, tuple[Link, Assertion]]


def weakened(rule: Rule, before: Sequence[Link], after: Sequence[Link]) -> Iterator[Finding]:
    """Both sides hold live links only. A rule that is left with none is `uncovered` instead."""
    old, new = _claims(before), _claims(after)
    lost = {claim: place for claim, place in old.items() if claim not in new}
    gained = {claim: place for claim, place in new.items() if claim not in old}
    change = after and (
        _replaced(lost, gained)
        or _unguarded(lost, gained, new)
        or _made_conditional(old, new)
        or _dropped(lost, gained, new)
    )
    if change:
        message, evidence = change
        yield found(
            "test-weakened",
            "review",
            f"a test of {rule.id} {message}",
            evidence=[*evidence, quote_rule(rule, note="the rule did not change")],
            fix=f'Restore the assertion. If the rule is still proven, run `ruleward ack {rule.id} --why "..."`.',
            basis=[rule.meaning, *sorted({link.test.body for link in after})],
            rule=rule.id,
            confidence=0.9,
        )


def _claims(links: Sequence[Link]) -> _Claims:
    """A file's header does not say which of its tests are the rule's."""
    claims: _Claims = {}
    for link in links:
        for assertion in link.test.assertions if link.via not in ("header", "range") else ():
            values = tuple(sorted(given.value for given in assertion.inputs if given.numeric or given.unit))
            aspect = (assertion.aspect or assertion.subject).lower()
            claim = _Claim(
                values, assertion.outcome, aspect, assertion.relation, assertion.negated, assertion.expected
            )
            if assertion.relation == "true":  # `assert x` and `assertTrue(x)`
                claim = claim._replace(expected=None)
            if claim not in claims or claims[claim][1].conditional:
                claims[claim] = (link, assertion)
    return claims


def _replaced(lost: _Claims, gained: _Claims) -> tuple[str, list[Evidence]] | None:
    by_values: dict[tuple[str, ...], list[_Claim]] = {}
    for claim in gained:
        by_values.setdefault(claim.values, []).append(claim)
    for was, (link, assertion) in lost.items():
        # An assertion that was only renamed has a twin among the new ones.
        rivals = by_values.get(was.values, [])
        if any(now._replace(aspect=was.aspect) == was for now in rivals):
            continue
        for now in rivals:
            same_call = gained[now][1].operation == assertion.operation
            if same_call and (
                how := "flipped" if _flips(was, now) else "loosened" if _loosens(was, now) else ""
            ):
                return f"{how} an assertion", [
                    _quote(*gained[now], "it now says this"),
                    _was(link, assertion),
                ]
    return None


def _unguarded(lost: _Claims, gained: _Claims, new: _Claims) -> tuple[str, list[Evidence]] | None:
    """A call that had to raise must now return, and nothing that is asserted of it reads as a refusal."""
    refused = {_call(claim, new) for claim in new if claim.outcome == "reject"}
    refused |= {_call(claim, gained) for claim in gained if _may_refuse(claim)}
    returning = {_call(claim, gained): claim for claim in gained}
    for was in lost:
        call = _call(was, lost)
        if (
            was.relation == "raises"
            and not was.negated
            and call[0]
            and call in returning
            and call not in refused
        ):
            now = _quote(*gained[returning[call]], "the same call must now return")
            return "no longer expects an error", [now, _was(*lost[was])]
    return None


def _call(claim: _Claim, claims: _Claims) -> tuple[str, tuple[str, ...]]:
    name, _, route = claims[claim][1].operation.partition(" ")
    return name.rpartition(".")[2] + route, claim.values


def _may_refuse(claim: _Claim) -> bool:
    """Nothing, false, zero, a reason or a word for a limit."""
    if claim.relation in ("null", "empty"):
        return not claim.negated
    if claim.relation == "helper" or claim.negated or claim.expected in ("0", "-1"):
        return True
    said = words(f"{claim.aspect} {claim.expected or ''}")
    return any(word in lexicon.ABOVE or stem(word) in _COMPLAINTS for word in said)


def _flips(was: _Claim, now: _Claim) -> bool:
    if {was.outcome, now.outcome} == {"accept", "reject"}:
        return True
    return was._replace(negated=not was.negated, outcome=now.outcome) == now


def _loosens(was: _Claim, now: _Claim) -> bool:
    """An exact value or error gave way to any value or error."""
    if was.aspect != now.aspect or was.negated or was.expected is None:
        return False
    if was.relation == "raises":
        return now.relation == "raises" and now.expected in (None, "Exception", "Error", "Throwable")
    exists = now.relation in ("null", "empty", "equal") and now.negated
    return was.relation == "equal" and (exists or now.relation in ("true", "compare"))


def _made_conditional(old: _Claims, new: _Claims) -> tuple[str, list[Evidence]] | None:
    for claim, (link, assertion) in new.items():
        if assertion.conditional and claim in old and not old[claim][1].conditional:
            return "put an assertion under a condition", [_quote(link, assertion, "this may no longer run")]
    return None


def _dropped(lost: _Claims, gained: _Claims, new: _Claims) -> tuple[str, list[Evidence]] | None:
    """More went than came, or the last refusal did; and nothing came that could hold the rest unseen."""
    if any(assertion.varies or claim.relation == "helper" for claim, (_, assertion) in gained.items()):
        return None
    refusals = [claim for claim in lost if claim.outcome == "reject"]
    if refusals and not any(claim.outcome == "reject" for claim in new) and not _has_opaque(gained):
        return "lost its assertion of a refusal", [_was(*lost[refusals[0]])]
    if not any(map(_only_exists, lost)):  # That there is a result stands in for nothing.
        gained = {claim: place for claim, place in gained.items() if not _only_exists(claim)}
    if len(lost) <= len(gained) or _has_whole_value(gained):
        return None
    replaced = {claim[1:] for claim in gained}
    gone = [claim for claim in lost if claim[1:] not in replaced] or list(lost)
    count = len(lost) - len(gained)
    message = "lost an assertion" if count == 1 else f"lost {count} assertions"
    return message, [_was(*lost[claim]) for claim in gone[: min(count, 3)]]


def _has_opaque(gained: _Claims) -> bool:
    """A refusal can be asserted in the domain's own words, which only its readers know."""
    return any(
        claim.outcome == "other" and (_may_refuse(claim) or not _is_plain_result(claim, assertion))
        for claim, (_, assertion) in gained.items()
    )


def _is_plain_result(claim: _Claim, assertion: Assertion) -> bool:
    """That the call gave something, or some number."""
    whole = assertion.operation.rpartition(".")[2].lower() == claim.aspect
    counted = claim.relation == "equal" and (claim.expected or "").replace(".", "", 1).isdigit()
    return _only_exists(claim) or counted or (claim.relation == "true" and whole)


def _only_exists(claim: _Claim) -> bool:
    return claim.relation == "null" and claim.negated and claim.outcome == "other"


def _has_whole_value(gained: _Claims) -> bool:
    """One comparison of a whole object, or one expected error, may do the work of several on its fields."""
    if any(claim.relation == "raises" and not claim.negated and claim.expected for claim in gained):
        return True
    whole = [claim for claim in gained if claim.relation == "equal" and not claim.negated]
    return any(
        claim.expected is None or claim.aspect in gained[claim][1].operation.lower() for claim in whole
    )


def _quote(link: Link, assertion: Assertion, note: str) -> Evidence:
    return Evidence(link.path, assertion.line, assertion.quote, note=note)


def _was(link: Link, assertion: Assertion) -> Evidence:
    return _quote(link, assertion, "before the change it asserted this")

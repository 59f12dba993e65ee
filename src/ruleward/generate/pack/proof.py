"""What tests, reviews and notes say about a claim."""

from collections.abc import Iterable

from ruleward.catalog.view import View
from ruleward.checks.semantics.places import missing
from ruleward.generate.pack import evidence
from ruleward.generate.pack.evidence import Json
from ruleward.generate.pack.task import Given
from ruleward.model.digest import text_digest
from ruleward.model.semantics import Note, Pointer
from ruleward.model.tests import TestCase

Tests = Iterable[tuple[str, TestCase]]


def test_ids(tests: Tests) -> list[str]:
    return list(dict.fromkeys("::".join((path, *test.suite, test.name)) for path, test in tests))


def validated(given: Given, claim_type: str, claim_id: str, tests: Tests, review: str = "") -> Json:
    """A test that exists is only a link. It takes a result or an owner's review to map the claim."""
    results: dict[str, list[str]] = {"failed": [], "passed": [], "not run": []}
    for path, test in tests:
        results[given.result(path, test)] += test_ids([(path, test)])
    failed, passed, unrun = (list(dict.fromkeys(names)) for names in results.values())
    proof = [
        *([evidence.in_results(f"{len(failed)} of its tests failed.", failed)] if failed else []),
        *([evidence.in_results(f"{len(passed)} of its tests passed.", passed)] if passed else []),
        *([evidence.in_review("Its owner reviewed this change.", review)] if review else []),
    ]
    risks = [f"{name} fails." for name in failed] + [f"No result was given for {name}." for name in unrun]
    if unrun:
        proof.append(evidence.inferred(f"Linked to {', '.join(unrun)}.", "repository_graph"))
    if failed:
        status = "not_verified"
    elif passed or review:
        status = "mapped"
    else:
        status, risks = (
            ("not_run", risks) if unrun else ("owner_review_required", ["No live test covers it."])
        )
    target = next(iter([*failed, *passed, *unrun]), review or "review by its owner")
    return evidence.validation(claim_type, claim_id, target, status, risks, *proof)


def located(view: View, role: str, pointers: Iterable[Pointer]) -> tuple[list[Pointer], list[Json]]:
    """The places that still exist, and the evidence. That a place exists is a fact; its role is not."""
    found, proof = [], []
    for pointer in pointers:
        if gone := missing(view, pointer):
            proof.append(
                evidence.question(f"What replaces {pointer} as {role}? The claim is stale: {gone.cause}.")
            )
            continue
        found.append(pointer)
        says = f' and says "{pointer.quote}"' if pointer.quote else ""
        proof.append(evidence.in_source(f"{pointer}, given as {role}, exists{says}.", pointer.path))
    return found, proof


def note_id(note: Note) -> str:
    return f"mem_{text_digest(note.text)[:8]}"


def note_verdict(view: View, note: Note) -> str:
    """Only a quote that still stands bears a note out: a file's mere existence does not."""
    if note.rejected:
        return "rejected"
    if note.source and missing(view, note.source):
        return "stale"
    return "accepted" if note.source and note.source.quote else "not_verified"

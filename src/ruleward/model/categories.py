"""Every kind of finding: why it is raised, and what ships if it is ignored."""

from typing import NamedTuple


class Category(NamedTuple):
    severity: str  # in words
    why: str
    impact: str


_ABORTS = "The rule loads, then aborts the run or is silently skipped when it first matches."

# Those that say that a whole rule source was refused, so that its rules are unknown.
REFUSALS = ("unreadable", "unready-prd", "grl-syntax")

CATEGORIES = {
    "uncovered": Category(
        "blocker for P0, warning for P1, else info",
        "No live test cites the rule.",
        "The rule can break without any test failing.",
    ),
    "contradicted": Category(
        "blocker",
        "A test that cites the rule asserts its opposite.",
        "A green test run vouches for behaviour that the rule forbids.",
    ),
    "weak": Category(
        "warning",
        "The rule is cited, but no citing test proves what it says.",
        "The rule looks tested, and can break while its tests pass.",
    ),
    "untested-boundary": Category(
        "info", "No citing test uses a value at the rule's limit.", "An off-by-one at the limit would pass."
    ),
    "not-run": Category(
        "review",
        "None of the P0 rule's tests is in the test results.",
        "Nothing shows that the rule holds on this commit.",
    ),
    "orphan": Category(
        "warning",
        "A test cites an id that is retired or was never defined.",
        "The test guards a rule that is gone, or a typo leaves the real rule uncovered.",
    ),
    "ambiguous-citation": Category(
        "warning",
        "A bare id fits rules in several documents, and nothing near it says which.",
        "The test may not count toward the rule that it was written for.",
    ),
    "unpinned-id": Category(
        "warning; review for P0",
        "A test or hint relies on a generated id that is not in the lock.",
        "A sentence added above the rule can move the id, and its tests, to another rule.",
    ),
    "unread-input": Category(
        "warning",
        "Something that looks like an input of the gate has no effect on it.",
        "People rely on rules, tests or hints that the gate does not see.",
    ),
    "ambiguous-rule": Category(
        "info; review if tagged or hinted P0",
        "The sentence is too vague for a test to check.",
        "It is left out of the catalog, so nothing gates it.",
    ),
    "unready-prd": Category(
        "blocker",
        "The document scores under 60 for testability.",
        "None of its rules is gated until it is rewritten.",
    ),
    "unreadable": Category(
        "blocker",
        "A rule source is over a limit, undecodable or in conflict.",
        "Its rules are unknown, so any of them could ship untested.",
    ),
    "duplicate-id": Category(
        "review",
        "One id is defined twice in a document.",
        "A test of one rule would count for the other too.",
    ),
    "conflicting-rules": Category(
        "review", "Two rules cannot both hold.", "Whichever the code follows, it breaks the other."
    ),
    "stale": Category(
        "review",
        "A covered rule's meaning changed and none of its tests did.",
        "The tests may still prove the old rule.",
    ),
    "test-weakened": Category(
        "review",
        "A citing test lost or flipped an assertion while its rule stayed.",
        "The rule is guarded less than it was.",
    ),
    "gate-weakened": Category(
        "review",
        "The change removes or demotes a P0 rule, or loosens the config.",
        "What the gate stopped before this change can ship after it.",
    ),
    "drift": Category(
        "review",
        "The logic behind a rule changed, and neither the rule nor its tests did.",
        "The product may no longer do what the rule says.",
    ),
    "hidden-rule": Category(
        "warning",
        "A new business decision sits outside the domain code, and no rule claims it.",
        "Nobody who reads the rules knows of it, and other entry points bypass it.",
    ),
    "dto-as-domain": Category(
        "warning",
        "A transport type makes a business decision that no rule claims.",
        "The rule holds only where this one shape of data is used.",
    ),
    "workflow-gap": Category(
        "review",
        "A workflow in the semantics file does not match the code or the tests.",
        "A state or a forbidden transition ships with no defined, tested behaviour.",
    ),
    "golden-gap": Category(
        "review",
        "A rule or reason code changed and has no golden case.",
        "No agreed example shows what the business expects now.",
    ),
    "stale-claim": Category(
        "review",
        "The semantics file names a file, symbol or quote that is gone.",
        "Reviewers trust a description that is no longer true.",
    ),
    "unowned": Category(
        "review",
        "A high-risk rule changed and has no owner.",
        "Nobody is accountable for approving the change.",
    ),
    "invalid-pack": Category(
        "blocker",
        "A semantic pack breaks its schema or its evidence rules.",
        "A guess can be read as an established fact.",
    ),
    "grl-syntax": Category(
        "blocker",
        "The Grule engine will not load the file.",
        "The rule set fails to load, or loads without these rules.",
    ),
    "unknown-method": Category("blocker", "The call names something that does not exist.", _ABORTS),
    "wrong-arity": Category("blocker", "The call's arguments do not fit the method.", _ABORTS),
    "unquoted-path": Category("blocker", "The method takes a quoted path, and gets a bare name.", _ABORTS),
    "unholdable-value": Category("blocker", "A rule variable cannot hold a map or a list.", _ABORTS),
    "deprecated-call": Category(
        "warning",
        "The bindings mark the method as deprecated.",
        "The call works until the host removes the method.",
    ),
    "gherkin-syntax": Category(
        "warning", "The feature file does not parse.", "None of its scenarios runs or covers a rule."
    ),
    "gherkin-style": Category(
        "info",
        "The scenario departs from declarative, single-behaviour Gherkin.",
        "It is harder to read as an acceptance criterion, and to keep true.",
    ),
}

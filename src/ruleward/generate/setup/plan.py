"""Decides everything that `init` will write before it writes anything, so that a dry run is the same run."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from ruleward.catalog.tables import FINDINGS, STATED
from ruleward.catalog.tally import is_empty
from ruleward.catalog.view import Change
from ruleward.checks import verdict
from ruleward.generate.lock import acknowledge, sync
from ruleward.generate.setup.config import Config
from ruleward.generate.setup.documents import Documents, find_documents
from ruleward.generate.setup.domain import guess_domain
from ruleward.generate.setup.steps import Step, is_linked
from ruleward.generate.setup.suites import TestFiles, find_tests
from ruleward.generate.setup.trial import with_config
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.lock import LOCK_NAME
from ruleward.model.settings import Domain
from ruleward.model.verdict import Report
from ruleward.pipeline.judgement import judge
from ruleward.pipeline.preconditions import scopes_in
from ruleward.pipeline.request import Request, Target, locate
from ruleward.repo.config import CONFIG_NAME
from ruleward.repo.files import write_file

_ADOPTING = "adopting the gate with `ruleward init`"


class Wishes(NamedTuple):
    folder: str | None = None  # of the config; None is the part of the repository that we are in
    documents: tuple[str, ...] = ()
    domain: Domain | None = None


class Proposal(NamedTuple):
    config: Config
    documents: Documents
    tests: TestFiles
    domain_why: str


class Plan(NamedTuple):
    target: Target
    proposal: Proposal | None  # None when there is a config already
    report: Report  # under the full contract
    in_debt: bool  # that contract is not met
    in_the_way: tuple[Finding, ...]  # blockers that the adopting commit would meet, ratchet or not
    loosened: tuple[Finding, ...]  # what the gate says about the new config, which `init` acknowledges
    steps: tuple[Step, ...]


def make_plan(wishes: Wishes) -> Plan:
    target, existing = _locate(wishes)
    proposal = None if existing else _propose(target, wishes)
    config = proposal.config.text if proposal else None
    report, in_debt = with_config(target, config, _assess)
    if proposal and in_debt:
        proposal = proposal._replace(config=proposal.config._replace(ratchet=True))
        config = proposal.config.text
    risky = proposal and (in_debt or proposal.config.documents)
    in_the_way, loosened = with_config(target, config, _rehearse) if risky and target.base_tree else ((), ())
    path, lock = existing or target.folder + CONFIG_NAME, target.folder + LOCK_NAME
    steps = (
        Step(path, "write", "the settings above", os.fsencode(config))
        if config
        else Step(path, "keep", "it is there already"),
        Step(lock, "keep", "`ruleward sync` brings it up to date")
        if os.path.lexists(os.path.join(target.git.root, lock))
        else Step(lock, "write", "pins the id of each rule"),
    )
    return Plan(target, proposal, report, in_debt, in_the_way, loosened, steps)


def carry_out(plan: Plan) -> Iterator[Step]:
    """Yields each step once it is done, so that a failure leaves a true account of what was written."""
    root = plan.target.git.root
    request = Request(folder=os.path.join(root, plan.target.folder))
    for step in plan.steps:
        if step.path == plan.target.folder + LOCK_NAME:
            if step.action == "write":
                written = sync(request)
                # The parts below this one have locks of their own.
                yield from (Step(path, "write", what) for path, what in written if path != step.path)
                if not any(path == step.path for path, _ in written):
                    step = step._replace(action="keep", what="this folder has no ids to pin")
            if plan.loosened:
                acknowledge(request, plan.loosened, _ADOPTING)
        elif step.action in ("write", "append"):
            write_file(os.path.join(root, step.path), step.content)
        yield step


def _locate(wishes: Wishes) -> tuple[Target, str]:
    """The target, with the config's folder as its own, and the config that is there already."""
    target = locate(Request(folder=wishes.folder or "."))
    layout = with_config(target, None, lambda _, change: change.head.layout)
    if wishes.folder is None:
        target = target._replace(folder=layout.scope_of(target.folder))
    if existing := dict(layout.scopes).get(target.folder, layout.settings("")._replace(path="")).path:
        if wishes.documents or wishes.domain:
            fix = "Set `documents` or `domain` in it, and run `ruleward init` without that option."
            raise CannotCheck("there is a config already, and `init` never changes one", fix, existing)
        return target, existing
    path = target.folder + CONFIG_NAME
    if is_linked(target.git.root, path) or os.path.lexists(os.path.join(target.git.root, path)):
        fix = "Make it a plain file that git does not ignore and no `exclude` names, or remove it."
        raise CannotCheck("it exists, but the gate does not read it", fix, path)
    if target.base_tree and target.git.ask("check-ignore", "--quiet", "--", path) is not None:
        raise CannotCheck(
            "git ignores this path, so the gate would not see it", "Take it out of .gitignore.", path
        )
    return target, ""


def _propose(target: Target, wishes: Wishes) -> Proposal:
    scope = target.folder
    config = Config(documents=wishes.documents)
    documents = Documents((), (), (), wishes.documents)
    if not wishes.documents:
        documents = with_config(target, config.text, lambda _, change: find_documents(change.head, scope))
        config = config._replace(documents=documents.globs)

    def look(target: Target, change: Change) -> Proposal:
        view = change.head
        refused = view.get(FINDINGS, "unreadable") or view.get(FINDINGS, "grl-syntax")
        if not refused and all(is_empty(view, part) for part in scopes_in(view, target)):
            raise _nothing_to_gate(documents)
        rules = [rule for found in view.scan(STATED).values() for rule in found]
        prose = [rule for rule in rules if rule.scope == scope and rule.origin == "prose"]
        domain: Domain | None
        if wishes.domain:
            domain, why = wishes.domain, "as you asked"
        elif view.settings(scope).domains:
            domain, why = None, "each vibeflow.config.json gives it for its folder"
        else:
            domain, why = guess_domain([rule.normalized for rule in prose])
        tests = find_tests(view, scope)
        return Proposal(config._replace(domain=domain, tests=tests.globs), documents, tests, why)

    return with_config(target, config.text, look)


def _assess(target: Target, change: Change) -> tuple[Report, bool]:
    report = judge(Request(), target, change)
    lasting = [
        finding for finding in report.findings if finding.category != "unpinned-id"
    ]  # the lock ends those
    return report, verdict.decide(lasting, change.head.layout) != "APPROVED"


def _rehearse(target: Target, change: Change) -> tuple[tuple[Finding, ...], tuple[Finding, ...]]:
    """Judges the adopting commit. Its inherited blockers will pass once the ratchet is acknowledged."""
    findings = judge(Request(work_tree=True), target, change).findings
    config = target.folder + CONFIG_NAME
    return (
        tuple(finding for finding in findings if finding.severity == "blocker" and not finding.inherited),
        tuple(
            finding for finding in findings if (finding.category, finding.path) == ("gate-weakened", config)
        ),
    )


def _nothing_to_gate(documents: Documents) -> CannotCheck:
    looked = [*documents.named, *documents.globs, *(candidate.path for candidate in documents.offered)]
    where = f" in {', '.join(looked[:3])}" if looked else ""
    return CannotCheck(
        f"no rules were found{where}, and a gate with none would stop every commit, so nothing was written",
        "Write one in docs/requirements.md, as in `- **PAY-1** (P0) The system MUST reject a negative amount.`, "
        "or name your documents with `ruleward init --documents GLOB`.",
    )

"""Accepts a finding that needs review, for the present content only, and records why in ruleward.lock."""

import argparse
from collections.abc import Iterator, Sequence

from ruleward import gate
from ruleward.cli import options
from ruleward.cli.sync import announce
from ruleward.generate.lock import acknowledge
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.ids import is_called
from ruleward.repo.git import find_repository


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the finding's rule id, path, category or fingerprint")
    parser.add_argument("--why", required=True, metavar="TEXT", help="the reason, which reviewers will see")
    parser.add_argument("--base", metavar="REF", help="look among the findings of the change since REF")
    parser.add_argument("--all", action="store_true", help="accept every finding that ID fits")
    options.add_junit_option(parser)


def run(args: argparse.Namespace) -> int:
    why = " ".join(args.why.split())
    if not why:
        raise CannotCheck("--why is empty", "Say why the finding is acceptable.")
    others: list[Finding] = []
    for request in _requests(args.base):
        fitting = [
            f for f in gate.check(request._replace(junit=tuple(args.junit))).findings if _fits(f, args.id)
        ]
        if reviews := [finding for finding in fitting if finding.severity == "review"]:
            # One change to one rule can draw several findings, and one reason answers them all.
            if len({finding.rule or finding.fingerprint for finding in reviews}) > 1 and not args.all:
                raise _several(args.id, reviews)
            # Loosening the gate needs a reason of its own.
            lesser = [finding for finding in reviews if finding.category != "gate-weakened"]
            chosen = reviews if args.all else lesser or reviews
            announce(acknowledge(gate.Request(), chosen, why))
            if len(chosen) < len(reviews):
                print(
                    "A `gate-weakened` finding remains: run `ruleward ack` again, with the reason for that."
                )
            return 0
        others += fitting
    if others:
        first = others[0]
        cause = f"{args.id} has a {first.severity} ({first.category}), and only a `review` finding can be accepted"
        raise CannotCheck(cause, first.mitigation, first.path, first.line)
    fix = "`ruleward check --staged` lists the findings. For a change that is committed, add `--base REF`."
    raise CannotCheck(f"nothing that needs review fits `{args.id}`", fix)


def _requests(base: str | None) -> Iterator[gate.Request]:
    """What is uncommitted, what is staged, what the branch adds, the last commit; last, what the ratchet hides."""
    git = find_repository(".")
    if base:
        yield gate.Request(base=base, work_tree=True)
    elif git:
        yield gate.Request(work_tree=True)
        if git.ask("diff", "--cached", "--quiet") is None:
            yield gate.Request(staged=True)
        for earlier in (git.default_branch(), "HEAD^"):
            if earlier and git.ask("merge-base", earlier, "HEAD"):
                yield gate.Request(base=earlier, work_tree=True)
    yield gate.Request()


def _fits(finding: Finding, name: str) -> bool:
    return name in (finding.category, finding.path, finding.fingerprint) or bool(
        finding.rule and is_called(finding.rule, name)
    )


def _several(name: str, findings: Sequence[Finding]) -> CannotCheck:
    listing = "".join(f"\n  {f.fingerprint}  {f.category}: {f.finding}" for f in findings[:20])
    return CannotCheck(
        f"`{name}` fits {len(findings)} findings:{listing}", "Give one's fingerprint, or add --all."
    )

"""Looks at the repository, and writes ruleward.yaml, the lock, the hook entry and the GitHub workflow.

It asks nothing and overwrites nothing, and a second run changes nothing.
"""

import argparse
import re
from typing import get_args

from ruleward.cli import init_text
from ruleward.generate.setup.hook import hook_step
from ruleward.generate.setup.origin import Origin, installed_origin, origin_at
from ruleward.generate.setup.plan import Wishes, carry_out, make_plan
from ruleward.generate.setup.workflow import workflow_step
from ruleward.model.errors import CannotCheck
from ruleward.model.settings import Domain
from ruleward.report.plain import printable

_REF = r"[\w./+-]+"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", metavar="DIR", help="a part of a monorepo, to get a config of its own"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would be written, and write nothing")
    parser.add_argument(
        "--documents",
        metavar="GLOB",
        action="append",
        default=[],
        help="in place of those found; may be repeated",
    )
    parser.add_argument("--domain", choices=get_args(Domain), help="in place of the one guessed")
    parser.add_argument(
        "--repo", metavar="URL", help="Ruleward's git repository, for the hook and the workflow"
    )
    parser.add_argument("--rev", metavar="REV", help="with --repo, the tag or commit id to use")
    parser.add_argument("--action", metavar="OWNER/REPO@REF", help="the Action, for the workflow alone")
    parser.add_argument("--no-hook", action="store_true", help="leave .pre-commit-config.yaml alone")
    parser.add_argument("--no-workflow", action="store_true", help="write no GitHub workflow")


def run(args: argparse.Namespace) -> int:
    origin = _origin(args.repo, args.rev)
    if args.action and not re.fullmatch(rf"[\w.-]+/{_REF}@{_REF}", args.action):
        raise CannotCheck(f"`{args.action}` does not name an action", "Write it as OWNER/REPO@REF.")
    plan = make_plan(Wishes(args.folder, tuple(args.documents), args.domain))
    git, steps = plan.target.git, list(plan.steps)
    if plan.target.base_tree and not args.no_hook:
        steps.append(hook_step(git.root, origin))
    if plan.target.base_tree and not args.no_workflow:
        steps.append(workflow_step(git, args.action or (origin.action if origin else None)))
    plan = plan._replace(steps=tuple(steps))
    _say(init_text.proposal(plan))
    done = []
    for step in plan.steps if args.dry_run else carry_out(plan):
        _say(init_text.step(plan, step, args.dry_run))
        done.append(step)
    _say(init_text.outlook(plan._replace(steps=tuple(done)), args.dry_run))
    return 0


def _origin(url: str | None, rev: str | None) -> Origin | None:
    if url is None and rev is None:
        return installed_origin()
    if not url or not rev or not re.fullmatch(_REF, rev):
        raise CannotCheck(
            "--repo and --rev go together", "Give the repository's URL, and a tag or commit id in it."
        )
    return origin_at(url, rev)


def _say(lines: list[str]) -> None:
    for line in lines:
        print(printable(line))

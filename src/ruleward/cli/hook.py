"""Entry point of the git hooks. It judges what is being committed or pushed, whatever file names it is given."""

import argparse
import sys

from ruleward import gate
from ruleward.cli import options
from ruleward.model.errors import CannotCheck
from ruleward.model.lock import LOCK_NAME
from ruleward.repo import hooks
from ruleward.repo.git import Git, find_repository
from ruleward.report import text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="ignored: git says what changed")
    role = parser.add_mutually_exclusive_group()
    role.add_argument(
        "--pre-push", action="store_true", help="read the refs being pushed from standard input"
    )
    role.add_argument(
        "--sync", action="store_true", help="update ruleward.lock, and fail if it had to change"
    )
    options.add_fail_on_option(parser)
    options.add_cache_option(parser)


def run(args: argparse.Namespace) -> int:
    git = find_repository(".")
    if git is None:
        raise CannotCheck("this is not a git repository", "Run `ruleward check` instead.")
    request = gate.Request(cache=not args.no_cache)
    if args.sync:
        return _sync(git, request._replace(staged=hooks.judges_index(git)))
    failed = False
    for each in _requests(git, request, args.pre_push):
        report = gate.check(each)
        sys.stdout.write(text.render(report, colour=options.wants_colour(), brief=True))
        failed |= report.fails(args.fail_on)
    return int(failed)


def _requests(git: Git, request: gate.Request, pre_push: bool) -> list[gate.Request]:
    if pre_push:
        ranges = list(dict.fromkeys(hooks.pushed_ranges(git, sys.stdin)))
    elif given := hooks.framework_range(git):
        ranges = [given]
    else:
        staged = hooks.judges_index(git)
        return [request._replace(staged=staged, work_tree=not staged)]
    return [request._replace(base=base, head=head, exact_base=True) for base, head in ranges]


def _sync(git: Git, request: gate.Request) -> int:
    from ruleward.cli.sync import announce
    from ruleward.generate.lock import sync

    written = sync(request)
    announce(written)
    unstaged = request.staged and git.ask(
        "ls-files", "--others", "--modified", "--exclude-standard", f"*{LOCK_NAME}"
    )
    if written or unstaged:
        print("Stage the lock with `git add`, and commit again.")
    return int(bool(written or unstaged))

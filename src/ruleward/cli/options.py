"""Options that several commands share."""

import argparse
import os
import sys
from typing import get_args

from ruleward.model.errors import CannotCheck
from ruleward.model.verdict import FailOn
from ruleward.pipeline.request import Request


def add_change_options(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--staged", action="store_true", help="the index, as a change to HEAD")
    which.add_argument("--base", metavar="REF", help="a commit, as a change to its merge base with REF")
    parser.add_argument("--head", metavar="REF", help="with --base, the commit to judge (default: HEAD)")
    add_cache_option(parser)


def add_cache_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def add_junit_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--junit", metavar="GLOB", action="append", default=[], help="JUnit XML results; may be repeated"
    )


def add_fail_on_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--fail-on", choices=get_args(FailOn), default="blocked", help="the verdict from which to exit with 1"
    )


def change_request(args: argparse.Namespace) -> Request:
    if args.head and args.base is None:
        raise CannotCheck(
            "--head needs --base", "Add `--base REF`, the branch that the commit is a change to."
        )
    return Request(staged=args.staged, base=args.base, head=args.head, cache=not args.no_cache)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

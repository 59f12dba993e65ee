"""Judges the work tree, the index or a commit, and answers APPROVED, NEEDS_REVISION or BLOCKED."""

import argparse
import sys
from importlib import import_module

from ruleward import gate
from ruleward.cli import options

FORMATS = ("text", "json", "sarif", "github", "gitlab", "markdown")  # each is a module of `report`


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="rule sources, in place of those discovered")
    options.add_change_options(parser)
    parser.add_argument("--format", choices=FORMATS, default="text")
    options.add_fail_on_option(parser)
    options.add_junit_option(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="in text, show every finding in full")


def run(args: argparse.Namespace) -> int:
    report = gate.check(
        options.change_request(args)._replace(paths=tuple(args.paths), junit=tuple(args.junit))
    )
    style = {"colour": options.wants_colour(), "verbose": args.verbose} if args.format == "text" else {}
    sys.stdout.write(import_module(f"ruleward.report.{args.format}").render(report, **style))
    return int(report.fails(args.fail_on))

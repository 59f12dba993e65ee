"""Lint GRL rule files against their bindings, or derive the bindings from the host's Go source."""

import argparse
import sys

from ruleward.checks.grl.standalone import lint_paths
from ruleward.report.grl import fails, render_json, render_text


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    summary = "report files that will not load and calls that will not resolve"
    check = actions.add_parser("check", help=summary, description=summary)
    check.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: this folder)")
    check.add_argument("--scope", metavar="NAME", help="check only this rule set")
    check.add_argument("--bindings", metavar="FILE", help="in place of grl.bindings in ruleward.yaml")
    check.add_argument(
        "--deep",
        action=argparse.BooleanOptionalAction,
        help="also check built-in functions, argument types, fields, returned values and Retract",
    )
    check.add_argument("--validate", action="store_true", help="list every warning too, and exit 0")
    check.add_argument("--strict", action="store_true", help="with --validate, exit 1 on an error")
    check.add_argument("--format", choices=("text", "json"), default="text")

    summary = "derive the bindings file from Go source"
    bindings = actions.add_parser("bindings", help=summary, description=summary)
    bindings.add_argument(
        "paths", nargs="*", metavar="PATH", help="Go files or folders (default: this folder)"
    )
    bindings.add_argument(
        "--fact",
        action="append",
        default=[],
        metavar="NAME=TYPE",
        help="a fact that is not added under a literal name, as in Order=shop.Order; may be repeated",
    )
    bindings.add_argument(
        "-o", "--out", metavar="FILE", help="default: grl.bindings in ruleward.yaml, or else - for stdout"
    )
    writing = bindings.add_mutually_exclusive_group()
    writing.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if the file is out of date"
    )
    writing.add_argument("--force", action="store_true", help="replace a file that was written by hand")


def run(args: argparse.Namespace) -> int:
    if args.action == "bindings":
        from ruleward.cli.grl_bindings import derive

        return derive(args)
    results, notes = lint_paths(args.paths or ["."], args.scope, args.bindings, args.deep)
    as_json = args.format == "json"
    sys.stdout.write(render_json(results, notes) if as_json else render_text(results, notes, args.validate))
    return int(fails(results) and (args.strict or not args.validate))

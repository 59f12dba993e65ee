"""Prints the catalog of rules. It works on a lone file too."""

import argparse
import sys

from ruleward import gate
from ruleward.cli import options
from ruleward.report import rules, text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="rule sources, in place of those discovered")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    options.add_cache_option(parser)


def run(args: argparse.Namespace) -> int:
    catalog = gate.catalog(
        gate.Request(paths=tuple(args.paths), only_rules=bool(args.paths), cache=not args.no_cache)
    )
    sys.stdout.write(rules.render_json(catalog) if args.format == "json" else rules.render_text(catalog))
    for problem in catalog.problems:
        print(*text.describe(problem), sep="\n", file=sys.stderr)
    # An unready document is listed, under `filtered`; a file that could not be read leaves the list incomplete.
    return 2 if any(problem.category != "unready-prd" for problem in catalog.problems) else 0

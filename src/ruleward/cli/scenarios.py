"""Turn a requirement into Gherkin acceptance criteria, or lint feature files."""

import argparse
import sys

from ruleward.model.errors import CannotCheck
from ruleward.report.plain import printable, to_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s ID [--story TEXT] [--context FILE] [--format gherkin|json] [--out PATH]\n"
        "       %(prog)s --requirement TEXT --story TEXT --context FILE [--format gherkin|json] [--out PATH]\n"
        "       %(prog)s lint [PATH...] [--format text|json] [--strict]"
    )
    parser.add_argument("id", nargs="?", metavar="ID", help="a rule of the catalog, or the word lint")
    parser.add_argument("paths", nargs="*", metavar="PATH", help="with lint: files or folders (default: all)")
    parser.add_argument("--requirement", metavar="TEXT", help='as in "RF-01: The system must ..."')
    parser.add_argument("--story", metavar="TEXT", help='as in "As a ..., I want to ... so that ..."')
    parser.add_argument("--context", metavar="FILE", help="business rules as plain text, Markdown or JSON")
    parser.add_argument(
        "--format", choices=("gherkin", "json", "text"), help="default: gherkin; for lint, text"
    )
    parser.add_argument(
        "-o", "--out", metavar="PATH", help="a .feature file or a folder to write to, keeping people's edits"
    )
    parser.add_argument("--strict", action="store_true", help="with lint: exit 1 on a style finding too")


def run(args: argparse.Namespace) -> int:
    if args.id == "lint":
        from ruleward.cli.scenarios_lint import lint

        return lint(args)
    from ruleward.generate.scenarios import handoff, inputs, render
    from ruleward.generate.scenarios.compose import compose
    from ruleward.generate.scenarios.merge import write_feature
    from ruleward.generate.scenarios.validate import validate

    if args.paths:
        raise CannotCheck("`scenarios` takes one id", "Run it once for each rule, and quote any TEXT.")
    try:
        given = inputs.gather(args.id, args.requirement, args.story, args.context)
    except inputs.BadInput as error:
        sys.stdout.write(to_json(handoff.failure(error)))
        raise
    criteria = compose(given.requirement, given.story, given.context)
    failures = validate(criteria)
    if args.format == "json":
        sys.stdout.write(to_json(handoff.document(criteria, failures)))
    if failures:
        fix = "Split the requirement into shorter sentences, and report this as a bug."
        raise CannotCheck(f"the scenarios failed their own validation: {'; '.join(failures)}", fix)
    if args.out:
        print(
            printable(write_feature(args.out, criteria)),
            file=sys.stderr if args.format == "json" else sys.stdout,
        )
    elif args.format != "json":
        sys.stdout.write(render.feature(criteria))
    for line in (*given.notes, *render.summary(criteria)):
        print(printable(line), file=sys.stderr)
    return 0

"""Lists what a change alters in business meaning. With no option, compares the work tree with HEAD."""

import argparse
import sys

from ruleward import gate
from ruleward.checks.meaning.changes import review
from ruleward.cli import options
from ruleward.model.errors import CannotCheck
from ruleward.report.review import render_json, render_text


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_change_options(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    request = options.change_request(args)
    found = gate.inspect(request._replace(work_tree=not request.judges_change), review)
    sys.stdout.write(
        render_json(found) if args.format == "json" else render_text(found, options.wants_colour())
    )
    # What could be compared is shown first, but a list that leaves out a file is not the answer.
    for problem in found.unread:
        if not problem.partly:
            raise CannotCheck(problem.cause, problem.fix, problem.path, problem.line)
    return 0

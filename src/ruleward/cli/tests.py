"""Writes happy, negative and boundary cases for each rule, keeping whatever people have edited."""

import argparse
import os
from typing import get_args

from ruleward import gate
from ruleward.catalog.resolve import named
from ruleward.catalog.view import Change
from ruleward.generate.suites.plan import Options, Suite, catalog_of, plan, unknown_rule
from ruleward.generate.suites.write import account, draft
from ruleward.model.categories import REFUSALS
from ruleward.model.errors import CannotCheck
from ruleward.pipeline.preconditions import findings_of, require_catalog, scopes_in
from ruleward.pipeline.request import Target, locate
from ruleward.repo.config_generate import Framework
from ruleward.repo.files import write_file
from ruleward.report.plain import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these rules (default: every gated rule)")
    parser.add_argument("--uncovered", action="store_true", help="only the rules that no other test covers")
    parser.add_argument("--framework", choices=get_args(Framework), help="default: the one the project uses")
    parser.add_argument("-o", "--out", metavar="PATH", help="the file to write")
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit with 1 if a suite is out of date"
    )


def run(args: argparse.Namespace) -> int:
    request = gate.Request()
    target = locate(request)
    root = target.git.root
    out = os.path.relpath(os.path.realpath(args.out), root).replace(os.sep, "/") if args.out else ""
    options = Options(tuple(args.ids), args.uncovered, args.framework, out)
    drafts = [
        draft(root, suite) for suite in gate.inspect(request, lambda change: _suites(change, target, options))
    ]
    for drafted in drafts:
        if drafted.content is not None and not args.check:
            write_file(drafted.file, drafted.content)
        for line in account(drafted, "would write" if args.check else "wrote"):
            print(printable(line))
    behind = any(
        d.content is not None or any(fate == "outdated" for fate, _ in d.merged.fates.values())
        for d in drafts
    )
    return int(args.check and behind)


def _suites(change: Change, target: Target, options: Options) -> list[Suite]:
    """One for each part of a monorepo."""
    view = change.head
    findings, scopes = findings_of(view), scopes_in(view, target)
    require_catalog(view, target, findings)
    # The rules of a refused file are missing, not gone: their blocks must not be removed.
    for finding in findings:
        if finding.category in REFUSALS and view.layout.scope_of(finding.path) in scopes:
            raise CannotCheck(finding.finding, finding.mitigation, finding.path, finding.line)
    catalogs = {scope: catalog for scope in scopes if (catalog := catalog_of(view, scope))}
    for name in options.ids:
        if not any(named(view, scope, name) for scope in catalogs):
            raise unknown_rule(name, [entry for catalog in catalogs.values() for entry in catalog])
    if options.out and len(catalogs) > 1:
        fix = "Run it inside one part, or set `generate.out` in each ruleward.yaml."
        raise CannotCheck("each part of this repository gets its own suite, so one --out will not do", fix)
    return [plan(view, scope, options) for scope in catalogs]

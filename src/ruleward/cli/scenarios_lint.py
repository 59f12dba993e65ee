"""`ruleward scenarios lint`: the syntax and style of every scenario, changed or not."""

import argparse
import os
import sys
from collections.abc import Iterator

from ruleward import gate
from ruleward.catalog.view import View, files_of
from ruleward.checks.gherkin_style import style_findings
from ruleward.checks.gherkin_syntax import syntax_finding
from ruleward.cli.options import wants_colour
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.source import Source
from ruleward.pipeline.request import locate
from ruleward.readers.gherkin.document import read_feature
from ruleward.repo.files import read_file
from ruleward.report.json import finding_fields
from ruleward.report.plain import counted, to_json
from ruleward.report.text import describe


def lint(args: argparse.Namespace) -> int:
    request = gate.Request()
    target = locate(request)
    root = target.git.root
    named = list(dict.fromkeys(file for path in args.paths for file in _features_at(path)))

    def work(view: View) -> tuple[int, list[Finding]]:
        known = [path for path in view.scan(files_of("feature")) if path.startswith(target.folder)]
        files = named if args.paths else [os.path.join(root, path) for path in known]
        return len(files), [finding for file in files for finding in _findings(view, root, file)]

    count, findings = gate.inspect(request, lambda change: work(change.head))
    if not count:
        raise CannotCheck(
            "there is no .feature file to lint", "Name a feature file, or a folder that has one."
        )
    broken = sum(finding.category == "gherkin-syntax" for finding in findings)
    if args.format == "json":
        sys.stdout.write(to_json({"files": count, "findings": list(map(finding_fields, findings))}))
    else:
        for finding in findings:
            print(*describe(finding, wants_colour()), "", sep="\n")
        style = counted(len(findings) - broken, "style finding")
        print(f"{counted(count, 'feature file')}: {broken} not parsed, {style}")
    return int(bool(broken or (args.strict and findings)))


def _features_at(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
        return
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name not in (".git", "node_modules", "vendor"))
        files = (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(".feature"))
        yield from (file for file in files if not os.path.islink(file))


def _findings(view: View, root: str, file: str) -> list[Finding]:
    inside = os.path.relpath(os.path.realpath(file), root).replace(os.sep, "/")
    path = file if inside.startswith("../") else inside
    source, feature = Source(path, "", view.layout.scope_of(path), "feature"), read_feature(read_file(file))
    if feature.problems:
        return [syntax_finding(source, feature.problems)]
    return sorted(style_findings(view, source, feature), key=lambda finding: finding.line)

"""`ruleward scenarios lint`: the syntax and style of every scenario, changed or not."""

import argparse
import os
import sys
from collections.abc import Iterator

from ruleward import gate
from ruleward.catalog.view import View, files_of
from ruleward.checks.gherkin_style import style_findings
from ruleward.checks.gherkin_syntax import syntax_finding
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.model.source import Source
from ruleward.pipeline.request import locate
from ruleward.readers.gherkin.document import read_feature
from ruleward.repo.files import read_file
from ruleward.report.plain import counted, printable, to_json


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
        sys.stdout.write(to_json({"files": count, "findings": [_as_json(finding) for finding in findings]}))
    else:
        for each in findings:
            print(printable(f"{each.path}:{each.line}: {each.severity}[{each.category}]: {each.finding}"))
            print(f"  | {printable(each.evidence[0].quote)}\n  fix: {printable(each.mitigation)}")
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


def _as_json(finding: Finding) -> dict[str, object]:
    fields = {name: value for name, value in finding._asdict().items() if name != "basis"}
    return fields | {
        "evidence": [{"path": e.path, "line": e.line, "quote": e.quote} for e in finding.evidence]
    }

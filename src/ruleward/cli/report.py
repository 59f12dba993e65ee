"""Writes business-rules.md, semantic-gaps.md, and index.html: a page for the people who own the rules."""

import argparse
import os

from ruleward import gate
from ruleward.catalog.view import Change
from ruleward.cli import options
from ruleward.model.errors import CannotCheck
from ruleward.model.limits import FILE_BYTES
from ruleward.pipeline.advance import KINDS
from ruleward.pipeline.judgement import judge
from ruleward.pipeline.preconditions import scopes_in
from ruleward.pipeline.request import Request, locate
from ruleward.pipeline.results import outcomes_of
from ruleward.pipeline.views import with_views
from ruleward.repo.files import write_file
from ruleward.repo.paths import matches
from ruleward.repo.timestamp import timestamp
from ruleward.report import catalog_markdown, gaps_markdown
from ruleward.report.dossier import MARKER, Dossier, assemble
from ruleward.report.html import page
from ruleward.report.plain import printable
from ruleward.report.wording import totals

_VIBEFLOW_FOLDER, _OWN_FOLDER = os.path.join(".vibeflow", "reports"), os.path.join(".ruleward", "reports")
# How each file starts. `ruleward cobol rules` writes a business-rules.md too, under another title.
_TITLES = {
    "business-rules.md": catalog_markdown.TITLE,
    "semantic-gaps.md": gaps_markdown.TITLE,
    "index.html": page.TITLE,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="rule sources, in place of those discovered")
    parser.add_argument(
        "--out", metavar="DIR", help=f"default: {_VIBEFLOW_FOLDER} if it exists, otherwise {_OWN_FOLDER}"
    )
    parser.add_argument("--title", default="Business rules", metavar="TEXT", help="the heading of the page")
    parser.add_argument("--force", action="store_true", help="replace files that this command did not write")
    options.add_change_options(parser)
    options.add_junit_option(parser)


def run(args: argparse.Namespace) -> int:
    request = options.change_request(args)._replace(paths=tuple(args.paths), junit=tuple(args.junit))
    dossier, home = _survey(request)
    folder = args.out or _default_folder(home)
    paths = [os.path.join(folder, name) for name in _TITLES]
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise CannotCheck(
            "it is not a folder", "Give a folder after --out; the report is three files.", folder
        )
    if not args.force and (
        foreign := [path for path in paths if os.path.lexists(path) and not _is_ours(path)]
    ):
        fix = "Choose another folder with --out, or add --force to replace it. Nothing was written."
        raise CannotCheck("this file was not written by `ruleward report`", fix, ", ".join(foreign))
    texts = catalog_markdown.render(dossier), gaps_markdown.render(dossier), page.render(dossier, args.title)
    for path, text in zip(paths, texts, strict=True):
        if len(text.encode()) > FILE_BYTES and _taken_for_rules(path):
            cause = "the gate would take it for a document, and it is too large to be opened and found to be a report"
            raise CannotCheck(
                cause, "List it under `exclude` in ruleward.yaml, or choose another folder with --out.", path
            )
    for path, text in zip(paths, texts, strict=True):
        write_file(path, text)
        print(printable(f"wrote {path}"))
    print(f"{dossier.report.verdict}  {totals(dossier.report)}")
    return 0


def _survey(request: Request) -> tuple[Dossier, str]:
    """Also gives the folder of the part of the repository that was judged."""
    target = locate(request)
    when = timestamp(target.git.root, request.head)

    def gather(change: Change) -> tuple[Dossier, str]:
        scopes = scopes_in(change.head, target)
        report, catalog = judge(request, target, change), gate.catalog_of(change.head, target)
        outcomes = outcomes_of(request, change.head) if request.junit else None
        dossier = assemble(report, catalog, change.head, scopes, outcomes, when)
        return dossier, os.path.join(target.git.root, scopes[0])

    return with_views(request, target, gather)


def _default_folder(home: str) -> str:
    name = _VIBEFLOW_FOLDER if os.path.isdir(os.path.join(home, _VIBEFLOW_FOLDER)) else _OWN_FOLDER
    folder = os.path.join(os.path.realpath(home), name)
    if os.path.realpath(folder) != folder:
        fix = "Remove the link, or name a folder with --out."
        raise CannotCheck("it is behind a symbolic link, which is never followed", fix, name)
    return os.path.relpath(folder)


def _taken_for_rules(path: str) -> bool:
    target = locate(Request())
    layout = with_views(Request(), target, lambda change: change.head.layout)
    inside = os.path.relpath(os.path.realpath(path), target.git.root).replace(os.sep, "/")
    if inside.startswith("../") or target.git.ask("check-ignore", "--", inside):
        return False
    settings = layout.settings(inside)
    return not matches(inside, settings.exclude) and any(
        kind.rule_source and kind.takes(inside, settings) for kind in KINDS
    )


def _is_ours(path: str) -> bool:
    if os.path.islink(path) or not os.path.isfile(path):
        return False
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        start = file.read(400)
    return start.startswith(_TITLES[os.path.basename(path)]) and MARKER in start

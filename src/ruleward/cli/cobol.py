"""Profile COBOL programs, or lift their business rules into a catalog and a page for review."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence

from ruleward.cli.cobol_work import Task, work
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.repo.cobol_on_disk import Located, locate
from ruleward.repo.files import read_file
from ruleward.repo.parallel import parallel_map
from ruleward.report.plain import printable


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary in (
        ("profile", "write program-profile.json: files, data, paragraphs, edges and metrics"),
        ("rules", "write business-rules.json and business-rules.md"),
    ):
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument("programs", nargs="+", metavar="PROGRAM", help="a program, or a folder of them")
        action.add_argument(
            "--copybook-dir",
            action="append",
            default=[],
            metavar="DIR",
            help="search here first; may be repeated",
        )
        if name == "rules":
            action.add_argument(
                "--profile", metavar="FILE", help="verify this profile, in place of making one"
            )
            action.add_argument(
                "--glossary", metavar="FILE", help="in place of cobol.glossary in ruleward.yaml"
            )
        action.add_argument("--style-profile", metavar="FILE", help="only its presence is recorded")
        action.add_argument(
            "--out",
            default=".",
            metavar="DIR",
            help="default: this folder; several programs get a folder each in it",
        )
        action.add_argument("--verbose", action="store_true", help="print a checkpoint after each step")
        action.set_defaults(profile=None, glossary=None)


def run(args: argparse.Namespace) -> int:
    copybook_dirs = [each for each in args.copybook_dir if _present(each, "copybook folder", os.path.isdir)]
    programs = locate(args.programs, copybook_dirs)
    alone = len(programs) == 1 and programs[0].named
    if args.profile and not alone:
        raise CannotCheck(
            "a profile describes one program", "Name one program, or leave out --profile.", args.profile
        )
    style = _present(args.style_profile, "style profile", os.path.isfile)
    named = sorted({args.glossary or each.glossary for each in programs})
    glossaries = {path: _glossary(path) for path in named if _present(path, "glossary", os.path.exists)}
    folders = [args.out] if alone else [os.path.join(args.out, name) for name in _folder_names(programs)]
    tasks = [
        Task(
            each,
            folder,
            args.action == "rules",
            glossaries.get(args.glossary or each.glossary),
            args.profile,
            style,
        )
        for each, folder in zip(programs, folders, strict=True)
    ]
    results = list(parallel_map(work, tasks, f"Reading {len(tasks):,} programs"))
    for result in results:
        for line in result.remarks + (result.checkpoints if args.verbose else []):
            print(printable(line), file=sys.stderr)
        for line in result.wrote:
            print(printable(line))
    errors = [result.error for result in results if result.error]
    for error in errors[:-1]:
        print("\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
    if errors:
        raise errors[-1]
    if not any(result.wrote for result in results):
        raise CannotCheck(
            "it holds no COBOL program", "Give a program, or a folder with one.", args.programs[0]
        )
    return 0


def _present(path: str | None, what: str, exists: Callable[[str], bool]) -> bool:
    """An optional input that is missing makes the rules poorer, and stops nothing."""
    if path and not exists(path):
        print(printable(f"{path}: warning: there is no such {what}; going on without it"), file=sys.stderr)
    return bool(path and exists(path))


def _glossary(path: str) -> dict[str, str]:
    from ruleward.readers.cobol.glossary import read_glossary

    try:
        return dict(read_glossary(read_file(path)))
    except Unreadable as error:
        raise error.at(path) from None


def _folder_names(programs: Sequence[Located]) -> list[str]:
    """A program's own name, or its whole path where two share one in any letter case."""
    stems = [os.path.splitext(os.path.basename(each.path))[0] for each in programs]
    counts = Counter(stem.lower() for stem in stems)
    top = os.path.commonpath([os.path.dirname(each.path) for each in programs]) if programs else ""
    return [
        stem if counts[stem.lower()] == 1 else os.path.relpath(each.path, top).replace(os.sep, "--")
        for stem, each in zip(stems, programs, strict=True)
    ]

"""Builds the Business Semantic Pack of a change, or validates packs and their companion records."""

import argparse
import os
import sys

from ruleward.cli.options import add_change_options, add_junit_option
from ruleward.model.errors import CannotCheck
from ruleward.model.pack import PackFile, format_of, is_pack
from ruleward.repo.files import read_file
from ruleward.repo.on_disk import find_files, shown
from ruleward.report.plain import counted, printable, to_json

_ENDINGS = (".json", ".yaml", ".yml")


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    about = "write the pack and the control record of a change; by default, of the work tree against HEAD"
    build = actions.add_parser("build", help=about, description=about)
    add_change_options(build)
    add_junit_option(build)
    build.add_argument(
        "--out", metavar="PATH", help="a .json or .yaml file, or a folder (default: .ruleward/packs)"
    )
    build.add_argument("--intent", default="", metavar="TEXT", help="the business outcome that it is for")
    build.add_argument(
        "--reviewed",
        action="append",
        default=[],
        metavar="ID=REF",
        help="the owner of rule ID approved this change at REF, such as a review's address",
    )
    about = "validate packs, rule records, golden cases, memory events and control records"
    check = actions.add_parser("check", help=about, description=about)
    check.add_argument("paths", nargs="*", metavar="PATH", help="JSON or YAML files, or folders (default: .)")
    for action in (build, check):
        action.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    if args.action == "build":
        from ruleward.cli.pack_build import build

        return build(args)
    from ruleward.readers.pack.reader import read_pack

    files = {shown(path): read_pack(read_file(path), format_of(path)) for path in _files(args.paths or ["."])}
    sys.stdout.write(_as_json(files) if args.format == "json" else _as_text(files))
    return int(any(file.problems for file in files.values()))


def _files(paths: list[str]) -> list[str]:
    """A file that is named is always checked. A folder gives those that are named or start as packs."""
    found = []
    for path in paths:
        files = sorted({file for ending in _ENDINGS for file in find_files([path], ending)})
        if os.path.isdir(path):
            files = [file for file in files if not os.path.islink(file) and _looks_like_pack(file)]
        if not files:
            fix = "Name the files to check, or write one with `ruleward pack build`."
            raise CannotCheck("the folder holds no pack, record, golden case or memory event", fix, path)
        found += files
    return list(dict.fromkeys(found))


def _looks_like_pack(path: str) -> bool:
    from ruleward.readers.pack.reader import starts_as_pack

    with open(path, "rb") as file:
        return is_pack(path) or starts_as_pack(file.read(4096))


def _as_text(files: dict[str, PackFile]) -> str:
    lines = []
    for path, file in files.items():
        if not file.problems:
            lines.append(f"{path}: valid {file.kind.removeprefix('business_').replace('_', ' ')}")
        for problem in file.problems:
            lines += (f"{path}:{problem.line}: {problem.cause}", f"  fix: {problem.fix}")
    if invalid := sum(bool(file.problems) for file in files.values()):
        lines += ("", f"INVALID  {invalid} of {counted(len(files), 'file')}")
    return "".join(f"{printable(line)}\n" for line in lines)


def _as_json(files: dict[str, PackFile]) -> str:
    listed = [
        {
            "path": path,
            "kind": file.kind or None,
            "valid": not file.problems,
            "problems": [problem._asdict() for problem in file.problems],
        }
        for path, file in files.items()
    ]
    return to_json({"schemaVersion": "1.0", "valid": all(file["valid"] for file in listed), "files": listed})

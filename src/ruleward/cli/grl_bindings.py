"""`ruleward grl bindings`, apart from `grl check` so that linting never loads the Go parser."""

import argparse
import os
import shlex
import sys

from ruleward.checks.grl.standalone import load_bindings
from ruleward.generate.bindings import derive_bindings, differences, keep_marks
from ruleward.generate.bindings_yaml import MARK, to_yaml
from ruleward.model.errors import CannotCheck
from ruleward.model.grl import Bindings
from ruleward.repo.files import read_file, write_file
from ruleward.repo.on_disk import find_files, home_of, shown
from ruleward.report.plain import counted, printable

_LISTED = 30


def derive(args: argparse.Namespace) -> int:
    out = args.out or _configured()
    if args.check and out == "-":
        raise CannotCheck("there is no bindings file to check", "Pass --out FILE, or set `grl.bindings`.")
    bindings = _from_go(args.paths or ["."], args.fact)
    if out == "-":
        sys.stdout.write(to_yaml(bindings))
        return 0
    exists = os.path.isfile(out) and bool(read_file(out).strip())
    committed = _committed(out, args.force) if exists else Bindings()
    bindings = keep_marks(bindings, committed)
    changes = differences(committed, bindings)
    if not changes:
        _say(f"{out} is up to date")
        return 0
    if args.check:
        facts = [part for fact in args.fact for part in ("--fact", fact)]
        again = shlex.join(["ruleward", "grl", "bindings", *args.paths, *facts, "--out", out])
        _say(f"{out} is out of date:" if exists else f"{out} is missing", changes if exists else [])
        _say(f"  fix: run `{again}`, and commit the file")
        return 1
    if exists and not args.force:
        _refuse_to_lose(out, changes)
    write_file(out, to_yaml(bindings))
    totals = f"{counted(len(bindings.facts), 'fact')}, {counted(len(bindings.types), 'type')}"
    _say(f"wrote {out}: {totals}", changes if exists else [])
    return 0


def _from_go(paths: list[str], named: list[str]) -> Bindings:
    sources = [shown(path) for path in find_files(paths, ".go") if path.endswith(".go")]
    if not sources:
        raise CannotCheck("there is no Go source here", "Name the host program's folder.", ", ".join(paths))
    bindings, notes = derive_bindings(sources, named)
    for note in notes:
        print(printable(f"note: {note}"), file=sys.stderr)
    if not bindings.facts:
        cause = 'no fact is added to a data context under a literal name, as in `Add("Order", order)`'
        raise CannotCheck(cause, "Name each one with --fact Name=GoType.", ", ".join(paths))
    return bindings


def _configured() -> str:
    home = home_of(os.getcwd())
    return home.locate(home.settings.grl.bindings) if home.settings.grl.bindings else "-"


def _committed(path: str, force: bool) -> Bindings:
    try:
        return load_bindings(path)
    except CannotCheck as error:
        if force:
            return Bindings()
        raise CannotCheck(error.cause, f"{error.fix} Or replace it with --force.", path, error.line) from None


def _refuse_to_lose(path: str, changes: list[str]) -> None:
    lost = [change.removeprefix("removed ") for change in changes if change.startswith("removed ")]
    if lost and MARK.encode() not in read_file(path):
        cause = f"it was written by hand, and the Go source does not have {', '.join(lost[:5])}"
        raise CannotCheck(cause, "Add what is missing with --fact, or replace the file with --force.", path)


def _say(line: str, details: list[str] | None = None) -> None:
    details = details or []
    more = [f"and {len(details) - _LISTED:,} more"] if len(details) > _LISTED else []
    print(printable(line), *(printable(f"  {detail}") for detail in details[:_LISTED] + more), sep="\n")

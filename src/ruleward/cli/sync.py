"""Pins every rule's id in ruleward.lock, and repairs a lock that two branches changed."""

import argparse
from collections.abc import Sequence

from ruleward.gate import Request
from ruleward.generate.lock import Written, sync
from ruleward.report.plain import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit with 1 if a lock is out of date"
    )


def run(args: argparse.Namespace) -> int:
    written = sync(Request(), write=not args.check)
    announce(written, "would write" if args.check else "wrote")
    return int(args.check and bool(written))


def announce(written: Sequence[Written], verb: str = "wrote") -> None:
    for path, what in written:
        print(printable(f"{verb} {path}: {what}"))
    if not written:
        print("ruleward.lock is up to date")

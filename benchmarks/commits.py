"""The labelled commits of public business applications."""

import csv
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ruleward.model.code import code_language

LABELS = Path(__file__).with_name("review-commits.csv")
Files = dict[str, bytes]


class Commit(NamedTuple):
    set: str
    repository: str
    commit: str
    label: str  # "decision", "technical", "refactor", or "other" for either of the last two
    close: bool  # a careful reader could go either way on whether it is a decision


def labelled(*sets: str) -> list[Commit]:
    """A row holds the commits of one repository that have one label."""
    with LABELS.open(newline="") as file:
        return [
            Commit(row["set"], row["repository"], commit, row["label"], row["close"] == "yes")
            for row in csv.DictReader(file)
            if row["set"] in sets
            for commit in row["commits"].split()
        ]


def sides(clones: Path, commit: Commit) -> tuple[Files, Files]:
    """The files of code that it changes, before and after, but for those that a filtered clone lacks."""

    def git(*arguments: str) -> bytes:
        clone = clones / commit.repository
        return subprocess.run(["git", *arguments], cwd=clone, stdout=subprocess.PIPE, check=True).stdout

    fields = git("diff-tree", "-r", "-z", "--no-commit-id", commit.commit).decode().split("\0")
    found: tuple[Files, Files] = {}, {}
    for header, name in zip(fields[:-1:2], fields[1::2], strict=True):
        try:
            for side, files in enumerate(found):
                mode, oid = header.lstrip(":").split()[side : side + 3 : 2]
                if mode.startswith("100") and code_language(name):
                    files[name] = git("cat-file", "blob", oid)
        except subprocess.CalledProcessError:
            found[0].pop(name, None)
            print("left out", name, "of", commit.repository, commit.commit, file=sys.stderr)
    return found


def rates(title: str, results: list[tuple[Commit, bool]]) -> str:
    """A row of the table that `HEAD` starts, from each commit and whether anything was listed for it."""
    groups = (
        [listed for commit, listed in results if commit.label == "decision"],
        [listed for commit, listed in results if commit.label != "decision"],
        [listed for commit, listed in results if commit.label == "decision" and not commit.close],
        [listed for commit, listed in results if commit.label != "decision" and not commit.close],
        [listed for commit, listed in results if commit.label == "refactor"],
    )
    cells = (f"{sum(group)} of {len(group)} ({sum(group) / len(group):.1%})" for group in groups)
    return f"| {title} | {' | '.join(cells)} |"


HEAD = (
    "| Set | Decisions found | Others flagged | Clear decisions found | Clear others flagged "
    "| Refactorings flagged |\n|---|---|---|---|---|---|"
)

"""Measures `ruleward review`.

commits CLONES   how many of the labelled commits it flags; CLONES holds a clone of each repository, as owner/name
speed            CPU time on a ten-file diff, against a warm check with one document staged
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import commits
import twins

RULEWARD = [sys.executable, "-m", "ruleward"]
FUNCTIONS = 40  # in each file, which makes about 400 lines
BRACES = """\
{head} {{
    // Orders of kind {n}.
    if (order.status != "paid" && !order.approved) {{
        return reject("NOT_PAID", "The order is not paid.");
    }}
    if (order.total > {n}00) {{ order.fee = order.total * 0.02 + order.extra; }}
    log.info("handled", order.id);
    return store.save(order);
}}

"""
PYTHON = """\
def handle{n}(order):
    # Orders of kind {n}.
    if order.status != "paid" and not order.approved:
        return reject("NOT_PAID", "The order is not paid.")
    if order.total > {n}00:
        order.fee = order.total * 0.02 + order.extra
    log.info("handled", order.id)
    return store.save(order)


"""
# By file ending: what the file starts with, how a function does, and what the file ends with.
LANGUAGES = {
    "py": ("", "", ""),
    "ts": ("", "export function handle{n}(order: Order): Result", ""),
    "go": ("package shop\n", "func handle{n}(order *Order) Result", ""),
    "java": ("class Shop {\n", "Result handle{n}(Order order)", "}\n"),
    "cs": ("class Shop {\n", "Result Handle{n}(Order order)", "}\n"),
}


def accuracy(args: argparse.Namespace) -> int:
    labelled = commits.labelled(args.set)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(zip(labelled, pool.map(partial(is_flagged, args.clones), labelled), strict=True))
    for commit, flagged in results:
        if flagged != (commit.label == "decision"):
            print("flagged" if flagged else "missed", commit.repository, commit.commit, file=sys.stderr)
    print(commits.HEAD, commits.rates(args.set.capitalize(), results), sep="\n")
    return 0


def is_flagged(clones: Path, commit: commits.Commit) -> bool:
    """Reviews the commit's files in a repository of their own, which saves reading all of the real one."""
    before, after = commits.sides(clones, commit)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        twins.git(root, "init", "-q")
        for files in (before, after):
            for name in before:
                (root / name).unlink(missing_ok=True)
            for name, data in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(data)
            twins.git(root, "-c", "core.safecrlf=false", "add", "-A")
            twins.git(root, "commit", "-qm", "Side", "--allow-empty")
        command = [*RULEWARD, "review", "--format", "json", "--base", "HEAD^"]
        return bool(json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE).stdout)["changes"])


def speed(args: argparse.Namespace) -> int:
    """Each run gets an edit that no run has seen, so nothing is answered from the cache."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        files = {root / f"shop{k}.{ending}": program(ending) for k in range(2) for ending in LANGUAGES}
        for path, text in files.items():
            path.write_text(text)
        twins.build("ruleward", root, 2_000)
        document = next((root / "docs").glob("d000.*"))
        cpu(root, "check", "--staged")
        rounds = [
            (
                timed(root, [document], "type 1 when", "type 1 of batch {} when", "check"),
                timed(root, list(files), "> 700", "> 7{}", "review"),
            )
            for _ in range(args.runs)
        ]
    check, review = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"review {review:.3f} s, check {check:.3f} s, ratio {review / check:.2f} (target: at most 2)")
    return int(review > 2 * check)


def program(ending: str) -> str:
    start, head, end = LANGUAGES[ending]
    shape = BRACES if head else PYTHON
    return start + "".join(shape.format(n=n, head=head.format(n=n)) for n in range(1, FUNCTIONS + 1)) + end


def timed(root: Path, paths: list[Path], old: str, new: str, command: str) -> float:
    for path in paths:
        path.write_text(path.read_text().replace(old, new.format(time.time_ns() % 10**9)))
    twins.git(root, "add", "-A")
    seconds = cpu(root, command, "--staged")
    twins.git(root, "reset", "-q", "--hard")
    return seconds


def cpu(root: Path, *arguments: str) -> float:
    """Seconds, those of git included."""
    process = subprocess.Popen([*RULEWARD, *arguments], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"ruleward {' '.join(arguments)} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    labelled = commands.add_parser("commits")
    labelled.add_argument("clones", type=Path)
    labelled.add_argument("--set", choices=("tuning", "held-out"), default="held-out")
    labelled.set_defaults(run=accuracy)
    timing = commands.add_parser("speed")
    timing.add_argument("--runs", type=int, default=9)
    timing.set_defaults(run=speed)
    args = parser.parse_args()
    return args.run(args)


if __name__ == "__main__":
    sys.exit(main())

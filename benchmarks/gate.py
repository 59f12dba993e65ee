"""Times the gate against its peers, as whole processes taken in turn on twin repositories.

usage: python benchmarks/gate.py [--work DIR] [--runs N] [--small]

It installs this checkout and each peer into environments of their own under DIR, and exits with 1 if a
target is missed. Every warm run gets an edit that no run has seen, so nothing is answered from memory.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import twins

PROJECT = Path(__file__).resolve().parents[1]
SMALL, LARGE = 2_000, 20_000
# What to install, and the arguments that make each tool check its repository.
TOOLS = {
    "ruleward": (str(PROJECT), "check --staged"),
    "spec-trace": ("spec-trace==0.1.2", "--warn"),
    "reqcov": ("reqcov==0.3.1", "check"),
    "strictdoc": ("strictdoc==0.33.0", "export . --formats=json --output-dir output"),
    "doorstop": ("doorstop==3.2", "-F -C -W"),
}


class Case(NamedTuple):
    tool: str
    rules: int
    state: str  # "cold", or what is edited before a warm run: "document", "test" or "other"


class Sample(NamedTuple):
    seconds: float
    megabytes: float


ours = partial(Case, "ruleward")
# Our case, the case that it is divided by, and the highest ratio that meets the target.
TARGETS = [
    (ours(SMALL, "document"), Case("spec-trace", SMALL, "document"), 1.0),
    (ours(SMALL, "test"), Case("spec-trace", SMALL, "document"), 1.0),
    (ours(SMALL, "other"), Case("spec-trace", SMALL, "document"), 0.5),
    (ours(SMALL, "document"), Case("strictdoc", SMALL, "document"), 1.0),
    (ours(SMALL, "document"), Case("reqcov", SMALL, "document"), None),
    (ours(SMALL, "document"), Case("doorstop", SMALL, "test"), None),
    (ours(SMALL, "cold"), Case("strictdoc", SMALL, "cold"), 0.5),
    (ours(LARGE, "document"), Case("spec-trace", LARGE, "document"), 0.25),
    (ours(LARGE, "test"), Case("spec-trace", LARGE, "document"), 0.25),
    (ours(LARGE, "document"), ours(SMALL, "document"), 1.5),
    (ours(LARGE, "test"), ours(SMALL, "test"), 1.5),
    (ours(LARGE, "cold"), ours(SMALL, "cold"), 11.0),
]
MEMORY = {ours(SMALL, "document"): 150, ours(LARGE, "cold"): 400}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "ruleward-benchmark")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--small", action="store_true", help=f"leave out the {LARGE:,}-rule repositories")
    args = parser.parse_args()
    targets = [target for target in TARGETS if not args.small or target[0].rules == SMALL]
    cases = list(dict.fromkeys(case for target in targets for case in target[:2]))
    commands = {tool: install(tool, args.work) for tool in dict.fromkeys(case.tool for case in cases)}
    runners = {case: prepare(case, args.work, commands[case.tool]) for case in cases}
    rounds = [{case: run() for case, run in runners.items()} for _ in range(args.runs)]
    seconds = {case: statistics.median(each[case].seconds for each in rounds) for case in cases}
    missed = False
    print("| Ruleward | Against | Seconds | Ratio | Target |\n|---|---|---|---|---|")
    for case, peer, most in targets:
        ratio = seconds[case] / seconds[peer]
        missed |= (over := most is not None and ratio > most)
        times = f"{seconds[case]:.3f} / {seconds[peer]:.3f}"
        print(
            f"| {name(case)} | {peer.tool}, {name(peer)} | {times} | {ratio:.2f} | {most or ''}{' missed' * over} |"
        )
    for case in MEMORY.keys() & cases:
        peak = max(each[case].megabytes for each in rounds)
        missed |= peak >= MEMORY[case]
        print(f"{name(case)}: {peak:.0f} MB in the largest process (target: under {MEMORY[case]})")
    return int(missed)


def name(case: Case) -> str:
    return f"{case.rules:,} rules, {case.state}"


def install(tool: str, work: Path) -> list[str]:
    requirement, arguments = TOOLS[tool]
    home = work / "tools" / tool
    if tool == "ruleward" or not (home / "bin" / tool).exists():
        print(f"installing {tool}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", requirement], check=True, capture_output=True)
    return [str(home / "bin" / tool), *arguments.split()]


def prepare(case: Case, work: Path, command: list[str]) -> Callable[[], Sample]:
    root = work / f"{case.tool}-{case.rules}"
    if not root.exists():
        print(f"writing {root.name}", file=sys.stderr)
        twins.build(case.tool, root, case.rules)
    measure(command, root)

    def run() -> Sample:
        if case.state == "cold":
            for cache in (".git/ruleward", "output"):
                shutil.rmtree(root / cache, ignore_errors=True)
        else:
            edit(root, case.state)
        sample = measure(command, root)
        twins.git(root, "reset", "-q", "--hard")
        return sample

    return run


def edit(root: Path, what: str) -> None:
    """Rewords one rule, changes one test's input, or adds a note, and stages it."""
    new = time.time_ns() % 10**9
    if what == "other":
        (root / "NOTES.txt").write_text(str(new))
    elif what == "test":
        path = root / twins.test_path(1)
        path.write_text(path.read_text().replace("amount=11", f"amount={11 + new}"))
    else:
        path = next((root / "docs").glob("d000.*"))
        path.write_text(path.read_text().replace("type 1 when", f"type 1 of batch {new} when"))
    twins.git(root, "add", "-A")


def measure(command: list[str], root: Path) -> Sample:
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} exited with {process.returncode} in {root}")
    return Sample(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


if __name__ == "__main__":
    sys.exit(main())

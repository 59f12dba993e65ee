"""Times a cold `ruleward grl check` of one file against a bare interpreter start.

usage: python benchmarks/grl.py [FILE.grl] [--runs N]

With no file, 1,000 rules are generated. Exits 1 when the ratio is over the budget.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

BUDGET = 8
BARE = [sys.executable, "-c", "import json, argparse, sqlite3, subprocess"]
CHECK = [sys.executable, "-m", "ruleward", "grl", "check", "rules.grl"]
RULE = """rule Tier{0} "Orders of tier {0}" salience {0} {{
    when (Order.Total > {0} || Order.Lines.Len() > 12) && Order.Channel == "web" && Customer.Known == true
    then
        Order.Discount = {0}.25;
        Order.Priced = true;
        Retract("Tier{0}");
}}
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "rules.grl")
        if args.file:
            shutil.copy(args.file, copy)
        else:
            copy.write_text("".join(map(RULE.format, range(1000))))
        # In turns, so that a busy moment costs both alike.
        pairs = [(cpu_time(BARE, folder), cpu_time(CHECK, folder)) for _ in range(args.runs)]
    bare, check = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"bare {bare * 1000:.0f} ms, check {check * 1000:.0f} ms: {check / bare:.1f} times, of {BUDGET}")
    return int(check > BUDGET * bare)


def cpu_time(command: list[str], folder: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    sys.exit(main())

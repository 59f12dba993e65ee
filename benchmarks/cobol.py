"""Measures the COBOL reader. The estates and the peer are outside the project, and are given by path.

estates FOLDER...         runs `cobol rules` on each, and counts the statements that are not understood
recall LIST.json FOLDER   the share of the listed lines on which a rule starts
peer FOLDER PYTHON        CPU time against `cobol-parser`, installed for that interpreter
scale                     CPU time and memory on generated programs of 10,000 and 40,000 lines
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PEER = """
import pathlib, sys
from cobolparser import parse_cobol
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*")):
    if path.suffix.lower() in (".cbl", ".cob"):
        parse_cobol(path.read_text(errors="replace"), filename=path.name)
"""
HEAD = """\
IDENTIFICATION DIVISION.
PROGRAM-ID. LARGE.
DATA DIVISION.
WORKING-STORAGE SECTION.
01 DUE PIC S9(7)V99.
01 UNITS PIC 9(5).
01 KIND PIC X.
PROCEDURE DIVISION.
"""
# How each program starts, and the lines that it repeats.
SHAPES = {
    "many paragraphs": (
        "",
        "P{n}.\n    IF KIND = 'A' OR 'B'\n        COMPUTE DUE = UNITS * 0.{n}\n    ELSE\n        MOVE 0 TO DUE\n"
        "    END-IF\n    MOVE 'C' TO KIND\n    PERFORM P0.\n",
    ),
    "one EVALUATE": ("MAIN.\n    EVALUATE TRUE\n", "    WHEN UNITS > {n}\n        ADD {n} TO DUE\n"),
    "one run of guards": ("DONE. EXIT.\nMAIN.\n", "    IF UNITS = {n} GO TO DONE.\n    ADD {n} TO DUE.\n"),
}


def run(command, environment=None):
    """CPU seconds and peak megabytes of a command, its worker processes included."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def lift(path, out):
    return run([sys.executable, "-m", "ruleward", "cobol", "rules", path, "--out", out])


def estates(args, scratch):
    for number, folder in enumerate(args.folders):
        out = scratch / str(number)
        seconds, _ = lift(folder, out)  # it fails unless V1 to V3 hold for every program
        metrics = [json.loads(path.read_bytes())["metrics"] for path in out.rglob("program-profile.json")]
        total, unknown = (
            sum(each[key] for each in metrics) for key in ("statements", "statementsNotUnderstood")
        )
        rules = soft = 0
        for path in out.rglob("business-rules.json"):
            catalog = json.loads(path.read_bytes())
            rules += len(catalog["rules"])
            soft += sum(warning.startswith("W-V") for warning in catalog["warnings"])
        print(
            f"{folder}: {len(list(out.iterdir()))} files, {rules:,} rules, {unknown} of {total:,} statements "
            f"not understood ({unknown / total:.3%}), {soft} warnings from V4 to V8, {seconds:.1f} s"
        )


def recall(args, scratch):
    found = listed = 0
    for entry in json.loads(Path(args.list).read_text()):
        lift(Path(args.folder, entry["path"]), scratch)
        starts = {
            rule["startLine"] for rule in json.loads((scratch / "business-rules.json").read_bytes())["rules"]
        }
        lines = [line for kind in ("if", "when_other", "arithmetic", "exec") for line in entry[kind]]
        found, listed = found + sum(line in starts for line in lines), listed + len(lines)
        print(entry["path"], "missed:", [line for line in lines if line not in starts])
    print(f"a rule starts on {found} of {listed} lines ({found / listed:.1%})")


def peer(args, scratch):
    theirs = [args.python, "-c", PEER, args.folder]
    contenders = {
        "ruleward, source to rules": lambda: lift(args.folder, scratch),
        "cobol-parser, parsing alone": lambda: run(theirs),
        "cobol-parser with COBOLPARSER_ACCEL=1": lambda: run(theirs, os.environ | {"COBOLPARSER_ACCEL": "1"}),
    }
    rounds = [[measure()[0] for measure in contenders.values()] for _ in range(args.rounds)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(contenders, medians, strict=True):
        print(f"{name}: {seconds:.2f} s; ruleward takes {medians[0] / seconds:.2f} of that")


def scale(args, scratch):
    for name, (opening, unit) in SHAPES.items():
        for lines in (10_000, 40_000):
            text = HEAD + opening + "".join(unit.format(n=n) for n in range(lines // unit.count("\n")))
            (scratch / "LARGE.cbl").write_text(text)
            seconds, megabytes = lift(scratch / "LARGE.cbl", scratch / "out")
            print(
                f"{name}, {lines:,} lines: {seconds:.2f} s, {seconds / lines * 1e6:.0f} µs a line, {megabytes:.0f} MB"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for function, names in (
        (estates, ["folders"]),
        (recall, ["list", "folder"]),
        (peer, ["folder", "python"]),
        (scale, []),
    ):
        command = commands.add_parser(function.__name__)
        command.set_defaults(function=function)
        for name in names:
            command.add_argument(name, nargs="+" if name == "folders" else None)
    commands.choices["peer"].add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.function(args, Path(scratch))


if __name__ == "__main__":
    main()

"""Generated programs are compiled and run: each statement must run exactly when its trigger holds."""

import itertools
import random
import re
import shutil
import subprocess
import textwrap

import pytest

from tests.cobol.programs import notes, read

pytestmark = pytest.mark.skipif(not shutil.which("cobc"), reason="needs GnuCOBOL: apt install gnucobol")

OPERATORS = [
    *("=", ">", "<", ">=", "<=", "NOT =", "NOT >", "NOT <", "IS EQUAL TO", "IS NOT EQUAL TO"),
    *("GREATER THAN", "LESS", "GREATER THAN OR EQUAL TO", "IS LESS OR EQUAL"),
]
HEAD = """\
IDENTIFICATION DIVISION.
PROGRAM-ID. ORACLE.
DATA DIVISION.
WORKING-STORAGE SECTION.
01 INPUTS.
   05 A PIC 9.
      88 A-LOW VALUE 0 THRU 1.
      88 A-ODD VALUE 1, 3.
   05 B PIC 9.
   05 C PIC 9.
   05 K PIC X.
      88 K-VOWEL VALUE 'A' 'E'.
      88 K-BLANK VALUE SPACE.
01 HITS.
   05 HIT PIC X OCCURS {hits}.
PROCEDURE DIVISION.
MAIN.
    PERFORM {runs} TIMES
        ACCEPT INPUTS
        MOVE ALL '0' TO HITS
        PERFORM P0 THRU X{last}
        DISPLAY HITS
    END-PERFORM
    STOP RUN.
"""


class Writer:
    def __init__(self, seed):
        self.random, self.hits, self.exit = random.Random(seed), 0, ""

    def pick(self, *options):
        return self.random.choice(options)

    def value(self):
        return self.pick("0", "1", "2", "3", "B", "C", "B + 1", "(C - 1) * 2")

    def simple(self):
        relation = (
            f"{self.pick('A', 'B', 'C', 'A + B', '(A + C) * 2')} {self.pick(*OPERATORS)} {self.value()}"
        )
        for _ in range(self.pick(0, 0, 1, 2, 3)):
            shortened = self.pick("", "", "> ", "< ", "= ", "NOT = ", "NOT < ")
            relation += f" {self.pick('AND', 'OR')} {shortened}{self.pick('0', '1', '2', '3', 'C')}"
        named = self.pick("A-LOW", "A-ODD", "K-VOWEL", "K-BLANK", "K IS NUMERIC", "K NOT ALPHABETIC")
        other = self.pick("K = 'A' OR 'B'", "K NOT = SPACE AND 'E'", "A - B IS NEGATIVE", "C IS POSITIVE")
        return self.pick(relation, relation, named, other)

    def condition(self, depth=2):
        if not depth or self.random.random() < 0.5:
            simple = self.simple()
            # GnuCOBOL 3.1 does not compile a bare NOT before every kind of relation.
            return self.pick(simple, simple, f"NOT ({simple})", "NOT A-ODD", "NOT B = 1 OR 2")
        joined = f"{self.condition(depth - 1)} {self.pick('AND', 'OR')} {self.condition(depth - 1)}"
        return self.pick(joined, f"({joined})", f"NOT ({joined})")

    def hit(self):
        self.hits += 1
        return f"MOVE '1' TO HIT({self.hits})"

    def block(self, depth):
        parts = [self.statement(depth) for _ in range(self.pick(1, 1, 2))]
        return " ".join([self.hit(), *parts, self.pick(*[""] * 6, f"GO TO {self.exit}", "NEXT SENTENCE")])

    def statement(self, depth):
        kind = self.pick("hit", "if", "evaluate") if depth else "hit"
        return self.hit() if kind == "hit" else (self.scoped_if if kind == "if" else self.evaluate)(depth - 1)

    def scoped_if(self, depth):
        otherwise = f"ELSE {self.block(depth)}" if self.pick(0, 1) else ""
        return f"IF {self.condition()} {self.block(depth)} {otherwise} END-IF"

    def open_if(self, depth):
        """Ended by the period alone, so that each ELSE goes with the nearest IF."""
        if not depth:
            return self.hit()
        taken = self.pick(lambda: "NEXT SENTENCE", lambda: f"{self.hit()} {self.open_if(depth - 1)}")()
        otherwise = f"ELSE {self.open_if(depth - 1)}" if self.pick(0, 1) and "ELSE" not in taken else ""
        return f"IF {self.condition()} {taken} {otherwise}"

    def evaluate(self, depth):
        subjects = [self.pick("TRUE", "FALSE", "A", "B + C", "K", "A > B") for _ in range(self.pick(1, 1, 2))]
        arms = []
        for _ in range(self.pick(1, 2, 4)):
            whens = (" ALSO ".join(map(self.choice, subjects)) for _ in range(self.pick(1, 1, 2)))
            arms.append(" ".join(f"WHEN {when}" for when in whens) + " " + self.block(depth))
        default = f"WHEN OTHER {self.block(depth)}" if self.pick(0, 1) else ""
        return f"EVALUATE {' ALSO '.join(subjects)} {' '.join(arms)} {default} END-EVALUATE"

    def choice(self, subject):
        if subject in ("TRUE", "FALSE"):
            return self.condition(1)
        if subject == "A > B":
            return self.pick("TRUE", "FALSE")
        if subject == "K":
            return self.pick("'A'", "'B'", "SPACE", "'A' THRU 'C'", "ANY")
        return self.pick("0", "1", "2", "3", "ZERO", "C", "1 THRU 2", "NOT 1", "NOT 2 THRU 4", "> 1")

    def program(self, paragraphs, runs):
        body = ""
        for number in range(paragraphs):
            self.exit = f"X{number}"
            sentences = (f"{self.statement(2)} {self.open_if(self.pick(0, 2, 3))}." for _ in range(3))
            lines = (line for each in sentences for line in textwrap.wrap(each, 58, break_on_hyphens=False))
            body += f"P{number}.\n" + "".join(f"    {line}\n" for line in lines) + f"X{number}. EXIT.\n"
        return textwrap.indent(HEAD.format(hits=self.hits, runs=runs, last=paragraphs - 1) + body, " " * 7)


def as_python(condition, paths):
    while "PATH_" in condition:
        condition = re.sub(r"PATH_\w+", lambda name: f"({paths[name[0]]})", condition)
    spellings = {"&&": "and", "||": "or", "ZERO": "0", "SPACES": "' '", "TRUE": "True"}
    condition = re.sub(r"&&|\|\||ZERO|SPACES|TRUE", lambda word: spellings[word[0]], condition)
    return compile(re.sub("!(?!=)", " not ", condition).strip(), "trigger", "eval")


@pytest.mark.parametrize("seed", range(3))
def test_triggers_pick_the_branch_that_the_compiled_program_takes(tmp_path, seed):
    inputs = random.Random(seed).sample(list(itertools.product(range(4), range(4), range(4), "AEB 7")), 120)
    text = Writer(seed).program(25, len(inputs))
    (tmp_path / "oracle.cbl").write_text(text)
    built = subprocess.run(["cobc", "-x", "-w", "oracle.cbl"], cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    fed = "".join("".join(map(str, values)) + "\n" for values in inputs)
    ran = subprocess.run(tmp_path / "oracle", input=fed, capture_output=True, text=True, check=True)

    program = read(text)
    assert not notes(program, "W-STATEMENT-UNKNOWN")
    markers = {
        int(hit[1]): (
            rule,
            as_python(rule.trigger.condition if rule.trigger else "TRUE", dict(program.paths)),
        )
        for rule in program.rules
        if (hit := re.fullmatch(r"HIT\((\d+)\) = '1'", rule.expression or ""))
    }
    classes = {"IS_NUMERIC": str.isdigit, "IS_ALPHABETIC": lambda char: char.isalpha() or char == " "}
    outputs = ran.stdout.split()
    assert len(markers) == len(outputs[0]) > 200
    for values, hits in zip(inputs, outputs, strict=True):
        names = classes | dict(zip("ABCK", values, strict=True))
        for number, (rule, condition) in markers.items():
            expected = rule.reachable and eval(condition, names)
            assert (hits[number - 1] == "1") == expected, (values, rule.line, rule.trigger)
    assert sum(len(set(column)) == 2 for column in zip(*outputs, strict=True)) > len(markers) / 4

"""Small COBOL programs, written without their ceremony."""

from textwrap import dedent, indent

from ruleward.readers.cobol.program import read_programs

DATA = """
    01 A PIC 9(3).
    01 B PIC 9(3).
    01 C PIC 9(3).
    01 DUE PIC S9(5)V99 COMP-3.
    01 WS-MESSAGE PIC X(40).
    01 PLAN PIC X(3).
       88 PLAN-IS-PRO VALUE 'PRO' 'MAX'.
"""


def fixed(text):
    return indent(dedent(text).strip("\n"), " " * 7) + "\n"


def source(procedure, data=DATA, environment="", name="DEMO"):
    """Statements alone are put in a paragraph named MAIN."""
    procedure = dedent(procedure).strip("\n")
    if "\n    " not in procedure or not procedure.partition("\n")[0].endswith("."):
        procedure = "MAIN.\n" + indent(procedure, "    ")
    head = f"IDENTIFICATION DIVISION.\nPROGRAM-ID. {name}.\n{dedent(environment)}\nDATA DIVISION.\n"
    return fixed(f"{head}WORKING-STORAGE SECTION.\n{dedent(data)}\nPROCEDURE DIVISION.\n{procedure}")


def read(text, copybooks=None, glossary=None):
    includes = {name: fixed(content).encode() for name, content in (copybooks or {}).items()}
    return read_programs(text if isinstance(text, bytes) else text.encode(), includes, glossary or {})[0]


def lift(procedure, data=DATA, environment="", **more):
    return read(source(procedure, data, environment), **more)


def statements(procedure, **more):
    return [rule.statement for rule in lift(procedure, **more).rules]


def notes(program, code):
    return [note for note in program.notes if note.code == code]


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1

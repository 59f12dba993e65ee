from textwrap import dedent

from ruleward.readers.prd.document import read_document


def read(text):
    return read_document(dedent(text).lstrip("\n").encode())


def fields(text, *names):
    """The named fields of each clause: one value each, or a tuple of several."""
    rows = [tuple(getattr(clause, name) for name in names) for clause in read(text).clauses]
    return [row[0] for row in rows] if len(names) == 1 else rows


def rules(text):
    return fields(text, "normalized")

"""Rules and tests as the real readers give them, linked without a repository."""

from textwrap import dedent

from ruleward.checks.proof.judge import judge
from ruleward.model.rules import Place, Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry
from ruleward.readers.prd.sentence import read_requirement
from ruleward.readers.tests.reader import read_tests

_PARTS = ("actor", "action", "condition", "modal", "polarity", "thresholds")


def read(source, language="python"):
    return read_tests(dedent(source).encode(), language)


def rules(sentence):
    clauses = read_requirement(sentence)
    return [
        Rule(
            "R-1" + ("abc"[number] if clauses[1:] else ""),
            "R-1",
            sentence,
            clause.normalized,
            clause.normalized,
            Place("prd.md", 1, 1),
            **{part: getattr(clause, part) for part in _PARTS},
        )
        for number, clause in enumerate(clauses)
    ]


def links(rule, source, language="python"):
    via = "id" if rule.id == rule.parent else "parent"
    tests = [test for test in read(source, language).tests if test.status == "live"]
    return tuple(Link(rule.id, "tests", test, via, test.line, test.name) for test in tests)


def findings(sentence, source, language="python"):
    """What the judge says when every test in the source cites the sentence."""
    entries = [Entry(rule, links(rule, source, language)) for rule in rules(sentence)]
    assert entries and all(entry.links for entry in entries)
    return list(judge(entries))


def python_tests(*bodies):
    """One test for each body, which may start with its name and a colon."""
    tests = []
    for number, body in enumerate(bodies):
        name, _, rest = body.partition(": ") if body.startswith("test_") else (f"test_{number}", "", body)
        tests.append(f"def {name}():\n" + "".join(f"    {line}\n" for line in rest.split("\n")))
    return "\n".join(tests)

"""Parses a feature file with Cucumber's own parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from gherkin.errors import CompositeParserException, ParserException
from gherkin.parser import Parser
from gherkin.token_matcher import TokenMatcher

from ruleward.model.errors import Unreadable
from ruleward.model.gherkin import Examples, Feature, Phase, Row, Scenario, Step, SyntaxProblem
from ruleward.model.tests import Mention
from ruleward.readers.common.text import decode, refuse_conflicts
from ruleward.readers.gherkin.problems import describe

Node = dict[str, Any]

_PHASES: dict[str, Phase] = {"Context": "given", "Action": "when", "Outcome": "then"}
_RETYPED = str.maketrans("\u00a0\u202f", "  ")
# The parser trims table cells in time that is quadratic in a run of spaces.
_LONG_GAP = re.compile(r"[^\S\n]{200,}")


class _Outer(NamedTuple):
    """What a Feature or a Rule hands down to its scenarios."""

    suite: tuple[str, ...]
    tags: tuple[Mention, ...]
    notes: tuple[Mention, ...]
    background: tuple[Step, ...]


def read_feature(data: bytes) -> Feature:
    """Never raises: a feature file is a test, and one that cannot be read only covers nothing."""
    try:
        text = _LONG_GAP.sub(" ", decode(data).translate(_RETYPED))
        refuse_conflicts(text)
    except Unreadable as error:
        return Feature(problems=(SyntaxProblem(error.line or 1, error.cause, error.cause, error.fix),))
    lines, matcher = text.split("\n"), TokenMatcher()
    try:
        document: Any = Parser().parse(text, matcher)
    except (CompositeParserException, ParserException) as error:
        errors = getattr(error, "errors", [error])
        return Feature(problems=tuple(describe(each, lines, matcher.dialect) for each in errors))
    if not document.get("feature"):
        return Feature()
    return _feature(document["feature"], _Comments(document["comments"], lines))


class _Comments:
    """Gives each comment to the part of the file that it stands in or directly above."""

    def __init__(self, comments: list[Node], lines: list[str]) -> None:
        self._text = {each["location"]["line"]: each["text"].strip().lstrip("#").strip() for each in comments}
        self._numbers = sorted(self._text)
        self._taken: set[int] = set()
        self.lines = lines

    def start_of(self, node: Node) -> int:
        line: int = min(part["location"]["line"] for part in (node, *node["tags"]))
        while line - 1 in self._text:
            line -= 1
        return line

    def take(self, first: int, last: int) -> tuple[Mention, ...]:
        numbers = self._numbers[bisect_left(self._numbers, first) : bisect_right(self._numbers, last)]
        fresh = [number for number in numbers if number not in self._taken]
        self._taken.update(fresh)
        return tuple(
            Mention("comment", number, self._text[number]) for number in fresh if _cites(self._text[number])
        )


def _cites(comment: str) -> bool:
    """A commented-out scenario, a to-do and the generator's record cite nothing."""
    dead = ("@", "|", "Scenario", "Example", "Given ", "When ", "Then ", "And ", "But ", "ruleward ", "[x]")
    return not (comment.startswith(dead) or re.search(r"\b(?:TODO|FIXME)\b", comment, re.I))


def _feature(node: Node, comments: _Comments) -> Feature:
    title = Mention("title", node["location"]["line"], node["name"])
    outer = _Outer((node["name"],), _tags(node), (title,), ())
    scenarios = tuple(_scenarios(node["children"], outer, comments))
    loose = (*_description(node, comments), *comments.take(1, len(comments.lines)))
    return Feature(scenarios, tuple(note._replace(place="header") for note in loose), node["language"])


def _scenarios(children: list[Node], outer: _Outer, comments: _Comments) -> Iterator[Scenario]:
    for child in children:
        if "background" in child:
            outer = outer._replace(background=outer.background + _steps(child["background"]))
        elif "scenario" in child:
            yield _scenario(child["scenario"], outer, comments)
        else:
            rule = child["rule"]
            notes = _notes(rule, comments, rule["location"]["line"]) + outer.notes
            inner = _Outer((*outer.suite, rule["name"]), _tags(rule) + outer.tags, notes, outer.background)
            yield from _scenarios(rule["children"], inner, comments)


def _scenario(node: Node, outer: _Outer, comments: _Comments) -> Scenario:
    examples = tuple(_examples(block, comments) for block in node["examples"])
    end = _last_line(node, comments.lines)
    return Scenario(
        name=node["name"],
        keyword=node["keyword"],
        suite=outer.suite,
        start_line=comments.start_of(node),
        line=node["location"]["line"],
        end_line=end,
        tags=_tags(node) + outer.tags,
        notes=_notes(node, comments, end) + outer.notes,
        background=outer.background,
        steps=_steps(node, outer.background[-1].phase if outer.background else "any"),
        examples=examples,
    )


def _examples(node: Node, comments: _Comments) -> Examples:
    columns = _cells(node["tableHeader"]) if node.get("tableHeader") else ()
    rows = tuple(Row(row["location"]["line"], _cells(row)) for row in node.get("tableBody") or ())
    notes = _notes(node, comments, rows[-1].line if rows else node["location"]["line"])
    return Examples(_tags(node), notes, columns, rows)


def _steps(node: Node, phase: Phase = "any") -> tuple[Step, ...]:
    steps = []
    for step in node["steps"]:
        phase = _PHASES.get(step["keywordType"], phase)
        table = tuple(map(_cells, step.get("dataTable", {}).get("rows", ())))
        docstring = step.get("docString", {}).get("content", "")
        joined = step["keywordType"] not in _PHASES
        steps.append(
            Step(step["location"]["line"], step["keyword"], phase, step["text"], table, docstring, joined)
        )
    return tuple(steps)


def _notes(node: Node, comments: _Comments, last: int) -> tuple[Mention, ...]:
    title = Mention("title", node["location"]["line"], node["name"])
    return (title, *_description(node, comments), *comments.take(comments.start_of(node), last))


def _description(node: Node, comments: _Comments) -> Iterator[Mention]:
    number = node["location"]["line"]
    for text in filter(None, map(str.strip, node["description"].split("\n"))):
        number += 1
        while number < len(comments.lines) and comments.lines[number - 1].strip() != text:
            number += 1
        if _cites(text):
            yield Mention("comment", number, text)


def _last_line(node: Node, lines: list[str]) -> int:
    if node["examples"]:
        block = node["examples"][-1]
        return int([block, block.get("tableHeader") or block, *block["tableBody"]][-1]["location"]["line"])
    if not node["steps"]:
        return int(node["location"]["line"] + len(node["description"].splitlines()))
    step = node["steps"][-1]
    last: int = step.get("dataTable", {"rows": [step]})["rows"][-1]["location"]["line"]
    if "docString" in step:
        closing = step["docString"]["location"]["line"] + 1
        while not lines[closing - 1].lstrip().startswith(step["docString"]["delimiter"]):
            closing += 1
        last = max(last, closing)
    return last


def _tags(node: Node) -> tuple[Mention, ...]:
    return tuple(Mention("tag", tag["location"]["line"], tag["name"][1:]) for tag in node["tags"])


def _cells(row: Node) -> tuple[str, ...]:
    return tuple(cell["value"] for cell in row["cells"])

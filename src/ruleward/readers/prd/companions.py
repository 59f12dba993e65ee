"""The two reports that other tools write about a PRD: its quality report, and its scenarios."""

import re
from collections.abc import Iterator

from ruleward.model.documents import Flagged, MappedScenario, QualityReport
from ruleward.model.errors import Unreadable
from ruleward.readers.common.text import decode, refuse_conflicts
from ruleward.readers.prd.heads import as_id, family, read_head
from ruleward.readers.prd.inline import render
from ruleward.readers.prd.outline import Node, outline

_SCORE = re.compile(r"(?i)testability[ _-]?score\W{0,12}?(-?\d{1,4}(?:[.,]\d+)?)(?:\s*(?:/|out of)\s*(\d+))?")
_DOCUMENT = re.compile(
    r"(?i)\W*(?:source |prd quality )?(?:prd|document|source|report)(?: path| file)?\s*[:|—–-]\W*?([\w./].*?\.md)\b"
)
_MAPS_TO = re.compile(r"(?i)\W*maps to\s*[:|]\s*(.*)")
_QUOTED = re.compile(r'"([^"]{2,})"')
_NO_QUOTES_AFTER = re.compile(r"(?i)\b(?:suggest\w*|rewrite|fix|better|recommend\w*|replace with)\b|→|->")
_TOKENS = re.compile(r"[\w./-]+")
_FINDING_FAMILIES = ("AMB", "AMBIG", "A", "F", "CONF", "MF")  # the report's own numbering


def read_quality_report(data: bytes) -> QualityReport:
    lines = list(_lines(data))
    score, score_line, score_quote = _score(lines)
    named = (_DOCUMENT.match(text.replace("`", "")) for _, text, _ in lines)
    document = next((match[1].replace("\\", "/").removeprefix("./") for match in named if match), "")
    flagged = [
        found
        for number, text, headings in lines
        if "AMBIGUOUS" in text or any("ambigu" in heading.lower() for heading in headings)
        for found in _flagged(text, number)
    ]
    return QualityReport(score, score_line, score_quote, document, tuple(dict.fromkeys(flagged)))


def read_scenario_set(data: bytes) -> tuple[MappedScenario, ...]:
    scenarios: list[MappedScenario] = []
    current = None
    for number, text, headings in _lines(data):
        if headings and text == headings[-1]:
            ids = (read_head(render(heading), heading=True).id for heading in reversed(headings))
            scenario_id = next(filter(None, ids), None)
            if scenario_id and (not scenarios or scenarios[-1].id != scenario_id):
                scenarios.append(MappedScenario(scenario_id, (), number))
            current = scenario_id
        elif current and (match := _MAPS_TO.match(text)):
            rules = dict.fromkeys([*scenarios[-1].maps_to, *_ids(match[1])])
            scenarios[-1] = scenarios[-1]._replace(maps_to=tuple(rules))
    return tuple(scenarios)


def _lines(data: bytes) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    """Each line of plain text, with its number and the headings above it. Code and comments are left out."""
    text = decode(data)
    refuse_conflicts(text)
    stack: list[tuple[Node, tuple[str, ...]]] = [(outline(text).root, ())]
    while stack:
        node, headings = stack.pop()
        plain = "" if node.kind in ("code", "comment") else render(node.raw or " | ".join(node.cells)).plain
        if node.kind == "heading" and plain:
            plain = " ".join(plain.split())
            headings = (*headings, plain)
        for offset, line in enumerate(plain.split("\n") if plain else ()):
            yield node.line + offset, line.strip(), headings
        stack += [(child, headings) for child in reversed(node.children)]


def _score(lines: list[tuple[int, str, tuple[str, ...]]]) -> tuple[int | None, int, str]:
    for index, (number, text, _) in enumerate(lines):
        if text.lower().rstrip(": ").endswith("testability score"):  # a heading, with the score below it
            text = " ".join(line[1] for line in lines[index : index + 2])
        match = _SCORE.search(text)
        # "testability score < 60 blocks" quotes the threshold.
        if match and not any(sign in match[0] for sign in "<>≤≥"):
            score, scale = float(match[1].replace(",", ".")), int(match[2] or 100)
            if not 0 <= score <= scale or not scale:
                cause = f"the testability score {match[1]} is not between 0 and {scale}"
                raise Unreadable(cause, "Correct the score, or generate the report again.", number)
            return int(score * 100 / scale), number, text
    return None, 0, ""


def _flagged(text: str, line: int) -> Iterator[Flagged]:
    """A finding names its rule or quotes its words. What follows "Suggestion" is the cure, not the fault."""
    if re.match(r"(?i)\W*(?:none|no|0)\b(?!\.? *\|)", text):
        return
    finding = _NO_QUOTES_AFTER.split(text)[0]
    rules = [rule for rule in _ids(finding) if family(rule) not in _FINDING_FAMILIES]
    quotes = _QUOTED.findall(finding.replace("`", ""))
    if rules:
        yield Flagged(quotes[0] if quotes else "", rules[0], line)
    elif quotes:
        yield Flagged(quotes[0], "", line)


def _ids(text: str) -> list[str]:
    """Ids, with the document that qualifies them: 002-refunds/FR-001."""
    tokens = [token.strip("./") for token in _TOKENS.findall(text)]
    ids = []
    for token in tokens:
        parts = token.split("/")
        if all(map(as_id, parts)):
            ids += parts
        elif as_id(parts[-1]):
            ids.append(token)
    return ids

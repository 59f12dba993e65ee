"""A workflow as a state diagram: Mermaid text for Markdown, and inline SVG that needs no script."""

import re
import textwrap
import unicodedata
from html import escape
from itertools import pairwise

from ruleward.model.semantics import Transition, Workflow
from ruleward.report.diagram_layout import Box, Edge, Size, lay_out
from ruleward.report.plain import printable

_FORBIDDEN = "#d1383d"  # readable on white and on black; dashes and a word say the same without colour
_FONT, _LINE, _ARROW = 12, 15, 8
_LETTER = 0.61 * _FONT  # a monospace font's advance, so that text can be measured without a font
_START = 14

Point = tuple[float, float]


def mermaid(workflow: Workflow) -> str:
    """The body of a `mermaid` code block. It holds no backtick, so it cannot close its fence."""
    ids = {state: f"s{number}" for number, state in enumerate(workflow.states)}
    lines = [f'state "{_entities(state)}" as {name}' for state, name in ids.items()]
    if workflow.initial:
        lines.append(f"[*] --> {ids[workflow.initial]}")
    for step in workflow.transitions:
        label = _entities(" ".join(_label(step)))
        lines.append(f"{ids[step.source]} --> {ids[step.target]}" + (f" : {label}" if label else ""))
    return "stateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines)


def svg(workflow: Workflow) -> str:
    """An `<svg>` element with no ids, styles or links. It takes its colour from the text around it."""
    numbers = {state: number for number, state in enumerate(workflow.states)}
    names = [_wrap([state]) for state in workflow.states]
    labels = [_wrap(_label(step)) for step in workflow.transitions]
    sizes = [_measure(name, 32, 18) for name in names]
    edges = [
        Edge(numbers[step.source], numbers[step.target], _measure(label, 4, 6), step.allowed)
        for step, label in zip(workflow.transitions, labels, strict=True)
    ]
    colours = ["currentColor" if step.allowed else _FORBIDDEN for step in workflow.transitions]
    if workflow.initial:
        edges.append(Edge(len(sizes), numbers[workflow.initial], (0, 0), True))
        sizes.append((_START, _START))
        labels.append([])
        colours.append("currentColor")
    layout = lay_out(sizes, edges)
    ports = _ports(layout.routes)
    parts = [_state(box, name) for box, name in zip(layout.nodes, names, strict=False)]
    if workflow.initial:
        start = layout.nodes[-1]
        parts.append(f'<circle cx="{start.x:.1f}" cy="{start.y:.1f}" r="{_START / 2}" fill="currentColor"/>')
    for number, (route, label, colour) in enumerate(zip(layout.routes, labels, colours, strict=True)):
        parts.append(_arrow(route, ports[number, 0], ports[number, -1], bool(label), colour))
        parts.append(_text(layout.labels[number], label, colour))
    width, height = (round(side) for side in layout.size)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="ui-monospace, Menlo, Consolas, monospace" '
        f'font-size="{_FONT}" text-anchor="middle">'
        f"<title>{_safe(f'States of {workflow.name}')}</title><desc>{_safe(_in_words(workflow))}</desc>"
        f"{''.join(parts)}</svg>"
    )


def _label(step: Transition) -> list[str]:
    parts = (
        "" if step.allowed else "✕ forbidden",
        " ".join(filter(None, (step.trigger, step.actor and f"by {step.actor}"))),
        f"[{', '.join(step.guards)}]" if step.guards else "",
        step.reason_code,
    )
    return [part for part in parts if part]


def _in_words(workflow: Workflow) -> str:
    return " ".join(
        f"{step.source} to {step.target} is {'allowed' if step.allowed else 'forbidden'}."
        for step in workflow.transitions
    )


def _entities(text: str) -> str:
    """Mermaid reads `#59;` as the character 59, and gives most punctuation a meaning."""
    text = printable(text)
    plain = "".join(
        char if char.isalnum() or char in " ,.-" or not char.isascii() else f"#{ord(char)};" for char in text
    )
    # Anywhere in a line, "direction LR" turns the diagram.
    return re.sub(r"(?i)(direction) ", r"\1#32;", plain)


def _safe(text: str) -> str:
    return escape(printable(text))


def _wrap(parts: list[str]) -> list[str]:
    return [line for part in parts for line in textwrap.wrap(printable(part)[:200], 28, max_lines=3)]


def _measure(lines: list[str], across: int, down: int) -> Size:
    if not lines:
        return 0, 0
    cells = max(sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in line) for line in lines)
    return cells * _LETTER + across, len(lines) * _LINE + down


def _ports(routes: list[list[Box]]) -> dict[tuple[int, int], Point]:
    """Spreads the ends of edges along the top and bottom of each state, in the order that they arrive."""
    sides: dict[tuple[Box, int], list[tuple[float, int, int]]] = {}
    for number, route in enumerate(routes):
        for end, near in ((0, route[1]), (-1, route[-2])):
            side = 1 if near.row > route[end].row else -1
            sides.setdefault((route[end], side), []).append((near.x, number, end))
    return {
        (number, end): (box.x + box.width * (place / (len(ends) + 1) - 0.5), box.y + side * box.height / 2)
        for (box, side), ends in sides.items()
        for place, (_, number, end) in enumerate(sorted(ends), 1)
    }


def _arrow(route: list[Box], start: Point, end: Point, labelled: bool, colour: str) -> str:
    """The line stops at its label and starts again beyond it, so the label needs no background."""
    heading = 1 if route[-1].row > route[-2].row else -1
    neck = (end[0], end[1] - heading * _ARROW)
    path = f"M{_point(start)}"
    if route[0].row == route[-1].row:
        turn = (route[1].x, route[1].y - route[1].height / 2)
        out, back = (turn[0] - _LINE, turn[0] + _LINE) if route[0] is route[-1] else (start[0], end[0])
        path += f"Q{_point((out, turn[1]))} {_point(turn)}Q{_point((back, turn[1]))} {_point(neck)}"
    else:
        points = [(box.x, box.y + side * heading * box.height / 2) for box in route[1:-1] for side in (-1, 1)]
        for number, (one, other) in enumerate(pairwise([start, *points, neck])):
            middle = (one[1] + other[1]) / 2
            curve = f"C{_point((one[0], middle))} {_point((other[0], middle))} "
            path += ("M" if labelled and number == 1 else curve) + _point(other)
    dashes = ' stroke-dasharray="5 4"' if colour == _FORBIDDEN else ""
    head = " ".join(map(_point, (end, (neck[0] - 4, neck[1]), (neck[0] + 4, neck[1]))))
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.3"{dashes}/>'
        f'<polygon points="{head}" fill="{colour}"/>'
    )


def _state(box: Box, name: list[str]) -> str:
    return (
        f'<rect x="{box.x - box.width / 2:.1f}" y="{box.y - box.height / 2:.1f}" width="{box.width:.1f}" '
        f'height="{box.height:.1f}" rx="8" fill="currentColor" fill-opacity="0.07" stroke="currentColor"/>'
        f'<g font-weight="600">{_text(box, name, "currentColor")}</g>'
    )


def _text(box: Box, lines: list[str], colour: str) -> str:
    first = box.y - (len(lines) - 1) * _LINE / 2 + _FONT / 3
    return "".join(
        f'<text x="{box.x:.1f}" y="{first + number * _LINE:.1f}" fill="{colour}">{escape(line)}</text>'
        for number, line in enumerate(lines)
    )


def _point(point: Point) -> str:
    return f"{point[0]:.1f},{point[1]:.1f}"

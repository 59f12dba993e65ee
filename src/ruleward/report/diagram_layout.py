"""Lays a directed graph out in rows, so that no label or line lies on a box.

Boxes take the even rows. Every edge passes through a box of its own in each row that it crosses, and one
of those, in an odd row, holds its label.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

GAP_ACROSS, GAP_DOWN, MARGIN = 22, 30, 12
_SWEEPS = 6

Size = tuple[float, float]


class Edge(NamedTuple):
    source: int
    target: int
    label: Size
    ranks: bool  # whether it pushes its target down


class Box:
    """`x` and `y` are its centre."""

    def __init__(self, row: int, size: Size = (0, 0)) -> None:
        self.row, (self.width, self.height) = row, size
        self.x = self.y = 0.0
        self.neighbours: list[Box] = []


class Layout(NamedTuple):
    nodes: list[Box]
    routes: list[list[Box]]  # for each edge, from its source to its target
    labels: list[Box]
    size: Size


def lay_out(nodes: Sequence[Size], edges: Sequence[Edge]) -> Layout:
    boxes = [Box(2 * rank, size) for rank, size in zip(_ranks(len(nodes), edges), nodes, strict=True)]
    routes, labels = [], []
    for edge in edges:
        first, last = boxes[edge.source], boxes[edge.target]
        step = 1 if last.row >= first.row else -1
        between = [Box(row) for row in range(first.row + step, last.row, step)] or [Box(first.row + 1)]
        label = between[0]
        label.width, label.height = edge.label
        routes.append([first, *between, last])
        labels.append(label)
        for one, other in pairwise(routes[-1]):
            one.neighbours.append(other)
            other.neighbours.append(one)
    every = boxes + [box for route in routes for box in route[1:-1]]
    rows: list[list[Box]] = [[] for _ in range(max(box.row for box in every) + 1)]
    for box in every:
        rows[box.row].append(box)
    return Layout(boxes, routes, labels, (_place_across(rows), _place_down(rows)))


def _ranks(count: int, edges: Sequence[Edge]) -> list[int]:
    """The longest path to each node, leaving out the edges that close a cycle."""
    targets: list[list[int]] = [[] for _ in range(count)]
    for edge in edges:
        if edge.ranks:
            targets[edge.source].append(edge.target)
    seen: set[int] = set()
    finished: list[int] = []
    for root in range(count):
        stack = [] if root in seen else [root]
        while stack:
            seen.add(stack[-1])
            unseen = next((node for node in targets[stack[-1]] if node not in seen), None)
            if unseen is None:
                finished.append(stack.pop())
            else:
                stack.append(unseen)
    ranks = [0] * count
    done = set()
    for node in reversed(finished):
        done.add(node)
        for target in set(targets[node]) - done:
            ranks[target] = max(ranks[target], ranks[node] + 1)
    return ranks


def _place_across(rows: list[list[Box]]) -> float:
    """Sweeps down and up, moving each box toward its neighbours; the last sweeps keep the order."""
    for row in rows:
        _pack(row, [0.0] * len(row))
    for sweep in range(2 * _SWEEPS):
        ordering, downward = sweep < _SWEEPS, sweep % 2 == 0
        for row in rows if downward else reversed(rows):
            wishes = {}
            for box in row:
                near = [n.x for n in box.neighbours if not ordering or (n.row < box.row) == downward]
                wishes[box] = sum(near) / len(near) if near else box.x
            if ordering:
                row.sort(key=wishes.__getitem__)
            _pack(row, [wishes[box] for box in row])
    boxes = [box for row in rows for box in row]
    left = min(box.x - box.width / 2 for box in boxes) - MARGIN
    for box in boxes:
        box.x -= left
    return max(box.x + box.width / 2 for box in boxes) + MARGIN


def _pack(row: list[Box], wishes: list[float]) -> None:
    """Puts boxes as near their wishes as their order and widths allow, by pooling those that collide."""
    offsets = [0.0]
    for one, other in pairwise(row):
        offsets.append(offsets[-1] + (one.width + other.width) / 2 + GAP_ACROSS)
    pools: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=False):
        total, count = wish - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            before = pools.pop()
            total, count = total + before[0], count + before[1]
        pools.append((total, count))
    starts = (total / count for total, count in pools for _ in range(count))
    for box, start, offset in zip(row, starts, offsets, strict=False):
        box.x = start + offset


def _place_down(rows: list[list[Box]]) -> float:
    top = float(MARGIN)
    for row in rows:
        height = max((box.height for box in row), default=0)
        for box in row:
            # A box with no size stands for a line, which runs straight past its neighbours.
            box.y, box.height = top + height / 2, box.height or height
        top += height + GAP_DOWN
    return top - GAP_DOWN + MARGIN

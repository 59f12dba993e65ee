"""A small neural network that scores the signs of a difference.

Each sign has a row of weights, and the rows of a difference's signs are added up. The first sum counts as it is.
The others count only above zero, by turns for and against a decision, so that signs can matter together: a new
test may speak for one in a validator, and against one in a view.
"""

from collections.abc import Iterator, Mapping
from operator import mul
from string import ascii_lowercase, ascii_uppercase, digits

from ruleward.checks.meaning.signs import Signs

ALWAYS = "always"  # a shape that every difference has
# A weight is written as one character. Most are small, so the steps are finest there.
WEIGHTS = {
    character: step * abs(step) / 900
    for step, character in enumerate(ascii_uppercase + digits[1:] + ascii_lowercase, -30)
}


class Table:
    """Lines that each hold a row, a space and the name of a sign."""

    def __init__(self, text: str) -> None:
        self._written = {name: row for row, _, name in (line.partition(" ") for line in text.splitlines())}
        self._read: dict[str, list[float]] = {}

    def rows(self, shares: Mapping[str, float]) -> Iterator[tuple[float, list[float]]]:
        for name in filter(self._written.__contains__, shares):
            if name not in self._read:
                self._read[name] = [WEIGHTS[character] for character in self._written[name]]
            yield shares[name], self._read[name]


class Network:
    def __init__(self, shapes: str, words: str, around: str, threshold: float) -> None:
        self._shapes, self._words, self._around = Table(shapes), Table(words), Table(around)
        self._threshold = threshold

    def score(self, signs: Signs) -> float:
        """Above zero for a decision."""
        shares, rows = zip(
            *self._shapes.rows(dict.fromkeys([ALWAYS, *sorted(signs.shapes)], 1.0)),
            *self._words.rows(signs.words),
            *self._around.rows(signs.around),
            strict=True,
        )
        first, *others = (sum(map(mul, shares, column)) for column in zip(*rows, strict=True))
        counted = [max(0.0, total) for total in others]
        return float(first + sum(counted[::2]) - sum(counted[1::2]) - self._threshold)

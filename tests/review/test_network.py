"""The network reads its tables as they are written."""

import pytest

from ruleward.checks.meaning import weights
from ruleward.checks.meaning.network import ALWAYS, WEIGHTS, Network
from ruleward.checks.meaning.signs import Signs

# "z" is 1, "A" is -1 and "5" is 0. After the first, the units count for and against by turns.
SMALL = Network(
    "5AA always\nz55 test added\n5zz guards throw\n", "5z5 voucher\n", "55z view\n", threshold=0.25
)


@pytest.mark.parametrize(
    ("shapes", "words", "around", "expected"),
    [
        (["test added"], {}, {}, 0.75),
        (["never seen"], {"unheard": 1}, {"voucher": 1}, -0.25),
        ([], {"voucher": 0.5}, {"view": 1}, -0.25),  # alone, neither gets its unit above zero
        (["guards throw"], {"voucher": 0.5}, {}, 0.25),
        (["guards throw"], {}, {"view": 0.5}, -0.75),
    ],
)
def test_signs_count_alone_and_together(shapes, words, around, expected):
    assert SMALL.score(Signs(frozenset(shapes), words, around)) == expected


def test_the_fitted_tables_are_whole():
    lines = (weights.SHAPES + weights.WORDS + weights.AROUND).splitlines()
    rows = [line.partition(" ")[0] for line in lines]
    assert len({len(row) for row in rows}) == 1
    assert set("".join(rows)) <= set(WEIGHTS)
    assert f" {ALWAYS}\n" in weights.SHAPES

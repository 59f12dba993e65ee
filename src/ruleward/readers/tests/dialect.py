"""What a language's file tells the reader."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ruleward.readers.tests.code import Code
from ruleward.readers.tests.lowering import Shape


class Row(NamedTuple):
    """One set of arguments of a parameterized test."""

    values: Sequence[Code]  # in the order of the test's parameters; a pair goes by its name
    code: Code  # where it is written, with whatever labels it
    marks: Sequence[Code] = ()


Rows = list[Row]
# Gives the value of a constant, or the rows that a function of that name returns or yields.
Lookup = Callable[[str], Code]


class Dialect(NamedTuple):
    shapes: Mapping[str, Shape]
    comment_marks: tuple[bytes, ...] = (b"//", b"/*")
    # Given a function, and the class that it is declared in if there is one.
    is_test: Callable[[Code, Code | None], bool] = lambda function, owner: False
    # The rows that a mark gives a test: [] if they are out of sight, None if the mark is no table.
    table: Callable[[Code, Lookup], Rows | None] = lambda mark, lookup: None
    # Whether several tables give every combination of their rows, or just more rows.
    tables_multiply: bool = False
    # Functions that declare a test or a suite, given a title and a block.
    test_calls: frozenset[str] = frozenset()
    suite_calls: frozenset[str] = frozenset()
    # Whether a later function of the same name replaces an earlier one.
    shadows: bool = False
    # 1 where a variable is declared by storing into it.
    declaring_stores: int = 0
    # Functions that end a test when they are called on no object, such as `skip`.
    bare_stops: frozenset[str] = frozenset()
    # Whether a name alone may be a call.
    bare_calls: bool = False
    # Whether the second parameter of a `forEach` block is the index, and no part of the item.
    indexes_loops: bool = False
    # Where tests share their file with the code: what a file must hold to be worth parsing.
    needs: re.Pattern[bytes] | None = None

"""Reads a file of tests in any supported language."""

import sys
from functools import cache
from importlib import import_module

from tree_sitter import Node

from ruleward.model.tests import TestFile
from ruleward.readers.common.syntax import line_of, parse
from ruleward.readers.common.text import refuse_conflicts
from ruleward.readers.tests.cases import cases_of
from ruleward.readers.tests.comments import comments_in
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.lowering import Lowering, block
from ruleward.readers.tests.run import File

_SAME_AS = {"typescript": "javascript", "tsx": "javascript"}
# Nesting is limited and so is the depth of helpers; this is room for both at once.
_STACK = 20_000


def read_tests(data: bytes, language: str) -> TestFile:
    dialect = _dialect(language)
    if dialect.needs and not dialect.needs.search(data.replace(b"\0", b"")):
        return TestFile(())
    root, text = parse(data, language)
    if root.has_error:  # Markers inside a string are a test's data.
        refuse_conflicts(text)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _STACK)
    try:
        lowering = Lowering(dialect.shapes)
        code = dialect.shapes.get(root.type, block)(lowering, root)
        file = File(dialect, text.split("\n"), lowering.stores, budget=20_000 + len(text))
        tests, header = cases_of(file, code, comments_in(root, text.encode(), dialect.comment_marks))
        file.close()
    finally:
        sys.setrecursionlimit(limit)
    return TestFile(tests, header, _first_error(root) if root.has_error else 0)


@cache
def _dialect(language: str) -> Dialect:
    module = import_module(f"ruleward.readers.tests.languages.{_SAME_AS.get(language, language)}")
    dialect: Dialect = module.DIALECT
    return dialect


def _first_error(node: Node) -> int:
    while not node.is_error and (inner := next((kid for kid in node.children if kid.has_error), None)):
        node = inner
    return line_of(node)

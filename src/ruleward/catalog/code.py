"""The facts of application code, and the symbols in it."""

from ruleward.model.code import CodeFile, Symbol, code_language
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Reader

_READER = Reader("readers.code.reader:read_code", CodeFile)


def code_job(source: Source) -> Job[CodeFile]:
    return _READER.on(source, code_language(source.path) or "")


def find_symbol(code: CodeFile, name: str) -> Symbol | None:
    """By its qualified name, or else by the end of that: `cancel` finds `Order.cancel`."""
    named = [symbol for symbol in code.symbols if symbol.name and is_named(symbol.name, name)]
    return next((symbol for symbol in named if symbol.name == name), named[0] if named else None)


def is_named(qualified: str, name: str) -> bool:
    return f".{qualified}".endswith(f".{name}")

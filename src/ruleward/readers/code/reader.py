"""What one file of application code defines."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, DecimalException
from functools import reduce

from ruleward.model.code import CodeFile, Enumeration, Member, ReasonCode, Symbol
from ruleward.readers.code.module import Module, Unit, read_module
from ruleward.readers.code.reasons import code_of, reason_codes
from ruleward.readers.code.tree import LITERALS, NOTHING, Tree, number

_ARITHMETIC = {"+": Decimal.__add__, "-": Decimal.__sub__, "*": Decimal.__mul__}


def read_code(data: bytes, language: str) -> CodeFile:
    module = read_module(data, language)
    reasons = [
        ReasonCode(code_of(found), found.line, unit.name)
        for unit in (module.units if language != "sql" else ())
        for found in reason_codes(unit.tree)
    ]
    return _outline(module, language, ())._replace(
        enums=tuple(_enums(module.units, language)), reasons=tuple(reasons)
    )


def read_outline(data: bytes, language: str, *claimed: str) -> CodeFile:
    """Without enums and reason codes, for which every body would be lowered. `claimed` names symbols."""
    return _outline(read_module(data, language), language, claimed)


def value_of(unit: Unit) -> Tree:
    """What a constant or a field is set to."""
    last = unit.tree.kids[-1] if unit.kind in ("constant", "field") and unit.tree.kids else NOTHING
    return last.kids[1] if last.op == "assign" else NOTHING


def dotted(tree: Tree) -> str:
    """`limits.MAX` for a plain chain of names or keys; "" for anything else."""
    if tree.op == "attr" or (tree.op == "index" and tree.last.isidentifier()):
        owner = dotted(tree.kids[0])
        return f"{owner}.{tree.last}" if owner else ""
    return tree.value if tree.op == "name" else ""


def computed(tree: Tree, known: Mapping[str, Tree]) -> Tree:
    """The number that sums and products of numbers and known constants come to; else the tree itself."""
    if tree.op in ("name", "attr"):
        return known.get(tree.value, tree)
    if tree.op != "bin" or tree.value not in _ARITHMETIC:
        return tree
    operands = [computed(kid, known) for kid in tree.kids]
    if any(operand.op != "num" for operand in operands):
        return tree
    try:
        return number(str(reduce(_ARITHMETIC[tree.value], [Decimal(kid.value) for kid in operands])), tree.at)
    except DecimalException:
        return tree


def _outline(module: Module, language: str, claimed: Sequence[str]) -> CodeFile:
    notes = module.notes()
    spans = {(note.first, note.last) for note in notes}
    known: dict[str, Tree] = {}
    symbols = []
    for unit in (unit for unit in module.units if unit.name or language != "sql"):
        value = computed(value_of(unit), known)
        known.update({unit.bare: value} if value.op in LITERALS else {})
        is_named = any(not name or f".{name}." in f".{unit.name}." for name in claimed)
        is_noted = any(first <= unit.line <= last for first, last in spans)
        reads = (
            _reads(unit.tree) if language != "sql" and (is_named or is_noted or value is not NOTHING) else ()
        )
        kind = "function" if language == "sql" else unit.kind
        symbols.append(
            Symbol(
                unit.name, kind, unit.line, unit.end_line, reads, value.form if value.op in LITERALS else ""
            )
        )
    return CodeFile(tuple(symbols), notes=notes, imports=module.imports, broken_at=module.broken_at)


def _reads(tree: Tree) -> tuple[str, ...]:
    parts = list(tree.walk())
    own = {part.value for part in parts if part.op == "param"}
    own |= {part.kids[0].value for part in parts if part.op == "assign" and part.value == "let"}
    # `RATES.gold` reads one entry, but `RATES.get(tier)` may read any.
    methods = {id(part.kids[0]) for part in parts if part.op == "call"}
    owners = {id(part.kids[0]) for part in parts if part.kids and dotted(part) and id(part) not in methods}
    written = {id(part.kids[0]) for part in parts if part.op == "assign" and part is tree.kids[-1]}
    names = {dotted(part) for part in parts if id(part) not in owners and id(part) not in written}
    return tuple(sorted(name for name in names if name and name.partition(".")[0] not in own))


def _enums(units: Sequence[Unit], language: str) -> Iterator[Enumeration]:
    members: dict[str, list[Member]] = {}
    lines = {unit.name: unit.line for unit in reversed(units)}
    for unit in units:
        if unit.enum:
            members.setdefault(unit.enum, []).append(Member(unit.bare, _literal(value_of(unit)), unit.line))
        elif listed := _sql_members(unit) if language == "sql" else _listed(value_of(unit)):
            members.setdefault(unit.name, []).extend(listed)
    for name, found in members.items():
        yield Enumeration(name, lines.get(name, found[0].line), tuple(found))


def _literal(value: Tree) -> str:
    """A member may carry a label too: `PAID = "paid", "Paid in full"`."""
    return next((part.value for part in value.walk() if part.op in ("str", "num")), "")


def _listed(value: Tree) -> list[Member]:
    """An object or a list of strings, bare or handed to `Object.freeze`, `z.enum` and the like."""
    value = value.kids[-1] if value.op == "call" else value
    if value.op == "list" and all(kid.op == "str" for kid in value.kids):
        return [Member(kid.value, kid.value, kid.line) for kid in value.kids]
    if value.op == "map" and all(kid.op == "kw" and kid.kids[0].op == "str" for kid in value.kids):
        return [Member(kid.value, kid.kids[0].value, kid.line) for kid in value.kids]
    return []


def _sql_members(unit: Unit) -> list[Member]:
    if b"enum" not in unit.text.lower() and b"add value" not in unit.text.lower():
        return []
    found = [(tree.quote.strip("'"), tree.line) for tree in unit.tree.kids if tree.value == "status"]
    return [Member(name, name, line) for name, line in found]

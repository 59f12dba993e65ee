"""The facts of application code, its symbols, and where a name that it reads is defined."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.view import Row, Table, View
from ruleward.model.code import CodeClaim, CodeFile, Scan, Symbol, code_language
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Reader, Refused
from ruleward.repo.paths import folder_of

CODE_CLAIMS = Table("code-claims", CodeClaim)  # by the path of the code: what the semantics file claims
MODULES = Table("code-module", str)  # by the last part of the name that imports it: a file's path
SCAN = Reader("readers.code.scan:scan_code", Scan)

_READER = Reader("readers.code.reader:read_code", CodeFile)
_OUTLINE = Reader("readers.code.reader:read_outline", CodeFile)
_STANDS_FOR_FOLDER = ("__init__", "index")
_MOST_CANDIDATES = 40


class Reference(NamedTuple):
    """A name that code reads, with what its file says about where that comes from."""

    name: str
    owner: str  # the class, enum or module before it
    module: tuple[str, ...]  # the parts of the import that brings it in
    entry: str = ""  # the one key that is read from it


def code_job(source: Source) -> Job[CodeFile]:
    return _READER.on(source, code_language(source.path) or "")


def code_of(view: View, source: Source) -> CodeFile:
    """Raises `Refused` for a file that cannot be read."""
    return view.read(code_job(source))


def outline_job(source: Source, *claimed: str) -> Job[CodeFile]:
    """Quicker than `code_job`, where enums and reason codes are not needed."""
    return _OUTLINE.on(source, code_language(source.path) or "", *claimed)


def find_symbol(code: CodeFile, name: str) -> Symbol | None:
    """By its qualified name, or else by the end of that: `cancel` finds `Order.cancel`."""
    named = [symbol for symbol in code.symbols if symbol.name and is_named(symbol.name, name)]
    return next((symbol for symbol in named if symbol.name == name), named[0] if named else None)


def is_named(qualified: str, name: str) -> bool:
    return f".{qualified}".endswith(f".{name}")


def index(view: View, path: str) -> Iterator[Row]:
    yield MODULES.row(_parts(path)[-1], path)


def references(code: CodeFile, read: str) -> Iterator[Reference]:
    """What a dotted name may read: `RATES.gold.high` reads `RATES`, or `gold` of a module called `RATES`."""
    first, *rest = read.removeprefix("this.").split(".")
    imported = [(module, name) for local, module, name in code.imports if local in (first, "*")]
    module, name = next((item for item in imported if item[1] != "*"), ("", ""))
    origin = _module_parts(module)
    names = [name or first, *rest]
    if not module and not rest:
        yield from (Reference(first, "", _module_parts(module)) for module, _ in imported)
    for at, part in enumerate(names):
        above = (*origin, *names[bool(module and not name) : at])
        yield Reference(part, names[at - 1] if at else "", above, "".join(names[at + 1 : at + 2]))


def may_mean(reference: Reference, reader: str, path: str, symbol: str) -> bool:
    """Whether a reference in one file may be to a symbol of another."""
    owner, _, name = symbol.rpartition(".")
    if name != reference.name or _family(path) != _family(reader):
        return False
    if owner:
        return owner.rpartition(".")[2] in (reference.owner, *reference.module[-1:])
    if not reference.module:
        return path.endswith(".go") and folder_of(path) == folder_of(reader)
    return reference.module[-1] in _parts(path)


def definition(view: View, reader: Source, reference: Reference) -> tuple[Source, CodeFile, Symbol] | None:
    """The constant that a reference names, in the file that its import fits best."""
    wanted = (
        (*reference.module, reference.owner) if reference.owner not in reference.module else reference.module
    )
    wanted = tuple(filter(None, wanted)) or (_parts(reader.path)[-1:] if reader.path.endswith(".go") else ())
    paths = [path for part in dict.fromkeys(wanted[-2:]) for path in view.get(MODULES, part)]
    paths.sort(key=lambda path: (-_fit(wanted, _parts(path)), -_shared(reader.path, path), path))
    for path in paths[:_MOST_CANDIDATES]:
        source = view.source(path)
        try:
            if source is None or source == reader or reference.name not in view.text(source):
                continue
            code = view.read(outline_job(source))
        except Refused:
            continue
        for symbol in code.symbols:
            if symbol.kind == "constant" and may_mean(reference, reader.path, path, symbol.name):
                return source, code, symbol
    return None


def _family(path: str) -> str | None:
    language = code_language(path)
    return "javascript" if language in ("typescript", "tsx") else language


def _parts(path: str) -> tuple[str, ...]:
    """The parts of the name by which a file is imported. In Go that is its folder."""
    *folders, stem = path.rpartition(".")[0].split("/")
    return tuple(folders or [""]) if stem in _STANDS_FOR_FOLDER or path.endswith(".go") else (*folders, stem)


def _module_parts(module: str) -> tuple[str, ...]:
    parts = module.removesuffix(".js").split("/") if "/" in module else module.split(".")
    return tuple(part for part in parts if part.strip(".@~") and part not in _STANDS_FOR_FOLDER)


def _fit(wanted: Sequence[str], parts: Sequence[str]) -> int:
    return len(set(wanted) & set(parts))


def _shared(one: str, other: str) -> int:
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return next((at for at, (mine, theirs) in enumerate(pairs) if mine != theirs), 0)

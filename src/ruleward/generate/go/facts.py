"""Which facts a Go program gives to its rules, and the type of each."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.generate.go.expressions import evaluate
from ruleward.generate.go.packages import Context, Program
from ruleward.model.errors import CannotCheck
from ruleward.model.go import UNKNOWN, Registration
from ruleward.readers.common.nearest import nearest
from ruleward.repo.files import read_file

_CONTEXT_TYPES = ("IDataContext", "DataContext")
_CONTEXT_NAME = re.compile(r"(?:data_?c(?:onte)?xt|data_?ctx|\bd_?ctx|\bdcx?)\w*(?:\(\))?$", re.I)


class Fact(NamedTuple):
    name: str | None  # None when it is computed
    type: str
    place: str
    in_test: bool = False


def registered_facts(program: Program, sources: Sequence[str]) -> Iterator[Fact]:
    for source in sources:
        if not re.search(rb"\bAdd(?:JSON)?\s*\(", read_file(source)):
            continue
        files = (file for package in program.packages_in(_folder(source)) for file in package.files)
        for context in (file for file in files if file.path == os.path.abspath(source)):
            for call in context.file.registrations:
                if _adds_a_fact(program, context, call):
                    name, value = (
                        evaluate(program, context, call.name),
                        evaluate(program, context, call.value),
                    )
                    yield Fact(name.text, value.type, f"{source}:{call.line}", source.endswith("_test.go"))


def named_fact(program: Program, sources: Sequence[str], option: str) -> Fact:
    """Reads `Name=Type` or `Name=package.Type`. Either means a pointer, as hosts nearly always add one."""
    name, _, written = option.partition("=")
    qualifier, _, bare = (written or name).lstrip("*&").rpartition(".")
    if not name.isidentifier():
        raise CannotCheck(f"--fact {option} does not start with a fact's name", "Write --fact Name=GoType.")
    packages = {
        f"{package.label}.{declared}": (folder, package.name, declared)
        for folder in sorted(set(map(_folder, sources)))
        for package in program.packages_in(folder)
        for declared in package.types
    }
    matches = [
        (full, folder)
        for full, (folder, package, declared) in packages.items()
        if declared == bare and (qualifier in ("", package) or f"/{folder}".endswith(f"/{qualifier}"))
    ]
    if not matches:
        meant = nearest(bare, (declared for _, _, declared in packages.values()))
        fix = (
            f"Did you mean {meant}?"
            if meant and meant != bare
            else "Add the folder that declares it to the paths."
        )
        raise CannotCheck(f"--fact {option}: the Go source declares no such type", fix)
    if len(matches) > 1:
        choices = " or ".join(f"{name}={folder}.{bare}" for _, folder in matches)
        raise CannotCheck(f"--fact {option}: several packages declare {bare}", f"Write {choices}.")
    package, _ = program.package_of(matches[0][0])
    declared_in = package.types[bare][0][0] if package else None
    type_ = program.qualify(declared_in, bare) if declared_in else UNKNOWN
    return Fact(name, "*" + type_.removeprefix("*"), "--fact")


def _adds_a_fact(program: Program, context: Context, call: Registration) -> bool:
    """Headers, caches and sets have an `Add` too."""
    type_ = evaluate(program, context, call.context).type
    if type_ == UNKNOWN:
        return bool(_CONTEXT_NAME.search(call.receiver))
    declared = program.declaration(type_)
    embedded = [field.type for field in declared[1].fields if field.embedded] if declared else []
    return any(name.rpartition(".")[2] in _CONTEXT_TYPES for name in (type_, *embedded))


def _folder(path: str) -> str:
    return os.path.dirname(path) or "."

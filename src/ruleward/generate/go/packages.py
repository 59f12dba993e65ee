"""The packages of a Go program, each read when a type first leads to it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ruleward.model.errors import Unreadable
from ruleward.model.go import UNKNOWN, GoFile, GoMethod, GoType, Origin
from ruleward.model.grl import SCALARS
from ruleward.readers.common.text import decode
from ruleward.readers.grl.go import read_go
from ruleward.repo.files import read_file

_PREDECLARED = SCALARS | {"any", "error", "map"}
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)?")
_DEEPEST = 20
_LONGEST = 200  # aliases of aliases can double a type's spelling with each step


class Package:
    def __init__(self, label: str, name: str) -> None:
        self.label, self.name = label, name
        self.files: list[Context] = []
        # Files for different platforms can declare one name several times.
        self.types: dict[str, list[tuple[Context, GoType]]] = defaultdict(list)
        self.methods: dict[str, list[tuple[Context, GoMethod]]] = defaultdict(list)  # by receiver
        self.variables: dict[str, list[tuple[Context, Origin]]] = defaultdict(list)
        self.damaged = False

    def add(self, path: str, file: GoFile) -> None:
        context = Context(path, file, self)
        self.files.append(context)
        self.damaged |= file.damaged
        for declared in file.types:
            self.types[declared.name].append((context, declared))
        for method in file.methods:
            self.methods[method.receiver].append((context, method))
        for name, origin in file.variables:
            self.variables[name].append((context, origin))


class Context(NamedTuple):
    """Where a name is written, which decides what it means."""

    path: str
    file: GoFile
    package: Package


class Program:
    """A type's full name is `label.Name`: the label is its package's name, numbered if another has it."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._known_folders = sorted({os.path.dirname(os.path.abspath(path)) for path in sources})
        self._modules = dict(filter(None, map(_module_of, self._known_folders)))
        self._folders: dict[str, list[Package]] = {}
        self._labelled: dict[str, Package] = {}
        self._imported: dict[tuple[str, str], Package] = {}
        self._aliases: dict[str, str] = {}
        self._foreign: dict[str, Package] = {"time": self._new_package("time")}

    def packages_in(self, folder: str) -> list[Package]:
        folder = os.path.abspath(folder)
        if folder not in self._folders:
            packages: dict[str, Package] = {}
            for path, file in _read_folder(folder):
                if file.package not in packages:
                    packages[file.package] = self._new_package(file.package)
                packages[file.package].add(path, file)
            self._folders[folder] = list(packages.values())
        return self._folders[folder]

    def package_of(self, type_: str) -> tuple[Package | None, str]:
        """The package and bare name of a named type, or of a pointer to one."""
        label, _, name = type_.removeprefix("*").partition(".")
        return self._labelled.get(label), name

    def declaration(self, type_: str) -> tuple[Context, GoType] | None:
        package, name = self.package_of(type_)
        declared = package.types.get(name, []) if package else []
        return declared[0] if len(declared) == 1 else None

    def imported(self, context: Context, qualifier: str) -> Package | None:
        """The package that a file calls `qualifier`. One whose source is elsewhere is empty."""
        imports = context.file.imports
        path = next((path for alias, path in imports if (alias or _usual_name(path)) == qualifier), None)
        if path is not None:
            return self._import(context, path)
        unaliased = (self._import(context, path) for alias, path in imports if not alias)
        return next((package for package in unaliased if package.name == qualifier), None)

    def in_scope(self, context: Context) -> list[Package]:
        """The packages whose names a file uses bare."""
        dotted = (self._import(context, path) for alias, path in context.file.imports if alias == ".")
        return [context.package, *dotted]

    def qualify(self, context: Context, type_: str, depth: int = 0) -> str:
        """Gives each type in a spelling its full name, and sees through aliases."""
        return _NAME.sub(lambda name: self._full_name(context, name[0], depth), type_)

    def _full_name(self, context: Context, written: str, depth: int) -> str:
        qualifier, _, name = written.rpartition(".")
        if qualifier:
            package = self.imported(context, qualifier)
        else:
            package = next((each for each in self.in_scope(context) if name in each.types), None)
        if package is None or depth > _DEEPEST:
            return written if written in _PREDECLARED else UNKNOWN
        full = f"{package.label}.{name}"
        if (declared := self.declaration(full)) and declared[1].kind == "alias":
            if full not in self._aliases:
                self._aliases[full] = UNKNOWN  # for an alias that leads back to itself
                target = self.qualify(declared[0], declared[1].target, depth + 1)
                self._aliases[full] = target if len(target) <= _LONGEST else UNKNOWN
            return self._aliases[full]
        return full

    def _import(self, context: Context, path: str) -> Package:
        key = (os.path.dirname(context.path), path)
        if key not in self._imported:
            folder = self._folder_of(*key)
            packages = self.packages_in(folder) if folder else []
            usable = [each for each in packages if each.name != "main" and not each.name.endswith("_test")]
            if not usable and path not in self._foreign:
                self._foreign[path] = self._new_package(_usual_name(path))
            self._imported[key] = usable[0] if usable else self._foreign[path]
        return self._imported[key]

    def _folder_of(self, importer: str, path: str) -> str | None:
        own = _module_of(importer)
        modules = self._modules | dict([own] if own else [])
        steps = path.split("/")
        if "." in steps or ".." in steps:  # never followed out of the folders that were given
            folder = os.path.normpath(os.path.join(importer, path))
            return folder if folder in self._known_folders else None
        for length in range(len(steps), 0, -1):
            if root := modules.get("/".join(steps[:length])):
                folder = os.path.join(root, *steps[length:])
                inside = os.path.realpath(folder) == os.path.join(os.path.realpath(root), *steps[length:])
                return folder if inside and os.path.isdir(folder) else None
        if own or len(steps) < 2:
            return None
        # With no go.mod, a folder is taken for the import only if its name leaves no doubt.
        alike = [folder for folder in self._known_folders if os.path.basename(folder) == steps[-1]]
        return alike[0] if len(alike) == 1 and alike[0] != importer else None

    def _new_package(self, name: str) -> Package:
        label, number = name, 1
        while label in self._labelled:
            number += 1
            label = f"{name}{number}"
        self._labelled[label] = Package(label, name)
        return self._labelled[label]


def _read_folder(folder: str) -> Iterator[tuple[str, GoFile]]:
    for name in sorted(os.listdir(folder)):
        path = os.path.join(folder, name)
        if name.endswith(".go") and name[0] not in "._" and os.path.isfile(path) and not os.path.islink(path):
            try:
                yield path, read_go(read_file(path))
            except Unreadable as error:
                raise error.at(os.path.relpath(path)) from None


def _module_of(folder: str) -> tuple[str, str] | None:
    """The path and the folder of the nearest go.mod."""
    while not os.path.isfile(manifest := os.path.join(folder, "go.mod")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    try:
        declared = re.search(r'^[ \t]*module[ \t]+"?([^\s"]+)', decode(read_file(manifest)), re.M)
    except Unreadable as error:
        raise error.at(os.path.relpath(manifest)) from None
    return (declared[1], folder) if declared else None


@cache
def _usual_name(path: str) -> str:
    """`pgx` for example.com/pgx/v5, and `yaml` for example.com/go-yaml.v3."""
    last = re.sub(r"[./]v\d+$", "", path).rpartition("/")[2]
    return re.sub(r"^go-|-go$|\W", "", last) or "package"

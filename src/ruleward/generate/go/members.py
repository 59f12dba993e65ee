"""The fields and methods of a type, promoted through embedding by Go's rules."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ruleward.generate.go.packages import Context, Program
from ruleward.model.go import UNKNOWN, GoField, GoMethod, GoType
from ruleward.model.grl import SCALARS, Method

_ERROR = GoMethod("error", Method("Error", 0, 0), ("string",))
_DEEPEST = 20


class Members(NamedTuple):
    """Unexported ones too. Types have their full names."""

    methods: dict[str, GoMethod]
    fields: dict[str, str]
    open: bool


class Shape(NamedTuple):
    """What a named type is made of."""

    declared: tuple[Context, GoType] | None  # a struct or an interface
    underlying: str = ""  # else the type that it is defined as, if that is known


def shape_of(program: Program, type_: str) -> Shape:
    for _ in range(_DEEPEST):
        declared = program.declaration(type_)
        if declared is None:
            return Shape(None, type_ if _is_plain(type_) else "")
        if declared[1].kind in ("struct", "interface"):
            return Shape(declared)
        type_ = program.qualify(declared[0], declared[1].target)
        if type_.startswith("*"):
            break
    return Shape(None)


def members_of(program: Program, type_: str) -> Members:
    """A method keeps `pointer` if it takes a pointer to `type_` to reach it."""
    members = Members({}, {}, open=False)
    level, seen, taken = [(type_.removeprefix("*"), False)], set[str](), set[str]()
    while level:
        methods: list[GoMethod] = []
        fields: list[GoField] = []
        below, unknown = [], False
        for name, behind_pointer in level:
            own_methods, own_fields, complete = _own(program, name)
            unknown |= not complete
            methods += map(_on_any_receiver, own_methods) if behind_pointer else own_methods
            fields += own_fields
            embedded = (field.type for field in own_fields if field.embedded)
            below += [(each.removeprefix("*"), behind_pointer or each[0] == "*") for each in embedded]
        # The shallowest wins, and two at one depth hide each other.
        uses = Counter([*(method.signature.name for method in methods), *(field.name for field in fields)])
        for method in methods:
            if uses[method.signature.name] == 1 and method.signature.name not in taken:
                members.methods[method.signature.name] = method
        for field in fields:  # Reflection finds a field even if a method hides it.
            members.fields.setdefault(field.name, field.type)
        if unknown:  # What it holds could hide anything that lies deeper.
            return members._replace(open=True)
        taken |= uses.keys()
        seen |= {name for name, _ in level}
        # Two copies are enough to hide each other; all of them would multiply with each level.
        copies = Counter(entry for entry in below if entry[0] not in seen)
        level = [entry for entry, count in copies.items() for _ in range(min(count, 2))]
    return members


def full_signature(program: Program, context: Context, method: GoMethod) -> GoMethod:
    params = tuple(program.qualify(context, param) for param in method.signature.params)
    results = tuple(program.qualify(context, result) for result in method.results)
    return method._replace(signature=method.signature._replace(params=params), results=results)


def _on_any_receiver(method: GoMethod) -> GoMethod:
    return method._replace(signature=method.signature._replace(pointer=False))


def _own(program: Program, type_: str) -> tuple[list[GoMethod], list[GoField], bool]:
    """The members of one level, and whether they are all of them."""
    shape, (package, name) = shape_of(program, type_), program.package_of(type_)
    if type_ == "error" or (shape.declared and shape.declared[1].kind == "interface"):
        return _interface(program, type_)
    if package is None or program.declaration(type_) is None:
        return [], [], bool(shape.underlying)
    versions: dict[str, set[GoMethod]] = defaultdict(set)
    for context, method in package.methods.get(name, ()):
        versions[method.signature.name].add(full_signature(program, context, method))
    methods = [
        same.pop() if len(same) == 1 else GoMethod(name, Method(method), (UNKNOWN,))
        for method, same in versions.items()
    ]
    if shape.declared is None:
        return methods, [], bool(shape.underlying) and not package.damaged
    context, struct = shape.declared
    fields = [field._replace(type=program.qualify(context, field.type)) for field in struct.fields]
    return methods, fields, not (package.damaged or context.package.damaged)


def _interface(program: Program, type_: str) -> tuple[list[GoMethod], list[GoField], bool]:
    """An interface's methods are all on one level, however many others it embeds."""
    methods: dict[str, GoMethod] = {}
    waiting, complete = [type_], True
    for name in waiting:
        declared = shape_of(program, name).declared
        if name == "error":
            methods["Error"] = _ERROR
        elif declared is None:
            complete &= name == "any"
        else:
            context, interface = declared
            complete &= not context.file.damaged
            for _, method in context.package.methods.get(interface.name, ()):
                methods[method.signature.name] = full_signature(program, context, method)
            embedded = (program.qualify(context, field.type) for field in interface.fields)
            waiting += [other for other in embedded if other not in waiting]
    return list(methods.values()), [], complete


def _is_plain(type_: str) -> bool:
    return type_ in SCALARS or type_.startswith(("[", "map["))

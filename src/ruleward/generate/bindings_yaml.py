"""Bindings as the YAML file that people commit: one line a member, so that a diff is easy to review."""

import yaml

from ruleward.model.grl import Bindings, Method, Surface

MARK = "Derived from Go source by `ruleward grl bindings`"
_HEADER = f"# {MARK}. Running it again keeps `path` and `deprecated` marks.\n"


class _OneLine(dict[str, object]):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _OneLine, lambda dumper, entry: dumper.represent_mapping("tag:yaml.org,2002:map", entry, flow_style=True)
)


def to_yaml(bindings: Bindings) -> str:
    sections = {
        "bindings": {fact.name: _methods(fact) for fact in bindings.facts},
        "fields": {fact.name: dict(fact.fields) for fact in bindings.facts if fact.fields is not None},
        "open": [fact.name for fact in bindings.facts if fact.open],
        "types": {surface.name: _type(surface) for surface in bindings.types},
    }
    filled = {name: section for name, section in sections.items() if section}
    return _HEADER + yaml.dump(filled, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10_000)


def _type(surface: Surface) -> dict[str, object]:
    entry = {"underlying": surface.underlying, "open": surface.open, "methods": _methods(surface)}
    fields = {} if surface.fields is None else {"fields": dict(surface.fields)}
    return {**{key: value for key, value in entry.items() if value}, **fields}


def _methods(surface: Surface) -> dict[str, _OneLine]:
    return {method.name: _method(method) for method in surface.methods}


def _method(method: Method) -> _OneLine:
    details = {
        "params": list(method.params),
        "returns": method.returns,
        "path": method.path,
        "deprecated": method.deprecated or method.deprecated == "",
        "pointer": method.pointer,
    }
    args = method.least if method.least == method.most else [method.least, method.most]
    return _OneLine(args=args, **{key: value for key, value in details.items() if value})

"""Keeps a pack within the format's limits, and says what that left out."""

import re
from collections.abc import Hashable
from typing import Any

from ruleward.model.digest import digest
from ruleward.readers.pack.schema import Pack

ID_LENGTH = 120
_SCHEMA = Pack.model_json_schema()


def most(section: str) -> int:
    return int(_SCHEMA["properties"][section]["maxItems"])


def fit(pack: dict[str, Any]) -> dict[str, Any]:
    """Clips each text and list to the length that the schema gives it."""
    cut: dict[str, int] = {}
    fitted = _fit(pack, _SCHEMA, "", cut)
    risks = fitted["context_control"]["residual_context_risk"]
    omissions = [f"The format's limit leaves out {count:,} of `{key}`." for key, count in cut.items()]
    risks[:] = (omissions + risks)[: _SCHEMA["$defs"]["Reference"]["properties"]["residual_risk"]["maxItems"]]
    return dict(fitted)


def short(name: str) -> str:
    """A name that fits an id, and stays apart from others that start alike."""
    return name if len(name) <= ID_LENGTH else f"{name[: ID_LENGTH - 9]}.{digest(name)[:8].upper()}"


class Ids:
    """Gives each thing an id of capitals, digits and `_.-`, as the format wants, and no two the same."""

    def __init__(self) -> None:
        self._given: dict[Hashable, str] = {}
        self._taken: set[str] = set()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._given

    def of(self, key: Hashable, name: str) -> str:
        if key not in self._given:
            wanted = re.sub(r"[^A-Z0-9_.-]+", ".", name.upper()).strip("_.-")
            if not wanted or short(wanted) in self._taken:
                wanted = f"{wanted or 'ID'}.{digest(repr(key))[:8].upper()}"
            self._given[key] = short(wanted)
            self._taken.add(short(wanted))
        return self._given[key]


def _fit(value: Any, schema: dict[str, Any], key: str, cut: dict[str, int]) -> Any:
    schema = _SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if isinstance(value, dict):
        return {name: _fit(item, schema["properties"][name], name, cut) for name, item in value.items()}
    if isinstance(value, list):
        if len(value) > schema["maxItems"]:
            cut[key] = cut.get(key, 0) + len(value) - schema["maxItems"]
        return [_fit(item, schema["items"], key, cut) for item in value[: schema["maxItems"]]]
    if isinstance(value, str):
        value = value.encode("utf-8", "replace").decode()  # a file's name need not be UTF-8
        limit = schema.get("maxLength", len(value))
        return value if len(value) <= limit else value[: limit - 1] + "…"
    return value

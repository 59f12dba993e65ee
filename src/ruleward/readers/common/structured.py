"""YAML and JSON that people write: loaded within limits, validated, and refused with a line."""

import json
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from ruleward.model.errors import Unreadable
from ruleward.model.limits import NESTING, YAML_NODES
from ruleward.readers.common.nearest import nearest
from ruleward.readers.common.text import decode, line_of, refuse_conflicts

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[str | int, ...]

_SAFE_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TOO_DEEP = Unreadable(f"the file nests deeper than the limit of {NESTING}", "Flatten it.")
_SMART_QUOTES = {"“": "”", "‘": "’"}
_SHAPES = {
    "model_type": "should be a mapping of keys to values",
    "dict_type": "should be a mapping of names to entries",
}


class Structured:
    """A loaded file, which remembers the line of each key and item."""

    def __init__(self, value: Any, lines: dict[Location, int], text: str) -> None:
        self.value, self._lines, self.text = value, lines, text

    def line(self, *location: str | int) -> int:
        """The line of the deepest part of `location` that the file has."""
        found: Location = ()
        for step in location:
            if (*found, step) in self._lines:
                found = (*found, step)
            elif step != 0:  # a list may be written as its only item
                break
        return self._lines.get(found, 1)

    def problems(self, model: type[BaseModel]) -> list[tuple[int, str]]:
        """The line and cause of each bad field."""
        try:
            model.model_validate({} if self.value is None else self.value)
        except ValidationError as error:
            return sorted({(self.line(*item["loc"]), _describe(item, model)) for item in error.errors()})
        return []

    def validate(self, model: type[Model]) -> Model:
        """Raises one error that lists every bad field."""
        try:
            return model.model_validate({} if self.value is None else self.value)
        except ValidationError:
            problems = self.problems(model)
        more = "".join(f"\n  line {line}: {cause}" for line, cause in problems[1:20])
        fix = "Correct these entries." if more else "Correct or remove this entry."
        raise Unreadable(problems[0][1] + more, fix, problems[0][0])


def load_yaml(data: bytes, numbers: bool = True) -> Structured:
    """Without `numbers`, they stay text as written: YAML would make 64 of `0100` and 1.1 of `1.10`."""
    text = _text(data)
    try:
        _refuse_excess(text)
        loader = _SAFE_LOADER(text)
        root = loader.get_single_node()
        lines = _index(root, numbers)
        return Structured(loader.construct_document(root) if root else None, lines, text)
    except yaml.MarkedYAMLError as error:
        raise _bad_yaml(error, text) from None
    except (yaml.YAMLError, ValueError) as error:
        raise Unreadable(f"not valid YAML: {str(error).splitlines()[0]}", "Correct that value.") from None


def load_json(data: bytes) -> Structured:
    text = _text(data)
    if not text.strip():
        raise Unreadable("the file is empty", "Restore its contents, or delete it.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        smart = text[error.pos : error.pos + 1] in _SMART_QUOTES
        fix = (
            "Use straight quotes."
            if smart
            else "Correct the JSON there: it allows no comment or trailing comma."
        )
        raise Unreadable(f"not valid JSON: {error.msg}", fix, error.lineno) from None
    except RecursionError:
        raise _TOO_DEEP from None
    except ValueError as error:
        raise Unreadable(f"not valid JSON: {error}", "Correct that value.") from None
    try:  # JSON is nearly always YAML too, which gives the lines.
        flow = text.replace("\t", " ")
        _refuse_excess(flow)
        return Structured(value, _index(yaml.compose(flow, _SAFE_LOADER)), text)
    except yaml.YAMLError:
        return Structured(value, {}, text)


def _text(data: bytes) -> str:
    text = decode(data).replace("\u00a0", " ")
    refuse_conflicts(text)
    if text.lstrip().startswith("```"):
        line = line_of(text, text.index("`"))
        raise Unreadable("the file is wrapped in a Markdown code fence", "Remove the ``` lines.", line)
    return text


def _bad_yaml(error: yaml.MarkedYAMLError, text: str) -> Unreadable:
    """The parser's own words seldom say which character it stopped at."""
    mark, problem = error.problem_mark, str(error.problem)
    rest = "".join(text.split("\n")[mark.line : mark.line + 1])[mark.column :] if mark else ""
    fix = "Check the indentation and brackets up to there, and quote a value that holds `: `."
    if rest.startswith("\t") or "tab character" in problem:
        problem, fix = "the line is indented with a tab", "Indent with spaces."
    elif "another document" in problem:
        problem, fix = "a second document starts here", "Remove the `---`, or split the file."
    elif "cannot start any token" in problem and rest:
        problem, fix = f"a bare value cannot start with {rest[0]!r}", "Put the value in quotes."
    elif "alias" in f"{error.context} {problem}":
        problem, fix = "`*` starts an alias, and this one names no anchor", "Put the value in quotes."
    return Unreadable(f"not valid YAML: {problem}", fix, mark.line + 1 if mark else 0)


def _refuse_excess(text: str) -> None:
    """Counts nodes from the event stream, aliases at their full size, before anything is built."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    count = 0
    for event in yaml.parse(text, _SAFE_LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor or ""] = YAML_NODES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor or ""] = count - start
            continue
        count += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > NESTING:
            raise _TOO_DEEP
        if count > YAML_NODES:
            raise Unreadable(f"the YAML expands past the limit of {YAML_NODES:,} nodes", "Use fewer aliases.")


def _index(root: yaml.Node | None, numbers: bool = True) -> dict[Location, int]:
    """Finds each entry's line, refuses a repeated key, and takes off quotes that an editor curled."""
    lines: dict[Location, int] = {}
    stack: list[tuple[Location, yaml.Node]] = [((), root)] if root else []
    seen = set()
    while stack:
        location, node = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.ScalarNode):
            _mend(node)
            continue
        for number, item in enumerate(node.value):
            key, value = item if isinstance(node, yaml.MappingNode) else (item, item)
            entry = (*location, str(key.value) if isinstance(node, yaml.MappingNode) else number)
            if entry in lines and entry[-1] != "<<":
                cause = f"`{entry[-1]}` is given twice, first on line {lines[entry]}"
                raise Unreadable(cause, "Keep one of the two.", key.start_mark.line + 1)
            lines[entry] = key.start_mark.line + 1
            for part in (key, value):
                if not numbers and part.tag.endswith((":int", ":float")):
                    part.tag = "tag:yaml.org,2002:str"
            stack.append((entry, value))
    return lines


def _mend(node: yaml.ScalarNode) -> None:
    if not node.style and len(node.value) > 1 and _SMART_QUOTES.get(node.value[0]) == node.value[-1]:
        node.value = node.value[1:-1]
    if node.tag.endswith(":timestamp"):
        try:
            yaml.constructor.SafeConstructor().construct_yaml_timestamp(node)
        except (ValueError, AttributeError):
            line = node.start_mark.line + 1
            raise Unreadable(f"{node.value} is not a date", "Give a real day, as YYYY-MM-DD.", line) from None


def _describe(error: Any, model: type[BaseModel]) -> str:
    name = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        meant = nearest(str(error["loc"][-1]), _keys_at(model, error["loc"][:-1]), cutoff=0)
        return f"unknown key `{name}`" + (f" (the nearest is `{meant}`)" if meant else "")
    if error["type"] == "missing":
        return f"`{name}` is missing"
    message = _SHAPES.get(error["type"], error["msg"])
    message = message.removeprefix("Value error, ").removeprefix("Input ")
    given = f", not {error['input']!r}" if isinstance(error["input"], str | int | float) else ""
    return f"`{name}`: {message}{given[:80]}" if name else f"the file {message}"


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for step in location:
        fields = {field.alias or name: field for name, field in model.model_fields.items()}
        if step in fields:
            model = _model_in(fields[str(step)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)

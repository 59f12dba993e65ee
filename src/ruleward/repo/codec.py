"""Named tuples as JSON arrays. The cache holds only data: the type says how to read it back."""

import json
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

Converter = Callable[[Any], Any]

# `json.dumps` builds an encoder for each call, which costs more than encoding a small row does.
_MAKE_ENCODER = getattr(json.encoder, "c_make_encoder", None)
_ENCODER = _MAKE_ENCODER and _MAKE_ENCODER(
    None, json.JSONEncoder().default, json.encoder.encode_basestring_ascii, None, ":", ",", False, False, True
)


def encode(value: object) -> str:
    return "".join(_ENCODER(value, 0)) if _ENCODER else json.dumps(value)


def decode_rows(stored: str, shape: Any) -> tuple[Any, ...]:
    convert, values = _converter(shape), json.loads(stored)
    return tuple(map(convert, values) if convert else values)


def rebuild(value: Any, shape: Any) -> Any:
    convert = _converter(shape)
    return convert(value) if convert else value


@cache
def _converter(shape: Any) -> Converter | None:
    """None for a type that JSON gives back as it was."""
    origin, members = get_origin(shape), get_args(shape)
    if hasattr(shape, "_fields"):
        return _record(shape, list(shape.__annotations__.values()))
    if origin is tuple and members[-1] is ...:
        item = _converter(members[0])
        return (lambda values: tuple(map(item, values))) if item else tuple
    if origin is tuple:
        return _record(tuple, list(members))
    if origin in (Union, UnionType):
        converters = [_converter(member) for member in members if member is not NoneType]
        if not any(converters):
            return None
        (inner,) = converters  # JSON could not tell two kinds of tuple apart
        return (lambda value: None if value is None else inner(value)) if inner else None
    return None


def _record(kind: Any, fields: list[Any]) -> Converter:
    nested = [(index, convert) for index, field in enumerate(fields) if (convert := _converter(field))]

    def build(values: list[Any]) -> Any:
        for index, convert in nested:
            values[index] = convert(values[index])
        return tuple.__new__(kind, values)

    return build

"""The bindings file: what the host program gives its rules to call."""

from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    field_validator,
    model_validator,
)

from ruleward.model.grl import Bindings, Method, Surface
from ruleward.readers.common.structured import load_yaml


def _counts(value: Any) -> Any:
    """One message for a bad count, where the union would give one for each of its arms."""
    least, most = value if isinstance(value, list) and len(value) == 2 else (value, value)
    counted = type(least) is int and least >= 0 and (most is None or (type(most) is int and most >= least))
    if value is not None and not counted:
        raise ValueError("should be a count, or [least, most] with null for no upper bound")
    return value


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class MethodEntry(_Strict):
    args: Annotated[
        NonNegativeInt | tuple[NonNegativeInt, NonNegativeInt | None] | None, BeforeValidator(_counts)
    ] = Field(None, description="A count, or [least, most] with null for no upper bound.")
    params: list[str] = Field([], description="The Go type of each parameter; the last may start with `...`.")
    returns: str = Field("", description="`map`, `list`, a Go type, or a name under `types`.")
    path: bool = Field(False, description="The first argument is a quoted path.")
    deprecated: bool | str = Field(False, description="The call to use in its place, or true.")
    pointer: bool = Field(False, description="Under `types`: the method has a pointer receiver.")

    @model_validator(mode="after")
    def _params_fit_args(self) -> Self:
        if any(param.startswith("...") for param in self.params[:-1]):
            raise ValueError("only the last of `params` can start with `...`")
        most = self.counts()[1]
        if self.params and not self.params[-1].startswith("...") and most != len(self.params):
            raise ValueError(f"`params` lists {len(self.params)} type(s), which does not fit `args`")
        return self

    def counts(self) -> tuple[int, int | None]:
        if self.args is not None:
            return (self.args, self.args) if isinstance(self.args, int) else self.args
        if self.params and not self.params[-1].startswith("..."):
            return len(self.params), len(self.params)
        return max(len(self.params) - 1, 0), None


class TypeEntry(_Strict):
    methods: dict[str, MethodEntry] = {}
    fields: dict[str, str] | None = Field(None, description="Every field, with its Go type.")
    open: bool = Field(False, description="It may have members that are not listed.")
    underlying: str = Field("", description="For a named string, number, slice or map: that type.")


class BindingsFile(_Strict):
    """The facts that a host program gives to its GRL rules."""

    model_config = ConfigDict(title="Ruleward GRL bindings")

    bindings: dict[str, dict[str, MethodEntry]] = Field(description="Each fact's methods, by its name.")
    fields: dict[str, dict[str, str]] = Field({}, description="Every field of a fact, with its Go type.")
    open: list[str] = Field([], description="Facts that may have members that are not listed.")
    types: dict[str, TypeEntry] = Field({}, description="The types of fields and results.")

    @field_validator("fields", "open")
    @classmethod
    def _name_facts(cls, names: Any, info: Any) -> Any:
        for name in names:
            if name not in info.data.get("bindings", names):
                raise ValueError(f"`{name}` is not listed under `bindings`")
        return names


def read_bindings(data: bytes) -> Bindings:
    file = load_yaml(data).validate(BindingsFile)
    facts = (
        Surface(name, _methods(methods), _fields(file.fields.get(name)), name in file.open)
        for name, methods in sorted(file.bindings.items())
    )
    types = (
        Surface(name, _methods(entry.methods), _fields(entry.fields), entry.open, entry.underlying)
        for name, entry in sorted(file.types.items())
    )
    return Bindings(tuple(facts), tuple(types))


def _methods(entries: dict[str, MethodEntry]) -> tuple[Method, ...]:
    return tuple(
        Method(
            name,
            *entry.counts(),
            params=tuple(entry.params),
            returns=entry.returns,
            path=entry.path,
            deprecated="" if entry.deprecated is True else entry.deprecated or None,
            pointer=entry.pointer,
        )
        for name, entry in sorted(entries.items())
    )


def _fields(fields: dict[str, str] | None) -> tuple[tuple[str, str], ...] | None:
    return None if fields is None else tuple(sorted(fields.items()))

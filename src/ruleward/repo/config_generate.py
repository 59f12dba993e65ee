"""The `generate` section of ruleward.yaml. Its code is copied into the suite; Ruleward never runs it."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Framework = Literal["vitest", "jest", "pytest"]


def _lines(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return [line for item in items for line in item.rstrip().split("\n")]
    return value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _one_line(code: str) -> str:
    return " ".join(line.strip() for line in code.strip().rstrip(";").split("\n"))


Lines = Annotated[list[str], BeforeValidator(_lines, json_schema_input_type=str | list[str])]
Expression = Annotated[str, AfterValidator(_one_line)]


class Shared(BaseModel):
    """What a rule takes from the section, unless it has its own."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    arrange: Lines = []
    """Statements that run before each call."""
    fixtures: Lines = []
    """Names of pytest fixtures that each case asks for."""
    rejected: Expression = ""
    """An expression on `result` that is true when the call was rejected."""
    raises: Expression = ""
    """The error that the call throws when it is rejected."""
    accepted: Expression = ""
    """An expression on `result` that is true when the call was accepted. The default is `rejected` negated."""

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: item for key, item in value.items() if item is not None or key not in cls.model_fields
            }
        return value

    @model_validator(mode="after")
    def _one_way_to_reject(self) -> "Shared":
        if self.rejected and self.raises:
            raise ValueError("give `rejected` or `raises`, not both")
        return self


class Binding(Shared):
    call: Expression = ""
    """For a rule with a threshold: the call, in which `value` is the number under test."""
    limit: Decimal | None = None
    """Which threshold `value` is, where the rule has several."""
    step: Decimal | None = Field(default=None, gt=0)
    """How far "just below" and "just above" are. The default is the last decimal place of the threshold."""
    happy_call: Expression = ""
    """The call of the happy path, for a rule with no threshold."""
    negative_call: Expression = ""
    """The call of the negative path, for a rule with no threshold."""
    applies: Expression = ""
    """For a rule that rejects nothing: an expression on `result` that is true when the rule took effect."""

    @model_validator(mode="after")
    def _can_be_called(self) -> "Binding":
        if not (self.call or self.happy_call or self.negative_call):
            raise ValueError("give a `call`, or a `happy_call` and a `negative_call`")
        if self.call and not re.search(r"\bvalue\b", "\n".join([self.call, *self.arrange])):
            raise ValueError(
                "`call` must use `value`; with no threshold, give `happy_call` and `negative_call`"
            )
        if self.applies and (self.rejected or self.raises or self.accepted):
            raise ValueError("`applies` stands in place of `rejected`, `raises` and `accepted`")
        return self


class Generate(Shared):
    framework: Annotated[Framework | None, BeforeValidator(_lower)] = None
    """The default is the one that the project uses."""
    out: str = ""
    """The file to write."""
    imports: Lines = []
    """Lines for the top of the file."""
    rules: dict[str, Binding] = {}
    """How to call the code, by rule id. The cases of any other rule are skipped."""

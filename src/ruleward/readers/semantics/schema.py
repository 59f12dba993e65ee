"""The semantics file as people write it. The descriptions are what an editor shows from the JSON Schema."""

import posixpath
import re
from datetime import date
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ruleward.model.semantics import Layer, ObjectCategory

VERSION = 1
_Item = TypeVar("_Item")
_ARROW = re.compile(r"-+>|=>|→")


class _AlsoAlone:
    """Tells the JSON Schema that a list may be written as its only item."""

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Any:
        schema = handler(core)
        return {"anyOf": [schema, schema["items"]]}


class _AlsoText:
    """Tells the JSON Schema that a mapping has a short form."""

    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Any:
        return {"anyOf": [handler(core), {"type": "string"}]}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _split(value: Any) -> Any:
    if isinstance(value, str):
        return [name for name in value.split(",") if name.strip()] or [value]
    return _listed(value)


def _as_text(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("needs quotes, because YAML reads on, off, yes and no as true or false")
    return str(value) if isinstance(value, date) else value


def _as_choice(value: Any) -> Any:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _as_day(value: Any) -> Any:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("should be a day such as 2026-06-30") from None


Many = Annotated[list[_Item], BeforeValidator(_listed), _AlsoAlone()]
Text = Annotated[str, Field(min_length=1), BeforeValidator(_as_text)]
Names = Annotated[list[Text], BeforeValidator(_split), _AlsoAlone()]
Day = Annotated[date, BeforeValidator(_as_day)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        """A key with nothing after it is as good as absent."""
        if isinstance(value, dict):
            return {k: v for k, v in value.items() if v is not None or k not in cls._keys()}
        return {} if value is None else cls._expand(value) if isinstance(value, str) else value

    @classmethod
    def _expand(cls, text: str) -> Any:
        return text

    @classmethod
    def _keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]


class Place(Entry):
    """Somewhere in the repository. The short form is the text of `at`."""

    at: Text = Field(description="`path` or `path::Symbol`, from the folder of ruleward.yaml.")
    quote: Text = Field("", description="Words that must stand there, whatever their spacing.")

    @classmethod
    def _expand(cls, text: str) -> Any:
        return {"at": text}

    @field_validator("at")
    @classmethod
    def _relative(cls, at: str) -> str:
        path = path_of(at)
        if path == "." or path.startswith(("/", "~")) or path[1:3] == ":/":
            raise ValueError("should start with a path from the folder of ruleward.yaml")
        return at


def path_of(at: str) -> str:
    return posixpath.normpath(at.partition("::")[0].strip().replace("\\", "/"))


AnyPlace = Annotated[Place, _AlsoText()]


class Term(Entry):
    """A word of the business. The short form is its meaning."""

    meaning: Text
    rejected: Names = Field([], description="Synonyms that the team has decided not to use.")
    context: Text = Field("", description="The part of the business that owns the word.")
    source: AnyPlace | None = Field(None, description="Where it is defined.")

    @classmethod
    def _expand(cls, text: str) -> Any:
        return {"meaning": text}


class BusinessObject(Entry):
    category: Annotated[ObjectCategory, BeforeValidator(_as_choice)] = "unknown"
    owner: Text = ""
    identity: Text = Field("", description="What tells one from another.")
    lifecycle: Text = ""
    code: Many[AnyPlace] = Field([], description="The types that model it.")


class Effective(Entry):
    start: Day | None = Field(None, alias="from")
    to: Day | None = None
    timezone: Text = ""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start and self.to and self.start > self.to:
            raise ValueError("ends before it starts")
        return self


class Rule(Entry):
    """What a rule's sentence does not say. The sentence itself stays in its document."""

    owner: Text = Field("", description="Who approves a change to it.")
    layer: Annotated[Layer, BeforeValidator(_as_choice)] = Field(
        "not_decided", description="The layer that has authority over it."
    )
    enforced_at: Many[AnyPlace] = Field([], description="The code that decides.")
    previewed_at: Many[AnyPlace] = Field(
        [], description="Code that shows the decision early, as a form does."
    )
    defended_at: Many[AnyPlace] = Field([], description="A second line, such as a database constraint.")
    audited_at: Many[AnyPlace] = Field([], description="Code that records the decision.")
    entry_points: Many[AnyPlace] = Field([], description="The routes, jobs and commands that reach it.")
    reason_codes: Names = Field([], description="Each must occur in a file that the rule names.")
    effective: Effective = Field(default_factory=lambda: Effective.model_validate({}))
    risk: Many[Text] = Field([], description="Why it is high-risk, where its sentence does not show that.")
    residual_risk: Many[Text] = Field([], description="What the tests do not prove.")

    @model_validator(mode="after")
    def _checkable(self) -> Self:
        if self.reason_codes and not self.enforced_at:
            raise ValueError("has `reason_codes`, so it needs `enforced_at`, the code that gives them")
        return self


class Transition(Entry):
    """A step between states. The short form is `FROM -> TO`."""

    source: Names = Field(alias="from")
    to: Names
    trigger: Text = ""
    actor: Text = Field("", description="Who takes the step, or tries to.")
    guards: Names = Field([], description="The ids of the rules that decide it.")
    reason_code: Text = ""
    test: Many[AnyPlace] = Field([], description="`path::name` of a test. A forbidden step needs one.")

    @classmethod
    def _expand(cls, text: str) -> Any:
        ends = _ARROW.split(text)
        if len(ends) != 2:
            raise ValueError("should be `FROM -> TO`, or a mapping with `from` and `to`")
        return {"from": ends[0], "to": ends[1]}

    @field_validator("source", "to")
    @classmethod
    def _named(cls, states: list[str]) -> list[str]:
        if any("*" in state for state in states):
            raise ValueError("takes no wildcard, and should list the states by name")
        return states


class Workflow(Entry):
    owner: Text = ""
    enum: AnyPlace | None = Field(None, description="`path::Name` of the status enum.")
    ignore: Names = Field([], description="Members of the enum that are no states, such as UNSPECIFIED.")
    initial: Text = ""
    allowed: Many[Annotated[Transition, _AlsoText()]]
    forbidden: Many[Annotated[Transition, _AlsoText()]] = []


class GoldenCase(Entry):
    """An example that the business has agreed, and the test that runs it."""

    rules: Names = []
    reason_codes: Names = []
    given: Many[Text] = []
    when: Text = ""
    then: Many[Text] = []
    test: Many[AnyPlace] = Field(description="`path::name` of the test.")


class Note(Entry):
    """Something to remember. It selects what to read and never proves a fact. The short form is its text."""

    text: Text
    rules: Names = Field([], description="The ids of the rules that it is about.")
    source: AnyPlace | None = Field(None, description="What bears it out.")
    rejected: bool = Field(False, description="It was found to be wrong, and is kept as a warning.")

    @classmethod
    def _expand(cls, text: str) -> Any:
        return {"text": text}


class SemanticsFile(Entry):
    """Ruleward's semantics file: vocabulary, objects, rules, workflows, golden cases and notes."""

    version: Literal[1, "1"] = Field(description="The version of this format.")
    owner: Text = Field("", description="Owns every rule, object and workflow that names no other owner.")
    vocabulary: dict[Text, Annotated[Term, _AlsoText()]] = {}
    objects: dict[Text, BusinessObject] = {}
    rules: dict[Text, Rule] = Field({}, description="By the rule's id in the catalog.")
    workflows: dict[Text, Workflow] = {}
    golden_cases: dict[Text, GoldenCase] = {}
    notes: Many[Annotated[Note, _AlsoText()]] = []

"""The glossary: business terms for COBOL names."""

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ruleward.model.errors import Unreadable
from ruleward.readers.common.structured import load_yaml


class Term(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    display_name: str = Field(alias="displayName", min_length=1, description="What statements call it.")
    java_name: str | None = Field(None, alias="javaName", description="Its name in a rewrite; not used here.")
    description: str | None = None


class GlossaryFile(BaseModel):
    """Business terms for COBOL data items, 88-levels and files."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    terms: dict[str, Term] = Field(description="By COBOL name, in any letter case.")

    @field_validator("terms", mode="before")
    @classmethod
    def _allow_none(cls, terms: object) -> object:
        return {} if terms is None else terms


def read_glossary(data: bytes) -> tuple[tuple[str, str], ...]:
    """Pairs of an upper-case name and its display name."""
    loaded = load_yaml(data)
    terms: dict[str, str] = {}
    for name, term in loaded.validate(GlossaryFile).terms.items():
        if name.strip().upper() in terms:
            cause = f"`{name}` is given twice: COBOL names match in any letter case"
            raise Unreadable(cause, "Keep one of the two.", loaded.line("terms", name))
        terms[name.strip().upper()] = " ".join(term.display_name.split())
    return tuple(sorted(terms.items()))

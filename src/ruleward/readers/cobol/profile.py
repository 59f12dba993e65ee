"""A profile that the user passes. It is verified against the source, and trusted for nothing more."""

from typing import NamedTuple

from pydantic import BaseModel, Field

from ruleward.model.cobol import SCHEMA_VERSION, Ranges
from ruleward.model.errors import Unreadable
from ruleward.readers.common.structured import load_json


class Profile(NamedTuple):
    sha256: str
    ranges: Ranges


class _Source(BaseModel):
    sha256: str


class _Paragraph(BaseModel):
    name: str
    start: int = Field(alias="startLine")
    end: int = Field(alias="endLine")


class _Procedure(BaseModel):
    paragraphs: list[_Paragraph]


class _Profile(BaseModel):
    source: _Source
    procedure: _Procedure


def read_profile(data: bytes) -> Profile:
    try:
        loaded = load_json(data)
        version = loaded.value.get("schemaVersion") if isinstance(loaded.value, dict) else None
        if version != SCHEMA_VERSION:
            cause = f'schemaVersion is {"missing" if version is None else repr(version)}, and must be "{SCHEMA_VERSION}"'
            raise Unreadable(cause, "Make the profile again.", loaded.line("schemaVersion"))
        profile = loaded.validate(_Profile)
    except Unreadable as error:
        raise Unreadable(f"E-PROFILE-SCHEMA: {error.cause}", error.fix, error.line) from None
    ranges: Ranges = {}
    for paragraph in profile.procedure.paragraphs:
        ranges.setdefault(paragraph.name.upper(), []).append((paragraph.start, paragraph.end))
    return Profile(profile.source.sha256.lower(), ranges)

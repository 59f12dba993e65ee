"""Validates `ruleward.yaml` and the VibeFlow inputs. It is imported only when one of them has changed."""

import datetime
import posixpath
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, RootModel, model_validator

from ruleward.model.errors import Unreadable
from ruleward.model.rules import Priority
from ruleward.model.settings import CobolSettings, Domain, GrlSettings, Hint, RiskTolerance, Settings
from ruleward.readers.common.structured import Structured, load_json, load_yaml
from ruleward.repo.config_generate import Generate
from ruleward.repo.paths import folder_of, literal


def _lower(value: Any) -> Any:
    return value.strip().lower().replace("ecommerce", "e-commerce") if isinstance(value, str) else value


def _upper(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


Strings = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _skip_empty(cls, value: Any) -> Any:
        """A key whose entries are all commented out is as good as absent."""
        if not isinstance(value, dict):
            return value
        return {key: item for key, item in value.items() if item is not None or key not in cls.model_fields}


class HintEntry(Section):
    priority: Annotated[Priority, BeforeValidator(_upper)]
    why: str = ""
    """Why the rule is excused. Every report shows it."""
    until: datetime.date | None = None
    """The last day on which the hint holds."""

    @model_validator(mode="after")
    def _explain_the_end(self) -> "HintEntry":
        if self.until and not self.why.strip():
            raise ValueError("a hint with `until` needs a `why`")
        return self


def _spell_out(value: Any) -> Any:
    return value if isinstance(value, dict) else {"priority": value}


Hints = dict[
    str, Annotated[HintEntry, BeforeValidator(_spell_out, json_schema_input_type=Priority | HintEntry)]
]


class Statuses(Section):
    draft: Strings = []
    """Values of a status column or field whose rules are listed but not gated."""
    superseded: Strings = []
    """Values whose rules are retired."""


class Grl(Section):
    bindings: str = ""
    """The YAML file that lists the methods that rules may call."""
    deep: bool = False
    """Also check built-in functions, literal types, fields and Retract targets."""
    sets: dict[str, Strings] = {}
    """Globs of the files that load together, by the set's name."""


class Cobol(Section):
    copybook_dirs: Strings = []
    """Folders to search first for copybooks."""
    glossary: str = ""
    """The YAML file that gives data names their business names."""


class ConfigFile(Section):
    """Settings for the folder that holds the file. Paths and globs start at that folder."""

    model_config = ConfigDict(title="ruleward.yaml")

    domain: Annotated[Domain, BeforeValidator(_lower)] = "general"
    """Decides the priority of rules that have no tag or hint."""
    risk_tolerance: Annotated[RiskTolerance, BeforeValidator(_lower)] = "medium"
    """How many weak and orphan findings pass: 0, 3 or 6."""
    inherited: Annotated[Literal["block", "warn"], BeforeValidator(_lower)] = "block"
    """With `warn`, findings that the base had too do not count toward the verdict."""
    documents: Strings | None = None
    """Globs of the Markdown files that hold rules, in place of the defaults."""
    tests: Strings | None = None
    """Globs of the test files, in place of each language's conventions."""
    exclude: Strings = []
    """Globs of files that are never read."""
    priorities: Hints = {}
    """Priorities by rule id. They win over tags and defaults."""
    statuses: Statuses = Statuses()
    grl: Grl = Grl()
    cobol: Cobol = Cobol()
    semantics: str = ""
    """The file of vocabulary, owners, workflows and golden cases."""
    generate: Generate = Generate()
    """How `ruleward tests` calls the code."""


def read_config(data: bytes, path: str) -> Settings:
    loaded = load_yaml(data)
    config, folder = loaded.validate(ConfigFile), folder_of(path)

    def place(name: str, *location: str, glob: bool = False) -> str:
        joined = posixpath.normpath(
            (literal(folder) if glob else folder) + name.replace("\\", "/").lstrip("/")
        )
        if joined.split("/")[0] == "..":
            fix = "Give a path from this file's folder to somewhere in the repository."
            raise Unreadable(f"`{name}` leads out of the repository", fix, loaded.line(*location))
        return "" if not name else "**" if glob and joined == "." else joined

    def globs(names: list[str], *location: str) -> tuple[str, ...]:
        if negated := next((name for name in names if name.startswith("!")), None):
            fix = "List what to leave out under `exclude`, without the `!`."
            raise Unreadable(
                f"the glob `{negated}` is negated, which is not supported", fix, loaded.line(*location)
            )
        return tuple(place(name, *location, glob=True) for name in names)

    sets = tuple((name, globs(files, "grl", "sets", name)) for name, files in config.grl.sets.items())
    copybooks = tuple(place(name, "cobol", "copybook_dirs") for name in config.cobol.copybook_dirs)
    return Settings(
        path=path,
        domain=config.domain if "domain" in config.model_fields_set else None,
        risk_tolerance=config.risk_tolerance,
        inherited=config.inherited,
        documents=None if config.documents is None else globs(config.documents, "documents"),
        tests=None if config.tests is None else globs(config.tests, "tests"),
        exclude=globs(config.exclude, "exclude"),
        hints=_hints(config.priorities, path, loaded, "priorities"),
        draft_statuses=tuple(status.casefold() for status in config.statuses.draft),
        retired_statuses=tuple(status.casefold() for status in config.statuses.superseded),
        grl=GrlSettings(place(config.grl.bindings, "grl", "bindings"), config.grl.deep, sets),
        cobol=CobolSettings(copybooks, place(config.cobol.glossary, "cobol", "glossary")),
        semantics=place(config.semantics, "semantics"),
        generate=config.generate.model_dump_json(exclude_unset=True)
        if config.generate.model_fields_set
        else "",
    )


def read_hints(data: bytes, path: str) -> Settings:
    """`priority-hints.json`, as the settings that it adds."""
    loaded = load_json(data)
    return Settings(hints=_hints(loaded.validate(RootModel[Hints]).root, path, loaded))


def read_vibeflow(data: bytes, path: str) -> Settings:
    """`vibeflow.config.json`, of which only the domain is ours to read."""
    loaded = load_json(data)
    domain = _lower(loaded.value.get("domain")) if isinstance(loaded.value, dict) else None
    if domain is not None and domain not in get_args(Domain):
        fix = f"Use one of {', '.join(get_args(Domain))}."
        raise Unreadable(f"`domain` is {domain!r}, which Ruleward does not know", fix, loaded.line("domain"))
    return Settings(domains=((folder_of(path), domain),) if domain else ())


def _hints(entries: dict[str, HintEntry], path: str, loaded: Structured, *under: str) -> tuple[Hint, ...]:
    return tuple(
        Hint(rule, entry.priority, entry.why, str(entry.until or ""), path, loaded.line(*under, rule))
        for rule, entry in entries.items()
    )

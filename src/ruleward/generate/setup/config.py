"""The text of a new ruleward.yaml."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.model.settings import Domain


class Config(NamedTuple):
    domain: Domain | None = None  # None leaves it to vibeflow.config.json
    documents: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    ratchet: bool = False

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in _lines(self))


def _lines(config: Config) -> Iterator[str]:
    yield from ("# Ruleward's settings. `ruleward schema config` describes every key.", "")
    yield "# Sets the priority of rules that have no tag: general, financial, healthcare or e-commerce."
    yield (
        f"domain: {config.domain}"
        if config.domain
        else "# domain: general  (vibeflow.config.json gives it now)"
    )
    yield from _list(
        "documents", config.documents, "Only these are read for rules, so list each new document here."
    )
    yield from _list("tests", config.tests, "Only these are read for tests.")
    if config.ratchet:
        yield ""
        yield "# The ratchet: findings that were there before a change are warnings, and only new ones block."
        yield "# Remove this once `ruleward check` says APPROVED."
        yield "inherited: warn"
    yield from (
        "",
        "# Priorities by id. A P0 rule blocks when no test cites it.",
        "# priorities:",
        "#   FR-001: P0",
    )


def _list(key: str, globs: Sequence[str], comment: str) -> Iterator[str]:
    if globs:
        yield from ("", f"# {comment}", f"{key}:")
        yield from (f"  - {json.dumps(glob, ensure_ascii=not glob.isprintable())}" for glob in globs)

"""Runs the pipeline. With the model, this is the Python API."""

from collections.abc import Callable
from typing import TypeVar

from ruleward.catalog.entries import entries
from ruleward.catalog.tables import RULES
from ruleward.catalog.view import Change, View
from ruleward.model.categories import REFUSALS
from ruleward.model.verdict import Catalog, Report
from ruleward.pipeline.judgement import judge
from ruleward.pipeline.preconditions import findings_of, raise_problems, require_catalog
from ruleward.pipeline.request import Request, Target, locate
from ruleward.pipeline.views import with_views

__all__ = ["Request", "catalog", "check", "survey"]

T = TypeVar("T")

_WORK_TREE = Request()


def check(request: Request = _WORK_TREE) -> Report:
    """The verdict and its findings. Raises `CannotCheck` when there can be none."""
    target = locate(request)
    return with_views(request, target, lambda change: judge(request, target, change))


def catalog(request: Request = _WORK_TREE) -> Catalog:
    """Every rule, with the tests that cite it."""
    target = locate(request)
    return with_views(request, target, lambda change: catalog_of(change.head, target))


def survey(request: Request = _WORK_TREE) -> tuple[Report, Catalog]:
    """Both of the above, from one run."""
    target = locate(request)
    return with_views(
        request, target, lambda change: (judge(request, target, change), catalog_of(change.head, target))
    )


def inspect(request: Request, work: Callable[[Change], T]) -> T:
    """For our own commands: calls `work`, perhaps twice, with a base and a head that may hold no rules."""
    target = locate(request)

    def checked(change: Change) -> T:
        raise_problems(change.head, target)
        return work(change)

    return with_views(request, target, checked)


def catalog_of(view: View, target: Target) -> Catalog:
    findings, part = findings_of(view), view.layout.scope_of(target.folder)
    require_catalog(view, target, findings)
    listed = [
        entry for key in sorted(view.keys(RULES.name)) if key.startswith(part) for entry in entries(view, key)
    ]
    listed.sort(key=lambda entry: (entry.rule.source.path, entry.rule.source.line))
    return Catalog(
        entries=tuple(entry for entry in listed if not entry.rule.filtered),
        filtered=tuple(entry.rule for entry in listed if entry.rule.filtered),
        problems=tuple(f for f in findings if f.category in REFUSALS and f.path.startswith(part)),
    )

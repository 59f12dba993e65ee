"""Builds the base and the head of a request, on top of the cache where there is one."""

import gc
import os
from collections.abc import Callable
from typing import TypeVar

from ruleward.catalog.view import FILES, Change, View
from ruleward.model.errors import CannotCheck
from ruleward.pipeline.advance import advance
from ruleward.pipeline.request import Request, Target
from ruleward.repo.blobs import Blobs
from ruleward.repo.cache import Cache, CacheFailure, discard, open_cache
from ruleward.repo.facts import Facts
from ruleward.repo.snapshots import Delta, between_trees

T = TypeVar("T")


def with_views(request: Request, target: Target, work: Callable[[Change], T]) -> T:
    """`work` runs again if the cache breaks under it, so it must write nothing."""
    folder = request.cache_dir or os.path.join(target.git.common_dir, "ruleward")
    cache = open_cache(folder) if request.cache and target.base_tree else None
    collecting = gc.isenabled()
    gc.disable()  # rows hold no cycles, and walking them all again and again takes a third of a cold run
    try:
        if cache:
            try:
                return _run(request, target, cache, work)
            except CacheFailure:
                discard(cache.path)
            finally:
                cache.close()
        return _run(request, target, None, work)
    finally:
        if collecting:
            gc.enable()


def _run(request: Request, target: Target, cache: Cache | None, work: Callable[[Change], T]) -> T:
    facts = Facts(Blobs(target.git), cache)
    # PATHs give another catalog than the repository's own, so only their facts are cached.
    known, delta = _from_known_tree(target, None if target.paths else cache)
    base = View(known, facts)
    head = View(base, facts, before=base)
    try:
        advance(base, delta, target.paths, request.only_rules)
        try:
            advance(head, target.delta, target.paths, request.only_rules)
            return work(Change(base, head))
        finally:
            if cache:
                _save(cache, base, None if target.paths else target.base_tree)
    finally:
        facts.close()


def _from_known_tree(target: Target, cache: Cache | None) -> tuple[Cache | None, Delta]:
    git = target.git
    if cache and cache.tree.isalnum():
        try:
            return cache, between_trees(git, cache.tree, target.base_tree)
        except CannotCheck:  # git has pruned that tree, or this clone never had it
            pass
    return None, between_trees(git, git.empty_tree, target.base_tree) if target.base_tree else {}


def _save(cache: Cache, base: View, tree: str | None) -> None:
    if tree and (base.changed or tree != cache.tree):
        cache.save_rows(tree, base.stored_rows(), replace=base.parent is None)
    if facts := base.facts.unsaved():
        cache.save_facts(facts)
        cache.prune(lambda: {sources[0].oid for sources in base.scan(FILES).values()})

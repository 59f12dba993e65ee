"""Runs readers, once for any content."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain, groupby
from typing import Any, Generic, NamedTuple, TypeVar, cast

from ruleward.model.digest import digest
from ruleward.model.errors import Unreadable
from ruleward.model.limits import FILE_BYTES, NESTING
from ruleward.model.source import Source
from ruleward.repo.blobs import ON_DISK, Blobs
from ruleward.repo.cache import Cache, StoredFact
from ruleward.repo.codec import encode, rebuild
from ruleward.repo.git import Git

T = TypeVar("T")

_WORTH_A_POOL = 48  # files; below this, starting workers costs more than it saves


class Reader(NamedTuple, Generic[T]):
    """Names a pure function of a file's bytes, which is imported only when it has to run."""

    function: str  # "readers.prd.document:read_document"
    facts: type[T]
    limit: int = FILE_BYTES

    def on(
        self, source: Source, *args: str, includes: Iterable[tuple[str, Source]] | None = None
    ) -> "Job[T]":
        """Calls `function(data, *args)`, adding `includes={name: bytes}` if any are given."""
        named = None if includes is None else tuple((name, other.oid) for name, other in includes)
        return Job(self, source, args, named)


class Job(NamedTuple, Generic[T]):
    reader: Reader[T]
    source: Source
    args: tuple[str, ...]
    includes: tuple[tuple[str, str], ...] | None

    @property
    def key(self) -> str:
        return digest(self.reader.function, self.source.oid, repr((self.args, self.includes)), size=16)


class Refused(Unreadable):
    """A reader's refusal, with the file that it refused."""

    def __init__(self, source: Source, cause: str, fix: str, line: int = 0) -> None:
        super().__init__(cause, fix, line)
        self.source = source


class Facts:
    def __init__(self, blobs: Blobs, cache: Cache | None) -> None:
        self.blobs, self._cache = blobs, cache
        self._fresh: dict[str, tuple[str, str]] = {}  # the oid and JSON of what this run has read
        self._recent: dict[str, Any] = {}
        self._awaited: set[str] = set()  # being parsed by the workers
        self._arrivals: list[Generator[str, None, None]] = []

    def read(self, job: Job[T]) -> T:
        key = job.key
        if key not in self._recent:
            if len(self._recent) > 512:
                self._recent.clear()
            while key in self._awaited and self._arrivals:  # after a worker's error, the rest never arrive
                if next(self._arrivals[0], None) is None:
                    del self._arrivals[0]
            text = self._stored(key) or self._keep(key, job, next(_run(self.blobs, [job])))
            refusal, value = json.loads(text)
            self._recent[key] = refusal, None if refusal else rebuild(value, job.reader.facts)
        refusal, facts = self._recent[key]
        if refusal:
            raise Refused(job.source, *refusal)
        return cast(T, facts)

    def read_ahead(self, jobs: Iterable[Job[Any]]) -> None:
        """Has what `read` will be asked for parsed on all cores, while the caller joins what has arrived."""
        keyed = {job.key: job for job in jobs}
        missing = {
            key: job for key, job in keyed.items() if key not in self._awaited and not self._stored(key)
        }
        if len(missing) >= _WORTH_A_POOL:
            self._awaited.update(missing)
            self._arrivals.append(self._parse_in_parallel(missing))

    def finish(self) -> None:
        """Takes in all that the workers were given, and lets them go."""
        for _ in chain.from_iterable(self._arrivals):
            pass

    def close(self) -> None:
        for arrivals in self._arrivals:
            arrivals.close()
        self.blobs.close()

    def unsaved(self) -> list[StoredFact]:
        return [(key, oid, text) for key, (oid, text) in self._fresh.items() if oid]

    def _parse_in_parallel(self, jobs: dict[str, Job[Any]]) -> Generator[str, None, None]:
        from ruleward.repo.parallel import cores, parallel_map

        batches = []
        for function, group in groupby(jobs.values(), lambda job: job.reader.function):
            load(function)  # imported once, before the workers are forked
            alike = list(group)
            size = min(120, 1 + len(alike) // (2 * cores()))
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        work = [(self.blobs.git, self._on_disk(batch), batch) for batch in batches]
        texts = chain.from_iterable(parallel_map(_run_batch, work, f"Reading {len(jobs):,} files"))
        for text, (key, job) in zip(texts, jobs.items(), strict=True):
            self._keep(key, job, text)
            self._awaited.remove(key)
            yield key

    def _stored(self, key: str) -> str | None:
        return self._fresh[key][1] if key in self._fresh else self._cache.fact(key) if self._cache else None

    def _keep(self, key: str, job: Job[Any], text: str) -> str:
        unhashed = any(ON_DISK in oid for oid in _oids(job))
        self._fresh[key] = "" if unhashed else job.source.oid, text
        return text

    def _on_disk(self, jobs: Sequence[Job[Any]]) -> dict[str, str]:
        paths = self.blobs.on_disk
        return {oid: paths[oid] for job in jobs for oid in _oids(job) if oid in paths}


def load(name: str) -> Any:
    """The object that "package.module:name" names, below `ruleward`."""
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"ruleward.{module}"), attribute)


def _oids(job: Job[Any]) -> list[str]:
    return [job.source.oid, *(oid for _, oid in job.includes or ())]


def _run_batch(work: tuple[Git, dict[str, str], list[Job[Any]]]) -> list[str]:
    git, on_disk, jobs = work
    blobs = Blobs(git, on_disk)
    try:
        return list(_run(blobs, jobs))
    finally:
        blobs.close()


def _run(blobs: Blobs, jobs: Sequence[Job[Any]]) -> Iterator[str]:
    for limit, group in groupby(jobs, lambda job: job.reader.limit):
        alike = list(group)
        for job, data in zip(alike, blobs.read_many([job.source.oid for job in alike], limit), strict=True):
            try:
                yield encode((None, _call(blobs, job, data)))
            except Unreadable as refusal:
                yield encode(((refusal.cause, refusal.fix, refusal.line), None))


def _call(blobs: Blobs, job: Job[Any], data: bytes | Unreadable) -> object:
    if isinstance(data, Unreadable):
        raise data
    extra = {}
    if job.includes is not None:
        extra["includes"] = {name: blobs.read(oid, job.reader.limit) for name, oid in job.includes}
    try:
        return load(job.reader.function)(data, *job.args, **extra)
    except RecursionError:
        raise Unreadable(f"the file nests deeper than the limit of {NESTING}", "Flatten it.") from None

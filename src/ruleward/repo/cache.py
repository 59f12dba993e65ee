"""The SQLite cache: facts by content, and the joined rows of one known tree.

It may be missing, locked, read-only or damaged at any moment, and that costs only time.
"""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ruleward.repo.version import code_version

StoredRow = tuple[str, str, str, str | None]  # table, key, owner, and JSON or None to delete
StoredFact = tuple[str, str, str]  # key, oid, JSON

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS rows (tbl, key, owner, value, crc, PRIMARY KEY (tbl, key, owner)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS facts (id INTEGER PRIMARY KEY, key UNIQUE, oid, value, crc);
CREATE TABLE IF NOT EXISTS meta (name PRIMARY KEY, value) WITHOUT ROWID;
PRAGMA user_version = 1;
"""
_VERSIONS_KEPT = 3  # a hook's own environment and the user's install often differ
SPARE_FACTS = 5000  # kept beyond those of the known tree, so that switching branches stays warm
# We leave the file's time on a multiple of this. Any other time means that something else wrote to it, or that a
# run was cut short, and only then is it worth checking the whole file.
_STAMP = 64 * 10**9


class CacheFailure(Exception):
    """The cache broke in the middle of a run, which must start again without it."""


class Cache:
    """Reads see one consistent state from opening to `save`, whatever other runs write."""

    def __init__(self, path: str) -> None:
        self.path = path
        untouched = os.path.exists(path) and os.stat(path).st_mtime_ns % _STAMP == 0
        self._db = sqlite3.connect(path, timeout=0.2, isolation_level=None)
        try:
            if not self._db.execute("PRAGMA user_version").fetchone()[0]:
                self._db.executescript(_SCHEMA)
            self._db.executescript("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0; BEGIN")
            self._meta: dict[str, Any] = dict(self._db.execute("SELECT name, value FROM meta"))
            if not untouched:
                self._verify()
        except (sqlite3.Error, UnicodeDecodeError):
            self._db.close()
            raise
        self.tree = str(self._meta.get("tree", ""))

    def cell(self, table: str, key: str) -> list[tuple[str, str]]:
        rows = self._select(
            "SELECT owner, value, crc FROM rows WHERE tbl = ? AND key = ?", table, _stored(key)
        )
        return [(by := _text(owner), _checked(value, crc, table + key + by)) for owner, value, crc in rows]

    def table(self, table: str) -> list[tuple[str, str, str]]:
        rows = self._select("SELECT key, owner, value, crc FROM rows WHERE tbl = ?", table)
        return [
            (name := _text(key), by := _text(owner), _checked(value, crc, table + name + by))
            for key, owner, value, crc in rows
        ]

    def count(self, table: str, key: str) -> int:
        return int(
            self._select("SELECT count(*) FROM rows WHERE tbl = ? AND key = ?", table, _stored(key))[0][0]
        )

    def row(self, table: str, key: str, owner: str) -> str | None:
        query = "SELECT value, crc FROM rows WHERE tbl = ? AND key = ? AND owner = ?"
        rows = self._select(query, table, _stored(key), _stored(owner))
        return _checked(rows[0][0], rows[0][1], table + key + owner) if rows else None

    def fact(self, key: str) -> str | None:
        rows = self._select("SELECT value, crc FROM facts WHERE key = ?", key)
        return _checked(rows[0][0], rows[0][1], key) if rows else None

    def save_rows(self, tree: str, rows: Iterable[StoredRow], replace: bool) -> None:
        """Moves the known tree on, unless another run wrote first: SQLite then refuses."""
        with self._writing():
            if replace:
                self._db.execute("DELETE FROM rows")
            gone: list[tuple[object, ...]] = []
            self._db.executemany("REPLACE INTO rows VALUES (?, ?, ?, ?, ?)", _present(rows, gone))
            self._db.executemany("DELETE FROM rows WHERE tbl = ? AND key = ? AND owner = ?", gone)
            self._db.execute("REPLACE INTO meta VALUES ('tree', ?)", (tree,))

    def save_facts(self, facts: Iterable[StoredFact]) -> None:
        with self._writing():
            rows = ((key, oid, value, _checksum(key + value)) for key, oid, value in facts)
            self._db.executemany(
                "INSERT OR IGNORE INTO facts (key, oid, value, crc) VALUES (?, ?, ?, ?)", rows
            )

    def prune(self, live: Callable[[], set[str]]) -> None:
        """Now and then, drops the older facts of content that is not in `live()`."""
        with self._writing():
            newest = self._db.execute("SELECT max(id) FROM facts").fetchone()[0] or 0
            if newest - self._meta.get("pruned", 0) < SPARE_FACTS:
                return
            old = self._db.execute(
                "SELECT id, oid FROM facts WHERE id <= ?", (newest - SPARE_FACTS,)
            ).fetchall()
            keep = live()
            self._db.executemany(
                "DELETE FROM facts WHERE id = ?", [(id,) for id, oid in old if oid not in keep]
            )
            self._db.execute("REPLACE INTO meta VALUES ('pruned', ?)", (newest,))

    def close(self) -> None:
        with contextlib.suppress(sqlite3.Error, OSError):
            self._db.close()
            if (written := os.stat(self.path).st_mtime_ns) % _STAMP:
                os.utime(self.path, ns=(written, written - written % _STAMP))

    def _verify(self) -> None:
        """SQLite reads some damage as rows that are simply not there, and a lost blocker would be a pass."""
        try:
            sound = self._db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            for table, key, owner, value, checksum in self._db.execute("SELECT * FROM rows"):
                _checked(value, checksum, f"{table}{_text(key)}{_text(owner)}")
        except (CacheFailure, sqlite3.OperationalError):
            sound = False
        if not sound:
            raise sqlite3.DatabaseError("the cache is damaged")

    def _select(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise CacheFailure from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            if not self._db.in_transaction:
                self._db.execute("BEGIN")
            yield
            self._db.execute("COMMIT")
        except (sqlite3.Error, CacheFailure) as error:
            with contextlib.suppress(sqlite3.Error):
                self._db.execute("ROLLBACK")
            if not isinstance(error, sqlite3.OperationalError):  # not merely busy, full or read-only
                discard(self.path)


def open_cache(folder: str) -> Cache | None:
    path = os.path.join(folder, f"cache-{code_version()}.sqlite")
    try:
        if not os.path.exists(path):
            os.makedirs(folder, exist_ok=True)
            _drop_old_versions(folder)
        return Cache(path)
    except (OSError, sqlite3.OperationalError):
        return None
    except (sqlite3.Error, UnicodeDecodeError):
        discard(path)
        return None


def discard(path: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with contextlib.suppress(OSError):
            os.unlink(path + suffix)


def _drop_old_versions(folder: str) -> None:
    names = [name for name in os.listdir(folder) if name.startswith("cache-") and name.endswith(".sqlite")]
    paths = sorted((os.path.join(folder, name) for name in names), key=os.path.getmtime, reverse=True)
    for path in paths[_VERSIONS_KEPT - 1 :]:
        discard(path)


def _present(rows: Iterable[StoredRow], gone: list[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
    for table, key, owner, value in rows:
        if value is None:
            gone.append((table, _stored(key), _stored(owner)))
        else:
            yield table, _stored(key), _stored(owner), value, _checksum(f"{table}{key}{owner}{value}")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


def _checked(value: object, checksum: object, place: str) -> str:
    """SQLite has no checksums, and a changed byte must never change a verdict."""
    if not isinstance(value, str) or _checksum(place + value) != checksum:
        raise CacheFailure
    return value


def _stored(name: str) -> str | bytes:
    """A file name need not be UTF-8, which SQLite's text must be. Text is much quicker to bind."""
    return name if name.isascii() else name.encode("utf-8", "surrogatepass")


def _text(stored: object) -> str:
    try:
        return stored.decode("utf-8", "surrogatepass") if isinstance(stored, bytes) else str(stored)
    except UnicodeDecodeError:
        raise CacheFailure from None

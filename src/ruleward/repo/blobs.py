"""The bytes behind an oid, from git's objects or from the work tree."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Sequence

from ruleward.model.errors import Breakdown, Unreadable
from ruleward.model.limits import COBOL_BYTES
from ruleward.readers.common.text import too_large
from ruleward.repo.git import Git, failure

# Stand-ins for an oid.
LINK = "link:"  # followed by the oid of a symbolic link
CONFLICT = "conflict"
ON_DISK = "disk:"  # followed by the path of a work tree file that has not been hashed

_REFUSALS = {
    LINK: ("it is a symbolic link, which is never followed", "Replace the link with the file itself."),
    CONFLICT: ("it has an unresolved merge conflict", "Resolve the conflict and `git add` the file."),
}
_BATCH = 60  # requests that fit the smallest pipe, so writing them never waits for our reading


class Blobs:
    def __init__(self, git: Git, on_disk: dict[str, str] | None = None) -> None:
        self.git = git
        self.on_disk = on_disk or {}  # the path of each oid that git may not have
        self._process: subprocess.Popen[bytes] | None = None

    def identify(self, oid: str, committed: str = "") -> str:
        """Gives a work tree file the oid that git would, so that both share cached facts."""
        if not oid.startswith(ON_DISK):
            return oid
        path = oid.removeprefix(ON_DISK)
        data = self._read_disk(path, COBOL_BYTES)
        if isinstance(data, Unreadable):
            return oid
        if committed and b"\r\n" in data and self._hash(data.replace(b"\r\n", b"\n")) == committed:
            return committed  # git checked it out with the line endings of Windows
        self.on_disk[oid := self._hash(data)] = path
        return oid

    def link_target(self, oid: str) -> str:
        oid = oid.removeprefix(LINK)
        if oid.startswith(ON_DISK):
            return os.readlink(os.path.join(self.git.root, oid.removeprefix(ON_DISK)))
        return os.fsdecode(self.read(oid, COBOL_BYTES))

    def read(self, oid: str, limit: int) -> bytes:
        (data,) = self.read_many([oid], limit)
        if isinstance(data, Unreadable):
            raise data
        return data

    def read_many(self, oids: Sequence[str], limit: int) -> Iterator[bytes | Unreadable]:
        for start in range(0, len(oids), _BATCH):
            batch = oids[start : start + _BATCH]
            local = [self._read_local(oid, limit) for oid in batch]
            stored = self._read_objects(
                [oid for oid, data in zip(batch, local, strict=True) if data is None], limit
            )
            yield from (stored.pop(0) if data is None else data for data in local)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with contextlib.suppress(OSError), self._process:
                self._process = None

    def _read_local(self, oid: str, limit: int) -> bytes | Unreadable | None:
        if refusal := _REFUSALS.get(LINK if oid.startswith(LINK) else oid):
            return Unreadable(*refusal)
        if oid.startswith(ON_DISK):
            return self._read_disk(oid.removeprefix(ON_DISK), limit)
        if oid not in self.on_disk:
            return None
        data = self._read_disk(self.on_disk[oid], limit)
        if isinstance(data, bytes) and self._hash(data) != oid:
            raise Breakdown("it changed while it was being checked", "Run it again.", self.on_disk[oid])
        return data

    def _read_disk(self, path: str, limit: int) -> bytes | Unreadable:
        try:
            with open(os.path.join(self.git.root, path), "rb") as file:
                return too_large(limit) if os.fstat(file.fileno()).st_size > limit else file.read()
        except OSError as error:
            return Unreadable(f"it cannot be opened: {error.strerror}", "Check the file's permissions.")

    def _read_objects(self, oids: list[str], limit: int) -> list[bytes | Unreadable]:
        found: list[bytes | Unreadable] = []
        while len(found) < len(oids):
            process = self._process = self._process or self.git.start("cat-file", "--batch")
            assert process.stdin and process.stdout
            with contextlib.suppress(BrokenPipeError):  # reported below, with git's own words
                process.stdin.write("".join(f"{oid}\n" for oid in oids[len(found) :]).encode())
                process.stdin.flush()
            for oid in oids[len(found) :]:
                header = process.stdout.readline().split()
                size = int(header[2]) if len(header) == 3 else -1
                if size > limit:  # starting git again is quicker than reading past it
                    found.append(too_large(limit))
                    self.close()
                    break
                data = process.stdout.read(size + 1)
                if size < 0 or len(data) <= size:
                    raise self._lost(process, oid)
                found.append(data[:-1])
        return found

    def _lost(self, process: "subprocess.Popen[bytes]", oid: str) -> Breakdown:
        self._process = None
        process.kill()
        return failure(
            "cat-file", process.communicate()[1] or f"object {oid} is missing".encode(), self.git.root
        )

    def _hash(self, data: bytes) -> str:
        import hashlib  # only a run on the work tree needs it

        return hashlib.new(self.git.object_format, b"blob %d\0%b" % (len(data), data)).hexdigest()

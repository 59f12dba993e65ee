"""Files on disk, for the commands that take paths or write."""

import contextlib
import os

from ruleward.model.errors import CannotCheck
from ruleward.model.limits import FILE_BYTES
from ruleward.readers.common.text import too_large

AnyPath = str | os.PathLike[str]


def read_file(path: AnyPath, limit: int = FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise CannotCheck(f"cannot read it: {error.strerror}", "Check the path.", os.fspath(path)) from None
    if len(data) > limit:
        raise too_large(limit).at(os.fspath(path))
    return data


def write_file(path: AnyPath, content: str | bytes) -> None:
    """Replaces a file whole or not at all, keeping its mode. A link is replaced, never written through."""
    folder, name = os.path.split(os.path.abspath(path))
    temporary = os.path.join(folder, f".{name}.{os.getpid()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(content.encode("utf-8", "surrogateescape") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if os.path.isfile(path) and not os.path.islink(path):
            os.chmod(temporary, os.stat(path).st_mode)
        os.replace(temporary, path)
    except OSError as error:
        fix = "Free some space or check the folder's permissions; the file is as it was."
        raise CannotCheck(f"cannot write it: {error.strerror}", fix, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)

"""Names this code and its parsers, for the cache. The version number would not do: hooks install from any commit."""

import os
import sys
import zlib
from functools import cache

from ruleward import __version__
from ruleward.model.digest import digest

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_PARSERS = ("tree_sitter", "markdown_it", "gherkin", "sqlglot", "pydantic", "pyyaml")


@cache
def code_version() -> str:
    sites = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    parsers = sorted(name for site in sites for name in os.listdir(site) if name.startswith(_PARSERS))
    return digest(str(_as_installed() or _as_on_disk()), str(sys.version_info[:2]), *parsers)


def _as_installed() -> int | None:
    """The installer has hashed every file already. A checkout has no such record beside it."""
    try:
        with open(f"{_PACKAGE}-{__version__}.dist-info/RECORD", "rb") as record:
            hashed = sorted(line for line in record if line.startswith(b"ruleward/") and b".py,sha" in line)
    except OSError:
        return None
    return zlib.crc32(b"".join(hashed)) if hashed else None


def _as_on_disk() -> int:
    checksum = 0
    for folder, folders, files in os.walk(_PACKAGE):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(name for name in files if name.endswith(".py")):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                checksum = zlib.crc32(file.read(), checksum)
    return checksum

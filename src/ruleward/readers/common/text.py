"""Text as people really save it."""

import codecs
import re

from ruleward.model.errors import Unreadable
from ruleward.model.limits import FILE_BYTES, MIB

# UTF-32 comes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS = {
    0xDC00 + byte: char for byte in range(128, 256) if (char := bytes([byte]).decode("cp1252", "ignore"))
}
_RESAVE = "Save the file as UTF-8 text, or list it under `exclude` in ruleward.yaml."


def decode(data: bytes, limit: int = FILE_BYTES) -> str:
    """Decodes UTF-8, UTF-16, UTF-32 or Windows-1252, and turns every line ending into a newline."""
    if len(data) > limit:
        raise too_large(limit)
    if data.startswith(b"version https://git-lfs."):
        raise Unreadable("the file is a Git LFS pointer", "Store it in git itself: `git lfs untrack` it.")
    text = _decode(data)
    if "\0" in text:
        raise Unreadable(
            "the file holds NUL bytes, so it is not text", _RESAVE, line_of(text, text.find("\0"))
        )
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff").removesuffix("\x1a")


def is_generated(text: str) -> bool:
    """Ruleward's own reports quote every rule, and must never be read back."""
    return "\n<!-- @generated-by ruleward" in f"\n{text[:600]}"


def too_large(limit: int) -> Unreadable:
    return Unreadable(
        f"the file is over the limit of {limit // MIB} MiB",
        "Split it, or list it under `exclude` in ruleward.yaml.",
    )


def refuse_conflicts(text: str) -> None:
    """Raises if git's conflict markers are in the text."""
    start = "<<<<<<<" in text and re.search(r"^<{7}(?: |$)", text, re.M)
    if start and re.search(r"^>{7}(?: |$)", text[start.end() :], re.M):
        raise Unreadable(
            "the file holds merge conflict markers",
            "Resolve the conflict and remove the markers.",
            line_of(text, start.start()),
        )


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _decode(data: bytes) -> str:
    declared = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _bare_utf16(data)
    try:
        return data.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if declared:
            raise Unreadable(f"the file starts as {declared.upper()} but is not", _RESAVE, line) from None
    # Only the stray bytes are taken as Windows-1252: a UTF-8 file may have had a few pasted in.
    mixed = data.decode("utf-8", "surrogateescape")
    strays = re.findall("[\udc80-\udcff]", mixed)
    if len(strays) > max(20, len(data) // 5) or not _WINDOWS.keys() >= set(map(ord, strays)):
        raise Unreadable("the file is not UTF-8, UTF-16 or Windows-1252 text", _RESAVE, line)
    return mixed.translate(_WINDOWS)


def _bare_utf16(data: bytes) -> str | None:
    """Without a mark, UTF-16 shows as a zero in every other byte of mostly Latin text."""
    head = data[:512]
    if b"\0" not in head or len(data) % 2:
        return None
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) < len(head) * 0.3 or min(even, odd) > len(head) / 50:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"

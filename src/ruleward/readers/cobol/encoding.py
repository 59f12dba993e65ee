"""The encodings that COBOL is kept in, beyond those of other text."""

import re

from ruleward.model.errors import Unreadable
from ruleward.model.limits import COBOL_BYTES
from ruleward.readers.common.text import decode, refuse_conflicts, too_large

_CARD = 80
_EBCDIC_SPACE = 0x40


def decode_cobol(data: bytes) -> str:
    if len(data) > COBOL_BYTES:
        raise too_large(COBOL_BYTES)
    if 0 < data.count(0) < len(data) // 100:  # LOW-VALUES that an editor let into a comment or a literal
        data = data.replace(b"\0", b" ")
    other = None if data.isascii() or b"\0" in data[:512] else _legacy(data)
    try:
        text = decode(other.encode() if other else data, 4 * COBOL_BYTES)
    except Unreadable:
        if b"\0" in data or data.isascii():
            raise
        text = decode(data.decode("latin-1").encode(), 4 * COBOL_BYTES)
    refuse_conflicts(text)
    return text


def _legacy(data: bytes) -> str | None:
    """EBCDIC or Japanese text, both of which Windows-1252 would accept and garble."""
    if data.count(_EBCDIC_SPACE) > max(len(data) // 8, data.count(b" ")):
        text = data.decode("cp037").replace("\x85", "\n")
        if "\n" in text:
            return text
        return "\n".join(text[at : at + _CARD] for at in range(0, len(text), _CARD))
    for encoding in ("utf-8", "euc_jp", "cp932"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if encoding == "utf-8":
            return None
        # Two accented Latin letters can pass for one ideograph, but hardly for kana or for two in a row.
        if re.search("[\u3041-\u30ff]|[\u4e00-\u9fff]{2}", text):
            return text
    return None

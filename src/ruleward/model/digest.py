"""Short, stable names for content."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hashlib import blake2b
else:
    try:  # the same function, without the time that `hashlib` takes to load OpenSSL
        from _blake2 import blake2b
    except ImportError:
        from hashlib import blake2b


def digest(*parts: str, size: int = 8) -> str:
    return blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()


def text_digest(text: str) -> str:
    """Names a sentence whatever its case, spacing, emphasis, quote style and full stop."""
    plain = text.replace("`", "") if text.isascii() else text.translate(_TYPOGRAPHY)
    return digest(" ".join(plain.casefold().split()).rstrip(". "))


_TYPOGRAPHY = str.maketrans("‘’“”‑–", "''\"\"--", "`")

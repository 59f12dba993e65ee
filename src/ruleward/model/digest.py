"""Short, stable names for content."""

from hashlib import blake2b


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def text_digest(text: str) -> str:
    """Names a sentence whatever its case, spacing, emphasis, quote style and full stop."""
    return digest(" ".join(text.casefold().translate(_TYPOGRAPHY).split()).rstrip(". "))


_TYPOGRAPHY = str.maketrans("‘’“”‑–", "''\"\"--", "`")

"""The name that someone most likely meant."""

from collections.abc import Iterable


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The most alike of `known`, in any letter case; the first in sorted order wins a tie."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    best = process.extractOne(
        name, sorted(known), scorer=OSA.normalized_similarity, processor=str.casefold, score_cutoff=cutoff
    )
    return best[0] if best else None

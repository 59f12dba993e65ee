"""What `init` does about one file."""

import os
from typing import Literal, NamedTuple


class Step(NamedTuple):
    path: str  # from the repository's root
    action: Literal["write", "append", "keep", "paste"]  # "paste" is left to the user
    what: str
    content: bytes = b""  # the whole file afterwards, or the text to paste


def is_linked(root: str, path: str) -> bool:
    """Whether writing there would follow or replace a symbolic link."""
    place = os.path.join(os.path.realpath(root), *path.split("/"))
    return os.path.realpath(place) != place

"""A file of a snapshot."""

from typing import NamedTuple


class Source(NamedTuple):
    path: str  # from the repository's root, with forward slashes
    oid: str  # names the content
    scope: str = ""  # the folder of the nearest ruleward.yaml, with a final slash; "" is the root
    kind: str = ""  # "document", "test", ...; "" when no reader takes the file

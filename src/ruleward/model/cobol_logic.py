"""What the gate keeps of a COBOL file: each rule in words, and digests of its logic."""

from typing import NamedTuple

PROGRAM_ENDINGS = (".cbl", ".cob", ".cobol", ".pco", ".sqb")


class Mark(NamedTuple):
    """Digests from coarse to fine, by which a rule is known again. None sees comments, layout or position."""

    about: str  # its kind and the items that it assigns or tests; the first letter is the kind alone
    core: str  # its own condition or expression
    own: str  # that, with its outcome and the declarations that it rests on
    path: str  # the conditions under which it is reached

    @classmethod
    def of(cls, meaning: str) -> "Mark":
        return cls(*[*meaning.split("."), "", "", ""][:4])


class Basis(NamedTuple):
    """A declaration that a rule rests on: an 88-level's values, a constant, the picture of a result."""

    words: str
    logic: str
    member: str  # the copybook that holds it; "" for the program
    line: int
    quote: str


class Logic(NamedTuple):
    """Of plumbing, only the fields without a default are kept."""

    id: str  # by position
    role: str
    mark: Mark
    line: int
    end_line: int
    paragraph: str
    statement: str  # with its innermost condition alone
    quote: str
    member: str
    member_line: int
    reachable: bool
    confidence: float
    when: str = ""  # all its conditions, in words
    steps: tuple[tuple[str, str], ...] = ()  # a decision's outcome: each step's words and logic
    bases: tuple[Basis, ...] = ()
    parent: str = ""  # the nearest decision around it, by position
    branch: str = ""
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()


class Performed(NamedTuple):
    caller: str
    target: str
    line: int
    rule: str  # the first that the target leads to, by position
    decided: bool  # it is the outcome of a decision, which answers for it


class Flow(NamedTuple):
    paragraphs: tuple[str, ...]
    performs: tuple[Performed, ...]


class CobolLogic(NamedTuple):
    program: str  # "" for a copybook
    rules: tuple[Logic, ...]
    gaps: tuple[tuple[int, str], ...]  # statements that were not understood or not found, with their lines
    flow: Flow


def id_stem(rule_id: str) -> str:
    """`BR-100-PRICE` of `BR-100-PRICE-002`."""
    return rule_id.rpartition("-")[0]

"""A paragraph, item, row or heading, with the context that it stands in."""

from typing import Literal, NamedTuple

from ruleward.readers.prd.inline import Inline
from ruleward.readers.prd.layout import Block
from ruleward.readers.prd.scope import Scope

Form = Literal["heading", "title", "text", "item", "row", "other"]


class Passage(NamedTuple):
    form: Form
    scope: Scope
    line: int
    end_line: int
    paragraph: int
    inline: Inline
    start: int  # its own words are inline.plain[start:end]
    end: int
    skip: str = ""  # why it cannot be a rule, whatever it says
    lead: str = ""  # words from its lead-in or its row that it needs to make sense
    tail: str = ""  # the other values of its row
    values: tuple[Block, ...] = ()  # the list that completes its last sentence
    introduces: bool = False  # its last sentence only opens a list of rules
    gap: tuple[int, int] = (0, 0)  # a tag that stands among its words
    stated: bool = False  # its label calls it a rule or a description of one

    @property
    def completes(self) -> bool:
        """Whether it finishes the sentence that its lead-in starts."""
        return self.lead[-1:].isalpha()

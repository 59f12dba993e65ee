"""What the names that programmers choose say about an item's job."""

from functools import lru_cache

from ruleward.model.words import table
from ruleward.readers.cobol.data import Item

_FLAGS = table("FLAG FLG FL SW SWITCH IND INDICATOR STATUS EOF FOUND VALID YN")
_RESULTS = table("RC RESP RESULT RETURN STAT STATUS SQLCODE")
_MESSAGES = table("MSG MESSAGE TEXT TXT DESC DESCRIPTION ERRMSG REMARK")
_REJECTIONS = table(
    "ERR ERROR ERRORS INVALID VALID ISVALID VALIDATION REJECT REJECTED FAIL FAILED FAILURE ERRMSG"
)


def is_flag(item: Item) -> bool:
    if item.picture in ("X", "X(1)", "X(01)") or (item.children and item.children[0].level == 88):
        return True
    return _says(item.name, _FLAGS) and not is_message(item)


def is_message(item: Item) -> bool:
    return _says(item.name, _MESSAGES)


def is_result(item: Item) -> bool:
    return _says(item.name, _RESULTS)


def rejects(name: str) -> bool:
    """Whether setting this item, or performing this paragraph, marks the input as good or bad."""
    return _says(name, _REJECTIONS) or "NOT-OK" in name


def is_status(item: Item) -> bool:
    """Whether it tells how a read, a write or a call went."""
    return any(each.status for each in item.lineage())


def is_technical(item: Item) -> bool:
    """Whether it is about the machinery and not the business."""
    supplied = item.source == "SYSTEM" or item.name.startswith(("DFH", "MQCC-", "MQRC-"))
    return (supplied and item.name != "DFHCOMMAREA") or is_status(item) or marks_end_of_input(item)


def marks_end_of_input(item: Item) -> bool:
    name = item.name
    if "END-OF-" in name:
        return name.endswith(("FILE", "INPUT", "DATA", "CURSOR", "RECORDS", "DB"))
    return "EOF" in name.split("-") or "NO-MORE-REC" in name


@lru_cache(maxsize=8192)
def _says(name: str, table: frozenset[str]) -> bool:
    return not table.isdisjoint(name.replace("_", "-").split("-"))

"""Takes logging out of code, with the conditions and variables that serve nothing else."""

from ruleward.checks.meaning.vocabulary import AUDIT, LOG_LEVELS, LOGGERS, PRINTERS, terms
from ruleward.readers.code.tree import NOTHING, Tree
from ruleward.readers.code.words import words_of


def without_logging(tree: Tree) -> Tree:
    if not tree.kids:
        return tree
    kids = [without_logging(kid) for kid in tree.kids]
    if tree.op == "block":
        kids = [kid for kid in kids if kid is not NOTHING and not _logs(kid)]
        return tree.with_kids(kids) if kids else NOTHING
    if tree.op in ("if", "loop"):
        branches = 1 if tree.op == "if" else 3
        kids[branches:] = [NOTHING if _logs(kid) else kid for kid in kids[branches:]]
        if all(kid is NOTHING for kid in kids[branches:]):
            return NOTHING
    return tree if all(new is old for new, old in zip(kids, tree.kids, strict=True)) else tree.with_kids(kids)


def _logs(tree: Tree) -> bool:
    if tree.op != "call":
        return False
    method, owners = tree.last.lower(), []
    while tree.op in ("call", "attr"):
        tree = tree.kids[0]
        owners.append(tree.last)
    if not AUDIT.isdisjoint(terms(" ".join(owners))):
        return False
    ends = {word.removesuffix("s") for owner in owners for word in words_of(owner)[-1:]}
    starts_so = words_of(owners[0])[:1] == ("log",) and words_of(owners[0])[1:2] not in (("in",), ("out",))
    return method in PRINTERS or method in LOG_LEVELS or starts_so or not LOGGERS.isdisjoint(ends)

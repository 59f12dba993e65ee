"""Cases as pytest functions."""

import re
from collections.abc import Iterator, Sequence

from ruleward.generate.suites.block import Block, literal
from ruleward.generate.suites.cases import PENDING, Case, check_of
from ruleward.model.digest import digest
from ruleward.repo.config_generate import Binding

COMMENT = "#"
GAP = ["", ""]

_PLAIN_ID = re.compile(r"[A-Z]+(?:-[A-Z]+)*-\d+[a-z]?")


def header(framework: str, imports: Sequence[str]) -> list[str]:
    return ["import pytest", *([""] if imports else []), *imports]


def render(block: Block) -> list[str]:
    lines = [f"# Rule: {block.sentence}"]
    names = [_name(block, case) for case in block.cases]
    for at, (case, name) in enumerate(zip(block.cases, names, strict=True)):
        again = names[:at].count(name)
        lines += [*(GAP if at else []), *_function(block, case, name + f"_again_{again}" * bool(again))]
    return [*lines, *GAP]


def _name(block: Block, case: Case) -> str:
    """Spelt as a name, any but a plain id could be another rule's, so the docstring alone cites it."""
    kind = re.sub(r"\W+", "_", case.kind.replace(" the limit", ""))
    if _PLAIN_ID.fullmatch(block.id):
        return f"test_{block.id.lower().replace('-', '_')}_{kind}"
    letters = digest(block.id, size=3).translate(str.maketrans("0123456789", "ghijklmnop"))
    return f"test_rule_{letters}_{kind}"


def _function(block: Block, case: Case, name: str) -> list[str]:
    binding = block.binding if case.call else None
    body = list(_steps(case, binding)) if binding else [f"# {step}" for step in block.outline(case)]
    return [
        *([] if binding else [f'@pytest.mark.skip(reason="{PENDING}")']),
        f"def {name}({', '.join(binding.fixtures) if binding else ''}):",
        *[
            f"    {line}".rstrip()
            for line in (f'""{literal(block.title(case))}""', *body, f"# trace: {block.trace}")
        ],
    ]


def _steps(case: Case, binding: Binding) -> Iterator[str]:
    check = check_of(case, binding)
    yield "# Arrange"
    if case.value:
        yield f"value = {case.value}"
    yield from binding.arrange
    if check.raises:
        yield from ("# Act and Assert", f"with pytest.raises({check.raises}):", f"    {case.call}")
    elif check.expression:
        negated = f"not {check.expression}" if " " not in check.expression else f"not ({check.expression})"
        yield from ("# Act", f"result = {case.call}", "# Assert")
        yield f"assert {check.expression if check.true else negated}"
    else:
        yield from ("# Act", case.call, "# Assert: nothing was raised")

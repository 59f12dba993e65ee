"""Cases for Vitest or Jest. They hold no types, so the file may be TypeScript or JavaScript."""

from collections.abc import Iterator, Sequence

from ruleward.generate.suites.block import Block, literal
from ruleward.generate.suites.cases import PENDING, Case, check_of
from ruleward.repo.config_generate import Binding

COMMENT = "//"
GAP = [""]


def header(framework: str, imports: Sequence[str]) -> list[str]:
    """Jest's functions are global."""
    own = ['import { describe, expect, it } from "vitest";'] if framework == "vitest" else []
    return [*own, *imports]


def render(block: Block) -> list[str]:
    lines = [f"// Rule: {block.sentence}", f"describe({literal(block.id)}, () => {{"]
    for at, case in enumerate(block.cases):
        lines += [*(GAP if at else []), *[f"  {line}".rstrip() for line in _test(block, case)]]
    return [*lines, "});"]


def _test(block: Block, case: Case) -> list[str]:
    binding = block.binding if case.call else None
    pending = [f"// {step}" for step in (f'pending: "{PENDING}"', *block.outline(case))]
    return [
        f"{'it' if binding else 'it.skip'}({literal(block.title(case))}, async () => {{",
        *[
            f"  {line}"
            for line in (*(_steps(case, binding) if binding else pending), f"// trace: {block.trace}")
        ],
        "});",
    ]


def _steps(case: Case, binding: Binding) -> Iterator[str]:
    """The call is always awaited, so that a promise and a plain result are tested alike."""
    check, call = check_of(case, binding), case.call.removeprefix("await ")
    yield "// Arrange"
    if case.value:
        yield f"const value = {case.value};"
    yield from binding.arrange
    yield "// Act"
    if check.expression:
        yield from (f"const result = await {call};", "// Assert")
        yield f"expect({check.expression}).{'toBeTruthy' if check.true else 'toBeFalsy'}();"
    else:
        yield from (f"const act = async () => {call};", "// Assert")
        matcher = f"rejects.toThrow({check.raises})" if check.raises else "resolves.not.toBeInstanceOf(Error)"
        yield f"await expect(act()).{matcher};"

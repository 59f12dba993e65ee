"""What a type of SQL says about the numbers that it can hold."""

from collections.abc import Sequence

NUMERIC = {
    name: usual
    for usual, names in {
        "decimal": "decimal dec numeric number",
        "tinyint": "tinyint",
        "smallint": "smallint int2 smallserial",
        "int": "int integer int4 serial mediumint",
        "bigint": "bigint int8 bigserial",
        "real": "real float4",
        "double": "double float float8",
        "money": "money",
        "smallmoney": "smallmoney",
    }.items()
    for name in names.split()
}


def precision(name: str, sizes: Sequence[str]) -> tuple[str, ...]:
    """The usual name, with precision and scale. The width in `int(11)` is for display, and text is all one."""
    usual = NUMERIC.get(name, "")
    return (usual, *sizes, "0")[:3] if usual == "decimal" and sizes else (usual,)

"""Is this a valid pack? Whether it describes the repository that holds it is another question."""

from ruleward.model.errors import Unreadable
from ruleward.model.pack import PackFile, Problem
from ruleward.readers.common.structured import Structured, load_json, load_yaml
from ruleward.readers.pack.quality import faults
from ruleward.readers.pack.schema import PackDocument

_KINDS = tuple(PackDocument.model_fields)
_QUOTE_LENGTH = 200  # a minified file is one line


def read_pack(data: bytes, format: str) -> PackFile:
    """Never raises: a file that does not load is an invalid pack too."""
    try:
        file = load_json(data) if format == "json" else load_yaml(data)
    except Unreadable as error:
        return PackFile("", (Problem(error.line or 1, error.cause, error.fix, ""),))
    keys = file.value if isinstance(file.value, dict) else {}
    kinds = [key for key in _KINDS if keys.get(key) is not None]
    if len(kinds) == 1 == len(keys):
        problems = _problems(file, kinds[0])
    else:
        cause = "the file should be one object under a single root key"
        problems = [(1, cause, f"Put it under one of: {', '.join(_KINDS)}.")]
    lines = file.text.split("\n")
    return PackFile(
        kinds[0] if kinds else "",
        tuple(Problem(*item, lines[min(item[0], len(lines)) - 1][:_QUOTE_LENGTH]) for item in problems),
    )


def starts_as_pack(head: bytes) -> bool:
    """Whether a file's first key is one of the root keys. Dropping zero bytes reads UTF-16 well enough."""
    lines = head.replace(b"\0", b"").decode("ascii", "ignore").splitlines()
    text = "".join(line for line in lines if not line.lstrip().startswith(("#", "---", "%")))
    return text.lstrip(" \t{\"'").startswith(_KINDS)


def _problems(file: Structured, kind: str) -> list[tuple[int, str, str]]:
    if wrong := file.problems(PackDocument):
        return [(line, cause.replace(f"`{kind}.", "`", 1), _fix(cause)) for line, cause in wrong]
    return sorted(
        (file.line(*fault.at), f"`{'.'.join(map(str, fault.at[1:]))}`: {fault.cause}", fault.fix)
        for fault in faults(file.validate(PackDocument))
    )


def _fix(cause: str) -> str:
    if cause.startswith("unknown key"):
        return "Rename or remove it: the format has no room for other keys."
    if cause.endswith("is missing"):
        return "Add it. Where the value is not known, say so with OPEN_QUESTION evidence or a residual risk."
    if "at least 1" in cause:
        return "Fill it in. Where the value is not known, write that, and add OPEN_QUESTION evidence."
    if "valid string" in cause:
        return "Write it as text, in quotes."
    return "Correct the value; `ruleward schema pack` prints what each key takes."

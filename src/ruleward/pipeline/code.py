"""Application code: rules claim it, and a change to its logic is drift or a hidden rule."""

from ruleward.catalog.engine import Phase, Stage
from ruleward.pipeline.plan import ChangeCheck, Kind

_BUILT = (".min.js", ".bundle.js", ".d.ts", ".pb.go", "_pb2.py", ".designer.cs", ".g.cs", "modelsnapshot.cs")


def is_handwritten(path: str) -> bool:
    from ruleward.model.code import code_language

    return code_language(path) is not None and not path.lower().endswith(_BUILT)


KINDS = (Kind("code", lambda path, _: is_handwritten(path)),)
STAGES = (
    Stage("catalog.code:index", over=("code",), phase=Phase.INDEX),
    Stage(
        "catalog.code_claims:sift", over=("code",), phase=Phase.LINK, ahead="catalog.code_claims:scan_jobs"
    ),
    Stage(
        "catalog.code_claims:claim",
        over=("code-citing", "code-claims"),
        phase=Phase.LINK,
        ahead="catalog.code_claims:code_jobs",
    ),
)
CHANGE_CHECKS = (
    ChangeCheck("checks.drift:check", over=("code",)),
    ChangeCheck("checks.hidden_rule:check", over=("code", "test")),
)

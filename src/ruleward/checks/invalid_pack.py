"""`invalid-pack`: a committed pack breaks its schema or its evidence rules."""

from collections.abc import Iterator

from ruleward.catalog.tables import report
from ruleward.catalog.view import Row, View, files_of
from ruleward.model.findings import Evidence, found
from ruleward.model.pack import PackFile, format_of
from ruleward.repo.facts import Reader

READER = Reader("readers.pack.reader:read_pack", PackFile)
_SHOWN = 10


def check(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("pack"), path):
        problems = view.read(READER.on(source, format_of(path))).problems
        if not problems:
            continue
        first, more = problems[0], len(problems) - 1
        yield report(
            found(
                "invalid-pack",
                "blocker",
                f"{path} is not a valid pack: {first.cause}" + (f", and {more} more" if more else ""),
                evidence=[
                    Evidence(path, p.line, p.quote or p.cause, note=p.cause) for p in problems[:_SHOWN]
                ],
                fix=first.fix + (f" `ruleward pack check {path}` lists every fault." if more else ""),
                basis=(path, source.oid),
            )
        )

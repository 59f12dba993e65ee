"""Lines of the judged merge commit, as they stand in the pull request's head."""

from urllib.parse import quote

from ruleward.github.commits import Span
from ruleward.github.event import Event
from ruleward.model.findings import Finding
from ruleward.repo.history import History
from ruleward.report.markup import code
from ruleward.report.wording import quotes_base


class Places:
    def __init__(self, event: Event, span: Span, history: History) -> None:
        self._event, self._span, self._history = event, span, history
        self._in_head = history.differences(span.commit, event.head)
        since_base = history.differences(span.base, span.commit) if span.base else {}
        self._only_in_base = {path for path, name in since_base.items() if name != path}
        self._hunks: dict[str, list[tuple[int, int, int]]] = {}

    def on_head(self, finding: Finding) -> Finding:
        """The finding, for an annotation. It has no path if the head lacks its line."""
        evidence = []
        for item in finding.evidence:
            path, line = self._find(item.path, item.line, quotes_base(item)) or (item.path, item.line)
            evidence.append(item._replace(path=path, line=line))
        in_base = any(map(quotes_base, finding.evidence[:1]))
        path, line = self._find(finding.path, finding.line, in_base) or ("", 0)
        return finding._replace(path=path, line=line, evidence=tuple(evidence))

    def link(self, path: str, line: int, in_base: bool) -> str:
        commit = self._span.base if in_base or path in self._only_in_base else self._span.commit
        if found := self._find(path, line, in_base):
            commit, (path, line) = self._event.head, found
        blob = f"{self._event.server_url}/{self._event.repository}/blob/{commit}"
        # Without `plain`, GitHub renders a Markdown file and ignores the line.
        return f"[{code(f'{path}:{line}')}]({blob}/{quote(path, errors='surrogateescape')}?plain=1#L{line})"

    def _find(self, path: str, line: int, in_base: bool) -> tuple[str, int] | None:
        line = max(line, 1)
        if in_base or path in self._only_in_base:
            return None
        if path not in self._in_head:
            return path, line
        if (name := self._in_head[path]) is None:
            return None
        if path not in self._hunks:
            self._hunks[path] = self._history.hunks(
                f"{self._span.commit}:{path}", f"{self._event.head}:{name}"
            )
        shift = 0
        for first, dropped, added in self._hunks[path]:
            if line < first:
                break
            if line < first + dropped:  # the base branch wrote this line
                return None
            shift += added - dropped
        return name, line + shift

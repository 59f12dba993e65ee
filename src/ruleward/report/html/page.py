"""Fills the template in."""

import base64
import hashlib
from collections import Counter
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from ruleward import __version__
from ruleward.report.diagrams import svg
from ruleward.report.dossier import MARKER, STANDINGS, Dossier, rewording
from ruleward.report.html.coverage import grouped, overall, worst_first
from ruleward.report.html.data import page_data
from ruleward.report.plain import counted, printable

TITLE = "<!doctype html>"

_SCRIPTS = ("data.js", "cards.js", "csv.js", "page.js")  # one script, in this order


def render(dossier: Dossier, title: str) -> str:
    style, script = _asset("page.css"), '"use strict";\n' + "".join(map(_asset, _SCRIPTS))
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"prose": _prose, "counted": counted, "number": "{:,}".format}
    profiles, findings = dossier.profiles, dossier.report.findings
    return environment.from_string(_asset("page.html.j2")).render(
        **dossier._asdict(),
        title=title,
        version=__version__,
        marker=Markup(MARKER),
        policy=_policy(style, script),
        style=Markup(style),
        script=Markup(script),
        data=Markup(page_data(dossier)),
        standings=STANDINGS,
        severities=Counter(finding.severity for finding in findings),
        drafts=sum(profile.standing == "draft" for profile in profiles),
        overall=overall(profiles),
        priorities=grouped(profiles, lambda profile: profile.entry.rule.priority),
        documents=worst_first(grouped(profiles, lambda profile: profile.entry.rule.source.path)),
        owners=worst_first(grouped((p for p in profiles if p.owner), lambda profile: profile.owner)),
        diagram=lambda workflow: Markup(svg(workflow)),
        rewording=rewording,
        link=_link,
    )


def _asset(name: str) -> str:
    return files("ruleward.report.html").joinpath(name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """Only the page's own style and script apply, and even that script cannot turn a string into markup."""
    hashes = [base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (style, script)]
    return (
        f"default-src 'none'; style-src 'sha256-{hashes[0]}'; script-src 'sha256-{hashes[1]}'; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """What stands in backticks is code."""
    parts = printable(text).split("`")
    if len(parts) % 2 == 0:
        return escape("`".join(parts))
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in enumerate(parts))


def _link(view: str, **filters: str) -> str:
    return f"#{view}?{urlencode({name: printable(value) for name, value in filters.items()})}"

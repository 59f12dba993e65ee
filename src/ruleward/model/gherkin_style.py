"""Words that have no place in a declarative scenario."""

import re
from functools import cache

UI_MECHANICS = """click, clicks, clicked, clicking, double-clicks, right-clicks, taps, scroll, scrolls, scrolling,
    hover, hovers, swipes, button, buttons, checkbox, dropdown, drop-down, text box, textbox, textarea, input field,
    text field, modal, popup, tooltip, selector, xpath, css, iframe, dom, browser, navigate to, navigates to,
    wait for, waits for, fill in, fills in, types into, type into, presses, i press"""
INFRASTRUCTURE = """database, databases, db, sql, mysql, postgres, postgresql, mongodb, redis, kafka, rabbitmq, api,
    apis, endpoint, endpoints, http, https, json, xml, graphql, grpc, microservice, backend, frontend, docker,
    kubernetes, stored procedure, foreign key, primary key, server, servers, status code, cron, localhost, ui"""
# A scenario that checks one of these as well as behaviour has two reasons to fail.
CONCERNS = {
    "performance": """millisecond, milliseconds, ms, latency, throughput, response time, load time, loads within,
        loads in, responds within, respond within, per second""",
    "accessibility": "screen reader, screen readers, aria, wcag, contrast ratio, alt text, keyboard focus",
    "security": "encrypted, encryption, tls, csrf, xss, sql injection, hashed, security header, security headers",
}


def terms_in(text: str, table: str) -> list[str]:
    """The table's terms that the text uses outside its quotations and placeholders."""
    return [found[0] for found in _pattern(table).finditer(re.sub(r'"[^"]*"|<[^<>]*>', '""', text))]


@cache
def _pattern(table: str) -> re.Pattern[str]:
    terms = sorted((" ".join(term.split()) for term in table.split(",")), key=len, reverse=True)
    return re.compile(rf"(?<![\w/-])(?:{'|'.join(map(re.escape, terms))})(?![\w/-])", re.I)

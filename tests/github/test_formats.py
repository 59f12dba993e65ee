import json
from html.parser import HTMLParser
from urllib.parse import unquote

import cmarkgfm
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ruleward.model.categories import CATEGORIES
from ruleward.model.findings import SEVERITIES
from ruleward.model.rules import Place, Rule
from ruleward.model.settings import Hint
from ruleward.model.verdict import Acknowledgement, RuleChange
from ruleward.report import github, gitlab, markdown, sarif
from ruleward.report.markup import code, escape, prose
from ruleward.report.plain import printable
from tests.github import published
from tests.github.job import commands_in
from tests.github.samples import SHOP, UNTESTED, finding, report

PIECES = [
    *"\n\r`*_[]()<>|~$#\\!&:-+=/ a1%,\u202e\x1b\udcff",
    *"<b> </details> <!-- @team @org/team #12 GH-3 &amp; &#64;x :tada: [a](b) ![a](b) 1. 2) --- ```".split(),
    *"https://example.com www.example.com a@example.com ::error::x ##[error]x %0A".split(),
]
markup = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)
ODD_PATH = "docs/a, b: 100% é#[x].md"


class Page(HTMLParser):
    """Markdown as GitHub's own renderer reads it."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text, self.outside_code, self._in_code = [], "", "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(source, cmarkgfm.Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._in_code = tag == "code"

    def handle_endtag(self, tag):
        self._in_code = False

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data.replace("\u2060", "")
        self.outside_code += " " if self._in_code else data


def rule(statement, **fields):
    return Rule("WD-1", "WD-1", statement, statement, "", Place("docs/prd.md", 5, 5), **fields)


def everywhere(text):
    return report(
        finding(text=text, path=text)._replace(rule=text),
        finding("warning", text),
        changes=(RuleChange(None, rule(text)), RuleChange(rule(text), rule(text + "x"))),
        acknowledged=(Acknowledgement("f", "stale", text, text),),
        excuses=(Hint(text, "P1", text, "2030-01-01"),),
        notes=(text,),
    )


@given(markup.filter(lambda text: printable(text).strip()))
@example("www.example.com and https://example.com")
@example("a | b")
def test_escaped_text_shows_as_it_is_wherever_it_stands(text):
    shown = printable(text).strip()
    for frame, tags in [("{}", ["p"]), ("- {}", ["ul", "li"]), ("## {}", ["h2"]), ("| {} |\n|-|", None)]:
        page = Page(frame.format(escape(text)))
        assert page.tags == (tags or ["table", "thead", "tr", "th"])
        assert page.text.strip() == shown
    assert Page(code(text)).text.strip() == shown


@given(markup)
def test_repository_text_adds_no_markup_or_mention_to_the_report(text):
    def structure(page):
        return [tag for tag in page.tags if tag != "code"]

    for hostile in (f"x {text}", f"{text} x"):
        page = Page(markdown.render(everywhere(hostile)))
        assert structure(page) == structure(Page(markdown.render(everywhere("x"))))
        assert not any(live in page.outside_code for live in ("@team", "@org", "#12", "GH-3", ":tada:"))


def test_a_fix_keeps_its_commands_as_code_and_ordinary_text_stays_readable():
    assert prose("Run `ruleward ack WD-1`, or *ask*.") == "Run `ruleward ack WD-1`, or \\*ask\\*."
    assert escape("Terms & fees: max_amount is 500 (net), at 10:30:00.") == (
        "Terms & fees: max_amount is 500 (net), at 10:30:00."
    )


def test_what_loosens_the_gate_comes_first_then_blockers_then_changes():
    page = markdown.render(
        report(
            finding(),
            finding("review", "WD-9 was demoted", category="gate-weakened"),
            changes=(
                RuleChange(None, rule("new")),
                RuleChange(rule("up to 500", priority="P0"), rule("up to 900", priority="P1")),
                RuleChange(rule("gone"), None),
            ),
            acknowledged=(Acknowledgement("f", "stale", "WD-3", "wording only"),),
        )
    )
    expected = ["BLOCKED", "wording only", "WD-9 was demoted", "Blockers (1)", "Fix:** no test", "gone"]
    expected += ["P0 → P1", "was: up to 500", "now: up to 900", "Rules added (1)"]
    assert sorted(expected, key=page.index) == expected


@pytest.mark.parametrize("size", [6_000, 60_000])
def test_a_long_report_fits_its_room_and_every_section_keeps_some(size):
    many = [finding(severity, f"€{number}" * 20) for severity in SEVERITIES for number in range(200)]
    long = report(*many, changes=(RuleChange(None, rule("the new rule")),))
    page = markdown.render(long, room=markdown.Room(size, 1000, "elsewhere"))
    assert size / 2 < len(page.encode()) <= size
    assert page.count("more, elsewhere") == 4
    assert "the new rule" in page
    assert page.count("<details>") == page.count("</details>") == 2


@given(markup)
def test_repository_text_is_never_a_workflow_command(text):
    hostile = everywhere(text)
    assert [each.name for each in commands_in(github.render(hostile))] == ["error", "warning"]
    for format in (sarif, gitlab, markdown):
        assert commands_in(format.render(hostile)) == []


def test_an_annotation_keeps_an_odd_path_and_fits_the_runner():
    (error,) = commands_in(github.render(report(finding(text="50%0A " * 9000, path="docs/a, b: 1%.md"))))
    assert error.properties == {"file": "docs/a, b: 1%.md", "line": "5", "title": "blocker[uncovered] WD-1"}
    assert error.message.startswith("50%0A 50%0A")
    assert "\nfix: " in error.message
    assert len(error.message) <= 4096


def test_caps_go_to_what_the_change_brought():
    old = [finding(text=f"old {number}")._replace(inherited=True) for number in range(12)]
    kept = github.within_caps([*[finding("warning")] * 12, *old, finding(text="new"), finding("review")], 1)
    assert kept[0].finding == "new"
    assert [each.severity for each in kept] == ["blocker"] * 10 + ["review"] + ["warning"] * 8


@pytest.mark.parametrize(
    "sample",
    [
        report(),
        everywhere("\udcff [a](0) {0}"),
        report(*(finding(category=category, line=0) for category in CATEGORIES)),
    ],
)
def test_sarif_validates_against_its_schema(sample):
    log = json.loads(sarif.render(sample))
    published.sarif_validator().validate(log)
    (run,) = log["runs"]
    assert len(run["results"]) == len(sample.findings)
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]


def test_sarif_paths_are_uris_and_messages_hold_no_link():
    (result,) = json.loads(sarif.render(report(finding(text="[a](0) {0} @team", path=ODD_PATH))))["runs"][0][
        "results"
    ]
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote(uri) == ODD_PATH
    assert not set(uri) & set(" :#[é")
    assert result["message"]["text"].startswith("\\[a\\](0) {{0}} @\u2060team")


def test_gitlab_fingerprints_differ_for_twins_and_survive_a_move():
    def issues(*lines):
        return json.loads(gitlab.render(report(*(finding(line=line, path=ODD_PATH) for line in lines))))

    first, second = issues(5, 9)
    assert first["fingerprint"] != second["fingerprint"]
    assert issues(40)[0]["fingerprint"] == first["fingerprint"]
    assert first["location"] == {"path": ODD_PATH, "lines": {"begin": 5}}
    assert (first["check_name"], first["severity"]) == ("ruleward/uncovered", "blocker")


@pytest.mark.parametrize("format", ["sarif", "github", "gitlab", "markdown"])
def test_check_prints_each_format_and_keeps_its_exit_code(repo, format):
    run = repo.commit({**SHOP, **UNTESTED}).run("check", "--format", format)
    assert run.code == 1
    assert "WD-2" in run.out
    if format == "sarif":
        published.sarif_validator().validate(run.json)

"""index.html, in real Chromium."""

import csv
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.reports.samples import BANK, HOSTILE, JUNIT, MARKUP
from tests.support import PROJECT

VIEWS = ("overview", "rules", "findings", "matrix", "exceptions")
# The lowest ratio between any text and the nearest background behind it, as WCAG defines it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((value) => value / 255)
    .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, channel) => sum + value * [0.2126, 0.7152, 0.0722][channel], 0.05);
  const behind = (node) => getComputedStyle(node).backgroundColor === "rgba(0, 0, 0, 0)"
    ? behind(node.parentElement) : getComputedStyle(node).backgroundColor;
  return Math.min(...[...document.querySelectorAll("body *")].filter((node) => node.offsetParent && node.innerText)
    .map((node) => light(getComputedStyle(node).color) / light(behind(node))).map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("google-chrome", "chromium", "chromium-browser"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "neither chromium nor google-chrome is on PATH"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def opened(browser, repo):
    """Opens the report of some files. Any error, breach of the policy or second request fails the test."""
    pages, trouble = [], []

    def open_report(files, *args, at="", **options):
        assert repo.commit(files).run("report", "--out", "out", *args).code == 0
        address = (repo.root / "out/index.html").as_uri()
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
        page.goto(f"{address}#{at}")
        page.trouble = trouble
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not trouble


def go(page, view):
    page.click(f'nav a[href="#{view}"]')
    expect(page.locator('nav [aria-current="page"]')).to_have_attribute("href", f"#{view}")


def expect_ids(page, *ids):
    expect(page.locator("article h3.id")).to_have_text(list(ids))


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_overview_agrees_with_the_gate_and_needs_no_script(opened, repo):
    page = opened(BANK, java_script_enabled=False)
    assert "3 of 6 rules covered, P0 3 of 4" in repo.run("check").out
    assert page.inner_text(".verdict h2") == "Blocked"
    assert page.inner_text(".headline") == "50% 3 of 6 rules have a test"
    assert page.locator(".legend b").all_inner_texts() == ["1", "1", "1", "3"]
    assert page.locator(".priority .figure").all_inner_texts() == ["3 of 4", "0 of 1", "0 of 1"]
    assert page.locator(".path .name").all_inner_texts() == ["docs/prd.md"]


def test_a_rule_stands_beside_its_tests_and_findings(opened):
    page = opened(BANK | {"junit.xml": JUNIT}, "--junit", "junit.xml", at="rules")
    first, second, third = (page.locator("article").nth(number) for number in range(3))
    assert first.locator(".lines code").all_text_contents() == [
        "assert result.rejected, (",
        '    "over the limit"',
        ")",
    ]
    assert first.locator(".pill").all_inner_texts() == ["P0", "Not covered", "Failed"]
    assert second.locator(".pill").all_inner_texts() == ["P0", "Contradicted", "Passed"]
    assert "Let test_wd_3_locks_the_card run again" in third.locator(".advice").inner_text()
    about, proof = first.locator(".about").bounding_box(), first.locator(".proof").bounding_box()
    assert about["y"] == proof["y"] and about["x"] < proof["x"]
    go(page, "exceptions")
    shown = page.inner_text("main")
    for words in (
        "WD-7 counts as P2 until 2999-01-31",
        "checked by the auditor",
        "5 languages",
        '"user-friendly":',
    ):
        assert words in shown


def test_search_and_filters_combine_and_live_in_the_address(opened):
    page = opened(BANK)
    page.locator(".legend").get_by_text("Not covered").click()
    expect_ids(page, "WD-3", "WD-4", "WD-7")
    page.select_option("[name=priority]", "P1")
    page.reload()
    expect_ids(page, "WD-4")
    page.get_by_text("Clear filters").click()
    found = {"CAFE receipt": ["WD-4"], "large_deposit": ["WD-2"], "wd-1": ["WD-1", "WD-10"], "(.*": []}
    for query, ids in found.items():
        page.fill("[name=q]", query)
        expect_ids(page, *ids)
    page.go_back()
    page.get_by_text("blocking").click()
    expect(page.locator(".finding a.id")).to_have_text(["WD-3", "WD-2"])
    assert "Fix" in page.locator(".finding").first.inner_text()


def test_a_long_list_is_drawn_in_parts_for_the_keyboard_and_exported_whole(opened):
    rules = "".join(f"- **R-{n}** The system MUST reject a code of type {n}.\n" for n in range(1, 121))
    page = opened({"prd.md": rules})
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_have_count(50)
    page.press("#more", "Enter")
    expect(page.locator("article:focus h3")).to_have_text("R-51")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] dl")).to_contain_text("type 51")
    assert len(exported(page)) == 120
    page.keyboard.type("/r-120")
    expect_ids(page, "R-120")
    assert [row["Rule id"] for row in exported(page)] == ["R-120"]


def test_the_matrix_has_a_row_for_each_rule_and_test(opened):
    again = {"tests/test_more.py": "def test_wd_1_again():\n    assert withdraw(amount=900).rejected\n"}
    page = opened(BANK | again, at="matrix?priority=P0")
    assert page.locator("#pairs th").all_text_contents() == ["WD-1", "WD-1", "WD-2", "WD-3", "WD-5"]
    assert [(row["Status"], row["Test file"], row["Test status"]) for row in exported(page)] == [
        ("Covered", "tests/test_cash.py", "Live"),
        ("Covered", "tests/test_more.py", "Live"),
        ("Contradicted", "tests/test_cash.py", "Live"),
        ("Not covered", "tests/test_cash.py", "Skipped"),
        ("Weakly covered", "tests/test_cash.py", "Live"),
    ]


def test_repository_text_stays_text_in_the_page_and_in_cells(opened):
    page = opened(HOSTILE, "--title", MARKUP)
    assert page.inner_text("h1") == MARKUP
    for view in VIEWS:
        go(page, view)
        assert "=prd <i>.md" in page.inner_text("main") or MARKUP in page.inner_text("main")
        assert "\u202e" not in page.inner_text("main")
        assert page.evaluate("() => [window.ran, document.images.length, document.scripts.length]") == [
            None,
            0,
            2,
        ]
    go(page, "matrix")
    first, second = exported(page)
    assert first["Test"] == f"'@SUM(1) X-1 {MARKUP}"
    assert "a;'=2+2" in second["Rule"]


def test_the_policy_stops_a_script_that_is_not_the_pages_own(opened, repo):
    page = opened(BANK)
    repo.write({"out/index.html": ("</body>", "<script>window.ran = 1</script></body>")})
    page.reload()
    assert page.evaluate("() => window.ran") is None
    assert "Content Security Policy" in page.trouble.pop()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_readable_on_a_phone(opened, scheme):
    long_names = {
        f"docs/{'very_long_' * 12}prd.md": f"- **LONG-1** The system MUST reject {'x' * 150} codes.\n"
    }
    page = opened(BANK | long_names, viewport={"width": 340, "height": 700}, color_scheme=scheme)
    red = page.evaluate("() => +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (red < 128) == (scheme == "dark")
    for view in VIEWS:
        go(page, view)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340, view
        assert page.evaluate(CONTRAST) >= 4.5, view


def test_a_semantics_file_adds_owners_and_state_diagrams(opened, repo):
    shutil.copytree(PROJECT / "examples/semantics", repo.root, dirs_exist_ok=True)
    page = opened({})
    owner = page.locator(".owner .name").first.inner_text()
    page.locator(".owner a").first.click()
    expect(page.locator("article .tags").first).to_contain_text(owner)
    go(page, "workflows")
    expect(page.locator(".diagram svg").first).to_contain_text("forbidden")
    page.locator("main table a.id").first.click()
    expect(page.locator("article.rule").first).to_be_visible()

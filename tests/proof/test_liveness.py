"""Which tests run, and what each may cite."""

import pytest

from ruleward.readers.tests.conventions import is_test_file
from tests.proof.support import read

PY = "def test_a():\n    assert f()\n"
JS = '("a", () => { expect(f()).toBe(1); })'
JAVA = "void a() { assertTrue(f()); }"


def statuses(source, language):
    return [test.status for test in read(source, language).tests]


def cited(source, language="python"):
    """The ids that live tests may cite."""
    texts = [m.text for test in read(source, language).tests if test.status == "live" for m in test.mentions]
    return [f"WD-{n}" for n in range(1, 10) if any(f"WD-{n}" in text for text in texts)]


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", PY, "live"),
        ("python", f"@pytest.mark.skip\n{PY}", "skipped"),
        ("python", f"@pytest.mark.skipif(sys.platform == 'win32', reason='x')\n{PY}", "live"),
        ("python", f"@pytest.mark.skipif(True, reason='x')\n{PY}", "skipped"),
        ("python", f"@pytest.mark.xfail(reason='x', strict=True)\n{PY}", "xfail"),
        ("python", f"@pytest.mark.xfail(WINDOWS, reason='x')\n{PY}", "live"),
        ("python", f"@pytest.mark.skip(reason='awaiting test-data')\n{PY}", "pending"),
        ("python", f"@unittest.skip(why)\n{PY}", "skipped"),
        ("python", f"@unittest.skipUnless(False, 'x')\n{PY}", "skipped"),
        ("python", f"later = pytest.mark.skip(reason='x')\n@later\n{PY}", "skipped"),
        ("python", f"{PY}pytestmark = [pytest.mark.slow, pytest.mark.skip]\n", "skipped"),
        ("python", f"pytest.skip('x', allow_module_level=True)\n{PY}", "skipped"),
        ("python", f"if not DB:\n    pytest.skip('x', allow_module_level=True)\n{PY}", "live"),
        ("python", f"__test__ = False\n{PY}", "skipped"),
        ("python", f"{PY}{PY}", "skipped live"),
        ("python", f"if NEW:\n    {PY.replace('    ', '        ')}", "live"),
        ("python", f"@pytest.fixture\n{PY}", ""),
        ("python", "class Helper:\n    def test_a(self):\n        assert f()\n", ""),
        (
            "python",
            "class T(TestCase):\n def setUp(self): self.skipTest('x')\n def test_a(self): f()\n",
            "skipped",
        ),
        ("python", "def test_a():\n    pytest.skip('x')\n    assert f()\n", "skipped"),
        ("python", "def test_a():\n    raise NotImplementedError\n", "todo"),
        ("python", "def test_a():\n    return\n    assert f()\n", "empty"),
        ("python", "def test_a():\n    if False:\n        assert f()\n", "empty"),
        ("python", "def test_a():\n    x = 1\n    print(x)\n    assert x + 1 == 2\n", "empty"),
        ("python", "def test_a(account):\n    assert account.open\n", "live"),
        ("python", "def test_a():\n    query.skip(5)\n", "live"),
        ("python", "@pytest.mark.parametrize('a', [])\ndef test_a(a):\n    assert f(a)\n", "skipped"),
        ("typescript", f"it{JS}; it.skip{JS}; xit{JS}; test.fixme{JS}", "live skipped skipped skipped"),
        ("typescript", f'it.todo("a"); it("b"); test.failing{JS}; it.fails{JS}', "todo todo xfail xfail"),
        ("typescript", f"it{JS};\nit.only{JS}", "skipped live"),
        ("typescript", f'describe.only("s", () => {{ it{JS} }});\nit{JS}', "live skipped"),
        ("typescript", f'describe.only("s", () => {{ it{JS};\nit.only{JS} }});', "skipped live"),
        (
            "typescript",
            f'describe.skip.each([1])("s", () => {{ describe("t", () => {{ it{JS} }}) }})',
            "skipped",
        ),
        (
            "typescript",
            f"it.skipIf(onWindows){JS};\nit.skipIf(true){JS};\nit.runIf(false){JS}",
            "live skipped skipped",
        ),
        ("typescript", f'test.describe("s", () => {{ test.skip(); test{JS} }})', "skipped"),
        ("typescript", f'test.describe("s", () => {{ test.skip(({{ os }}) => os, "x"); test{JS} }})', "live"),
        ("typescript", 'test("a", async () => { test.skip(mobile, "x"); await f(); })', "live"),
        ("typescript", 'test("a", (t) => { t.skip("x"); f(); })', "skipped"),
        ("typescript", 'test("a", { skip: !process.env.DB }, () => { f(); })', "live"),
        ("typescript", 'test("a", { todo: "later" }, () => { f(); })', "todo"),
        ("typescript", 'it("a", () => { expect(true).toBe(true); })', "empty"),
        ("typescript", 'it("a", function () { this.skip(); f(); })', "skipped"),
        ("typescript", 'it("a", () => { if (/x/.test("x")) f(); })', "live"),
        ("typescript", f"const run = db ? describe : describe.skip;\nrun('s', () => {{ it{JS} }})", "live"),
        ("typescript", f"const later = describe.skip;\nlater('s', () => {{ it{JS} }})", "skipped"),
        ("typescript", f"const test = base.extend({{}});\ntest{JS}", "live"),
        ("tsx", 'it("a", () => { render(<A b={1} />); })', "live"),
        ("java", f"class T {{ @Test {JAVA}\n{JAVA} }}", "live"),
        ("java", f"@Disabled class T {{ @Nested class N {{ @Test {JAVA} }} }}", "skipped"),
        ("java", f"class T {{ @Test @DisabledOnOs(WINDOWS) {JAVA} }}", "live"),
        ("java", f"class T {{ @Test(enabled = false) {JAVA} }}", "skipped"),
        ("java", "class T { @Test void a() { assumeTrue(false); f(); } }", "skipped"),
        ("java", 'class T { @Test void a() { fail("not written"); } }', "todo"),
        ("kotlin", "import a.b\n\n@Disabled\nclass T {\n  @Test\n  fun a() {\n    f()\n  }\n}\n", "skipped"),
        (
            "kotlin",
            'import a.b\n\n@Disabled("x")\nclass T {\n  @Test\n  fun a() {\n    f()\n  }\n}\n',
            "skipped",
        ),
        ("kotlin", 'class T : StringSpec({\n  "!a" { f() }\n  "b" { f() }\n})\n', "skipped live"),
        ("kotlin", 'class T : FunSpec({\n  test("a").config(enabled = false) { f() }\n})\n', "skipped"),
        ("go", "package a\nfunc TestA(t *testing.T) { if testing.Short() { t.Skip() }; f() }", "live"),
        (
            "go",
            'package a\nfunc TestA(t *testing.T) { t.Skip(); t.Run("b", func(t *testing.T) { f() }) }',
            "skipped",
        ),
        ("go", "package a\nfunc TestA(t *testing.T) { t.Parallel() }\nfunc Testify() { f() }", "empty"),
        ("go", "//go:build ignore\n\npackage a\nfunc TestA(t *testing.T) { f() }", "skipped"),
        (
            "go",
            'package a\nvar _ = Describe("s", func() {\nIt("a", func() { f() })\nPIt("b", func() { f() })\n})',
            "live skipped",
        ),
        ("csharp", 'namespace N;\npublic class T { [Fact(Skip = "x")] public void A() { f(); } }', "skipped"),
        ("csharp", "namespace N { [Ignore] class T { [Test] public void A() { f(); } } }", "skipped"),
        ("csharp", "class T { [Test] public void A() { Assert.Inconclusive(); f(); } }", "skipped"),
        ("ruby", 'describe "s", skip: "x" do\n  it("a") { f }\nend', "skipped"),
        ("ruby", 'describe "s" do\n  before { skip }\n  it("a") { f }\nend', "skipped"),
        ("ruby", 'describe "s" do\n  it("a") { skip unless db; f }\n  it "b"\nend', "live todo"),
        ("ruby", 'describe "s" do\n  it_behaves_like "a limit"\nend', "live"),
        (
            "rust",
            "#[test]\n#[ignore]\nfn a() { f(); }\n#[tokio::test]\nasync fn b() { f(); }",
            "skipped live",
        ),
        ("rust", "#[test]\n#[cfg_attr(miri, ignore)]\nfn a() { f(); }\nfn helper() { f(); }", "live"),
        ("rust", "fn main() { assert!(f()); }", ""),
        (
            "php",
            "<?php class T { /** @test */ public function a() { f(); } private function testB() { f(); } }",
            "live",
        ),
        ("php", "<?php class T { function testA() { $this->markTestIncomplete(); f(); } }", "todo"),
        ("php", "<?php it('a', fn () => f())->skip(PHP_OS === 'WINNT', 'x');\nit('b')->todo();", "live todo"),
    ],
)
def test_status(language, source, expected):
    assert statuses(source, language) == expected.split()


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", f"import a\n# WD-1\n@rule('WD-2')\n{PY}    g('WD-3')  # WD-4\n", "1 2 3 4"),
        ("python", 'import a\n# WD-1\nclass TestA:\n    """WD-2"""\n    def test_a(self): f()\n', "1 2"),
        ("python", f"RULE = 'WD-1'\nOTHER = 'WD-2'\n@pytest.mark.rule(RULE)\n{PY}", "1"),
        ("python", f'"""WD-1"""\n# WD-2\nimport a\n{PY}', ""),
        ("python", f"# WD-1\n\n{PY}", ""),
        ("python", f"import a\n# TODO: WD-1\n{PY}    # FIXME also test\n    # WD-2\n", ""),
        ("python", f"import a\n# WD-1 holds. TODO: WD-2\n{PY}", "1"),
        ("python", f"import a\n# WD-1\n# def test_old():\n#     assert g()\n\n{PY}", ""),
        ("python", f"import a\n# WD-1 (the limit): see withdraw(amount)\n{PY}", "1"),
        ("python", f"{PY}    # assert g('WD-1')\n    # WD-2\n", "2"),
        ("python", f"@pytest.mark.skipif(OLD, reason='WD-1 is new')\n{PY}", ""),
        (
            "python",
            "@pytest.mark.parametrize('a', [\n pytest.param(1, id='WD-1'),\n"
            " pytest.param(2, id='WD-2', marks=pytest.mark.skip),  # WD-3\n])\ndef test_a(a): f(a)\n",
            "1",
        ),
        (
            "python",
            "@pytest.mark.parametrize('a', [1, 2], ids=['WD-1', 'WD-2'])\ndef test_a(a): f(a)\n",
            "1 2",
        ),
        ("typescript", f'describe("s", () => {{\n// WD-1\nit.skip{JS};\n// WD-2\nit{JS};\n}})', "2"),
        ("typescript", f'describe("s", () => {{\nit{JS};\n// WD-1\n}})', ""),
        ("typescript", f'f();\n/* it("WD-1", () => {{\n  f();\n}}); */\nit{JS};', ""),
        ("typescript", 'test("a", { tag: "@WD-1" }, () => { f(); })', "1"),
        (
            "typescript",
            'test("a", async (t) => {\nf();\nawait t.test("WD-1", { skip: true }, () => f());\nassert.ok(f());\n})',
            "",
        ),
        ("typescript", "it.each`\nid | n\n${'WD-1'} | ${1}\n`('$id', ({ n }) => { f(n); })", "1"),
        (
            "java",
            f'@UseCase(id = "WD-1", rules = {{"WD-2"}}) class T {{\n/** WD-3 */\n@Test {JAVA} }}',
            "1 2 3",
        ),
        (
            "go",
            "package a\nfunc TestA(t *testing.T) {\nrequire.NoError(t, f())\n"
            'for _, c := range []struct{ name string; skip bool }{\n{"WD-1", true},\n{"WD-2", false},\n} {\n'
            "t.Run(c.name, func(t *testing.T) { if c.skip { t.Skip() }; f() })\n}\n}",
            "2",
        ),
        (
            "csharp",
            'class T {\n[Theory]\n[InlineData("WD-1", Skip = "x")]\n[InlineData("WD-2")]\nvoid A(string a) { f(a); } }',
            "2",
        ),
        ("ruby", 'describe "s", rule: "WD-1" do\n  # WD-2\n  it("a") { f }\nend', "1 2"),
        ("rust", "// WD-1\nfn withdraw() {}\n/// WD-2\n#[test]\nfn a() { f(); }", "2"),
    ],
)
def test_what_a_live_test_cites(language, source, expected):
    assert cited(source, language) == [f"WD-{number}" for number in expected.split()]


def test_a_comment_that_belongs_to_no_test_is_in_the_header():
    file = read(f'"""WD-1"""\nimport a\n# WD-2\nLIMIT = 5\n{PY}')
    assert [(mention.line, mention.text) for mention in file.header] == [(1, "WD-1"), (3, "WD-2")]


@pytest.mark.parametrize(
    "path",
    """tests/test_a.py a_test.py app/tests.py src/a.test.tsx a.spec.mjs __tests__/a.js test/a.js a.e2e-spec.ts
    src/test/java/A.java AIT.java app/src/androidTest/A.kt a_test.go Bank.UnitTests/A.cs spec/a_spec.rb src/lib.rs
    tests/Feature/ATest.php spec/invoice-spec.js""".split(),
)
def test_a_test_file_is_found_by_convention(path):
    assert is_test_file(path)


@pytest.mark.parametrize(
    "path",
    """tests/conftest.py src/latest.py src/contest.ts tests/a.d.ts node_modules/a/a.test.js test/a.go
    src/main/java/Latest.java spec/spec_helper.rb tests/notes.md src/invoice-request-spec.ts""".split(),
)
def test_other_files_are_not(path):
    assert not is_test_file(path)

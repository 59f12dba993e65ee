import pytest

from ruleward.checks.grl.builtins import BUILT_IN
from tests.support import ruleward

BINDINGS = """
bindings:
  doc:
    Text: {args: 2, path: true, returns: string}
    Str: {args: 2, path: true, deprecated: doc.Text}
    Rows: {args: 1, path: true, returns: list}
    Old: {deprecated: true}
  audit:
    Record: {args: 3}
    Tag: {args: [1, null]}
    Mark: {args: [1, 2]}
  Loan:
    Scale: {params: [float64], returns: float64}
    Extend: {params: [int]}
    Move: {params: [Stage]}
    Assign: {params: [Person]}
    Tell: {params: [fmt.Stringer]}
    Owner: {args: 0, returns: "*Person"}
    Fetch: {args: 0, returns: "(string, error)"}
    Terms: {args: 0, returns: Terms}
  Plugin:
    Run: {args: 0}
fields:
  Loan: {Months: int, Rate: float64, Stage: Stage, Due: time.Time, Agent: Person, People: "[]*Person",
         Limits: "map[string]float64", Extra: any, Money: decimal.Decimal}
open: [Plugin]
types:
  Person:
    methods: {Rename: {params: [string], pointer: true}, Initials: {args: 0, returns: string}}
    fields: {Name: string}
  Stage: {underlying: string}
  Terms: {underlying: "[]string"}
"""


@pytest.fixture
def lint(tmp_path):
    def run(statements, *options):
        (tmp_path / "bindings.yaml").write_text(BINDINGS)
        (tmp_path / "a.grl").write_text(f"rule Review {{\n when true\n then\n  {statements}\n}}\n")
        options = ("--bindings", "bindings.yaml", "--format", "json", *options)
        report = ruleward("grl", "check", *options, cwd=tmp_path).json
        assert not report["unparsed"]
        return report["diagnostics"]

    return run


@pytest.mark.parametrize(
    ("statements", "category", "message"),
    [
        ("audit.Recrod(1, 2, 3);", "unknown-method", "audit has no method Recrod (did you mean Record?)"),
        ("audit.tag(1);", "unknown-method", "audit has no method tag (did you mean Tag?)"),
        ("audit.Flush();", "unknown-method", "audit has no method Flush"),
        ("x = a[f(!audit.Flush().B)];", "unknown-method", "audit has no method Flush"),
        (
            'audit.Record("a, b",\n f(1, 2));',
            "wrong-arity",
            "audit.Record takes 3 argument(s), called with 2",
        ),
        ("audit.Tag();", "wrong-arity", "audit.Tag takes at least 1 argument(s), called with 0"),
        ("audit.Mark(1, 2, 3);", "wrong-arity", "audit.Mark takes 1 to 2 argument(s), called with 3"),
        ("Plugin.Run(1);", "wrong-arity", "Plugin.Run takes 0 argument(s), called with 1"),
        (
            "doc.Text(title, 1);",
            "unquoted-path",
            'doc.Text\'s first argument must be a quoted path, e.g. "status"',
        ),
        (
            "doc.Rows(page.rows);",
            "unquoted-path",
            'doc.Rows\'s first argument must be a quoted path, e.g. "status"',
        ),
        (
            "r = (doc.Rows('r'));",
            "unholdable-value",
            "doc.Rows returns list, which a rule variable cannot hold",
        ),
        (
            "r = Loan.Terms();",
            "unholdable-value",
            "Loan.Terms returns Terms, which a rule variable cannot hold",
        ),
        ("doc.Str('a', '');", "deprecated-call", "doc.Str is deprecated; use doc.Text"),
        ("doc.Old(1, 2);", "deprecated-call", "doc.Old is deprecated"),
    ],
)
def test_the_five_diagnostics(lint, statements, category, message):
    assert [(each["category"], each["message"]) for each in lint(statements)] == [(category, message)]


@pytest.mark.parametrize(
    "statements",
    [
        "Log('audit.Flush()'); /* audit.Flush(); */ Other.Flush(); Other.audit.Flush(); Plugin.Flush();",
        "where = 'a.b'; doc.Text(where, ''); doc.Text('a.' + where, ''); doc.Text(Setup.Path, '');",
        "n = doc.Rows('r').Len(); Other.Rows = doc.Rows('r'); first = doc.Rows('r')[0];",
        "audit = Loan.Owner(); audit.Initials();",
        "Loan.Scale(2.0); Loan.Scale(Loan.Months / 2); Loan.Extend(Loan.Months); Loan.Move(Loan.Stage);",
        "Loan.Tell(Loan.Stage); Loan.Money.Round(2).Anything; Loan.Extra.Whatever; doc.anything;",
        "Loan.Owner().Rename('a'); Loan.People[0].Rename('a'); Loan.Agent.Initials().ToUpper().Len();",
        "Loan.Stage.In('a', Loan.Stage); Loan.People.Append(x); Loan.Limits.Len(); 'ab'.Repeat(2);",
        "Max(); Max(1.0, -2e3, Loan.Limits['a']); DEFUNC.Log('a'); Retract('Review'); Retract(name);",
        "Loan.Due.Add(span).Year(); GetTimeYear(Now()); IsNil(Loan.Owner()); LogFormat('%d', 1);",
    ],
)
def test_working_calls_draw_nothing_even_in_deep_mode(lint, statements):
    assert lint(statements, "--deep") == []


@pytest.mark.parametrize(
    ("statements", "says"),
    [
        ("Mux(1.0);", "there is no built-in function Mux (did you mean Max?)"),
        ("Record(1, 2, 3);", "there is no built-in function Record (did you mean audit.Record?)"),
        ("Pow(2.0);", "Pow takes 2 argument(s), called with 1"),
        ("DEFUNC.Log();", "Log takes 1 argument(s), called with 0"),
        ("Max(1.5, 2);", "Max's argument 2 must be float64, not int64 (2)"),
        ("Log(Loan.Months);", "Log's argument 1 must be string, not int"),
        ("Loan.Extend(3);", "Loan.Extend's argument 1 must be int, not int64 (3)"),
        ("Loan.Move('open');", "Loan.Move's argument 1 must be Stage, not string ('open')"),
        ("Loan.Assign('x');", "Loan.Assign's argument 1 must be Person, not string"),
        ("ContainsStr('a', 'b');", "ContainsStr's argument 1 must be []string, not string"),
        ("Loan.Stage.Contains(1);", "Loan.Stage.Contains's argument 1 must be string, not int64 (1)"),
        ("Loan.Owner().Renam('a');", "Loan.Owner() (*Person) has no method Renam (did you mean Rename?)"),
        ("Loan.Agent.Rename('a');", "Loan.Agent.Rename has a pointer receiver"),
        ("Loan.People.Contains(1);", "Loan.People ([]*Person) has no method Contains"),
        ("Loan.Extra.Len();", "Loan.Extra (any) has no method Len"),
        ("Loan.Due.Sub(Now()).Hours();", "Loan.Due.Sub() (time.Duration) has no method Hours"),
        ("Loan.Rat = 1;", "Loan has no field Rat (did you mean Rate?)"),
        ("x = Loan.Owner;", "Loan has no field Owner (did you mean Owner()?)"),
        ("Loan.People[1].name;", "Loan.People[...] (*Person) has no field name (did you mean Name?)"),
        ("Loan.Limits.daily;", "Loan.Limits is a map, so it has no field daily"),
        ("x = Loan.Limits;", "Loan.Limits is map[string]float64, which a rule variable cannot hold"),
        ("x = 'a b'.Split(' ');", "'a b'.Split returns []string, which a rule variable cannot hold"),
        ("Loan.Fetch();", "Loan.Fetch returns (string, error)"),
        ("x = Loan.Owner() == nil;", "nil loads, but fails"),
        ("Retract('review');", "no rule of this set, so it does nothing (did you mean Review?)"),
    ],
)
def test_only_deep_mode_goes_further(lint, statements, says):
    assert lint(statements) == []
    (only,) = lint(statements, "--deep")
    assert says in only["message"]
    assert only["severity"] == "error"


def test_a_diagnostic_holds_what_a_generator_needs_to_repair_it(lint):
    (only,) = lint("Log('a');\n  x = Abs(-3);", "--deep")
    assert only == {
        "category": "wrong-arity",
        "severity": "error",
        "path": "a.grl",
        "rule": "Review",
        "line": 5,
        "column": 7,
        "call": "Abs",
        "message": "Abs's argument 1 must be float64, not int64 (-3)",
        "suggestion": "-3.0",
        "fix": "Write -3.0: Grule never converts an argument.",
        "source": "x = Abs(-3);",
    }


def test_grule_has_75_built_in_functions():
    assert len({method.name for method in BUILT_IN.methods}) == len(BUILT_IN.methods) == 75

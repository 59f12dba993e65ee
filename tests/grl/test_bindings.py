import pytest
import yaml

from tests.support import Repo

AST = '"github.com/hyperjumptech/grule-rule-engine/ast"'
ORDER = "type Order struct{ Total float64 }\nfunc (o *Order) Pay(amount float64) {}\n"


def host(body, declarations=ORDER, imports=""):
    function = f"func run(facts ast.IDataContext) {{\n{body}\n}}\n"
    return f"package main\nimport (\n{AST}\n{imports}\n)\n{declarations}\n{function}"


@pytest.fixture
def project(tmp_path):
    return Repo(tmp_path).write({"go.mod": "module example.com/app\n"})


def derive(project, files, *options):
    run = project.write(files).run("grl", "bindings", *options)
    assert run.code == 0, run.err
    return yaml.safe_load(run.out)


def test_signatures(project):
    declarations = """
    type Order struct { Net, Tax float64; secret byte }
    type Amount = float64
    func (o *Order) Split(a, b Amount, /* rest */ more ...string) (parts []int, err error) { return }
    func (Order) Tags(interface{}, func()) map[string][]rune { return nil }
    // Sum adds up.
    //
    // Deprecated: Use [Split] instead.
    func (o Order) Sum() {}
    func (o *Order) hidden() {}
    """
    found = derive(project, {"main.go": host('facts.Add("O", &Order{})', declarations)})
    assert found == {
        "bindings": {
            "O": {
                "Split": {
                    "args": [2, None],
                    "params": ["float64", "float64", "...string"],
                    "returns": "([]int, error)",
                },
                "Sum": {"args": 0, "deprecated": "O.Split"},
                "Tags": {"args": 2, "params": ["any", "?"], "returns": "map[string][]int32"},
            }
        },
        "fields": {"O": {"Net": "float64", "Tax": "float64", "secret": "uint8"}},
    }


@pytest.mark.parametrize(
    "body",
    [
        'facts.Add("O", new(Order))',
        "var o Order\nfacts.Add(`O`, &o)",
        "o := Order{}\np := &o\nfacts.Add(name, (p))",
        '_, o, err := load()\nfacts.Add("O", o)',
        'for _, o := range cart.Orders { facts.Add("O", o) }',
        'facts.Add("O", cart.Orders[0])',
        'facts.Add("O", cart.First())',
        'o, ok := value.(*Order)\nfacts.Add("O", o)',
        'o := &Order{}\nif true { o := 1; use(o) }\nfacts.Add("O", o)',
        'go func(o *Order) { c := ast.NewDataContext(); c.Add("O", o) }(nil)',
        'cart.context.Add("O", &Order{})',
        'dataCtx := elsewhere.Context()\ndataCtx.Add("O", &Order{})',
    ],
)
def test_a_fact_is_followed_to_its_type(project, body):
    declarations = f"""{ORDER}
    type Cart struct {{ Orders []*Order; context ast.IDataContext }}
    func (c Cart) First() *Order {{ return nil }}
    func load() (int, *Order, error) {{ return 0, nil, nil }}
    const name = "O"
    var cart = &Cart{{}}
    """
    found = derive(project, {"main.go": host(body, declarations)})
    assert (list(found["bindings"]["O"]), found.get("open")) == (["Pay"], None)


def test_other_things_with_an_add_method_are_not_facts(project):
    body = 'facts.Add("O", &Order{})\nvar h http.Header\nh.Add("Accept", "x")\nw.Header().Add("Vary", "y")'
    assert list(derive(project, {"main.go": host(body, imports='"net/http"')})["bindings"]) == ["O"]


def test_embedding_follows_the_method_sets_of_go(project):
    declarations = """
    type A struct { B; *C; Closer }
    type B struct { Deep int }
    type C struct { *A }
    type Closer interface { error; Close() }
    type Copy A
    func (a *A) Own() {}
    func (b B) Own(shadowed int) {}
    func (b B) Value() {}
    func (b *B) Pointer() {}
    func (b B) Twice() {}
    func (c *C) Twice() {}
    func (c *C) Behind() {}
    func (c *C) Deep() {}
    """
    body = 'facts.Add("P", &A{})\nfacts.Add("V", A{})\nfacts.Add("D", &Copy{})'
    found = derive(project, {"main.go": host(body, declarations)})
    assert list(found["bindings"]["P"]) == ["Behind", "Close", "Error", "Own", "Pointer", "Value"]
    assert list(found["bindings"]["V"]) == ["Behind", "Close", "Error", "Value"]
    assert [found["bindings"][fact]["Own"]["args"] for fact in "PD"] == [0, 1]
    assert found["fields"]["P"]["Deep"] == "int"
    assert "open" not in found


def test_types_are_followed_into_other_packages_of_the_module(project):
    files = {
        "cmd/main.go": host('facts.Add("O", sales.New())', "", '"example.com/app/internal/v2"'),
        "internal/v2/order.go": 'package sales\nimport m "example.com/app/model"\n'
        "type Order struct { Box m.Box[int]; State State }\n"
        "type State string\nfunc New() *Order { return nil }\n",
        "model/box.go": "package model\ntype Box[T any] struct { Item T }\nfunc (b *Box[T]) Put(item T) {}\n",
    }
    assert derive(project, files, "cmd")["types"] == {
        "model.Box": {
            "methods": {"Put": {"args": 1, "params": ["?"], "pointer": True}},
            "fields": {"Item": "?"},
        },
        "sales.State": {"underlying": "string"},
    }


@pytest.mark.parametrize(
    ("body", "declarations"),
    [
        ('facts.Add("O", &Order{})', "type Order struct { gorm.Model }"),
        ('facts.Add("O", gorm.Open())', ""),
        ('var o Payer\nfacts.Add("O", o)', "type Payer interface { Pay() }"),
        ('facts.AddJSON("O", data)', ""),
        ('facts.Add("O", &Order{})\nfacts.Add("O", unknown)', ORDER),
        ('facts.Add("O", &Order{})', ORDER + "var broken = ]\n"),
        ('o := &Order{}\nswitch o := v.(type) { case int: facts.Add("O", o) }', ORDER),
    ],
)
def test_what_cannot_be_resolved_is_left_open_and_draws_no_error(project, body, declarations):
    project.write({"main.go": host(body, declarations, '"gorm.io/gorm"')})
    assert "O is left open" in project.run("grl", "bindings", "-o", "b.yaml").err
    project.write({"a.grl": "rule A { when O.Field > 1 then O.Anything(1); }"})
    run = project.run("grl", "check", "--deep", "--bindings", "b.yaml")
    assert (run.code, "O is open in the bindings" in run.out) == (0, True)


@pytest.mark.parametrize("path", ["../shop", "example.com/any/shop"])
def test_imports_are_followed_without_a_module_file(tmp_path, path):
    files = {
        "cmd/main.go": host('facts.Add("O", &shop.Order{})', "", f'"{path}"'),
        "shop/order.go": f"package shop\n{ORDER}",
    }
    assert list(derive(Repo(tmp_path), files)["bindings"]["O"]) == ["Pay"]


def test_a_name_with_two_types_allows_the_calls_of_either_but_not_of_a_test_double(project):
    quote = "type Quote struct{}\nfunc (Quote) Pay() {}\nfunc (Quote) Send() {}\n"
    files = {
        "main.go": host('facts.Add("O", &Order{})\nfacts.Add("O", Quote{})', ORDER + quote),
        "main_test.go": host('facts.Add("O", mock)', ""),
    }
    found = derive(project, files)
    assert (found["bindings"], found.get("open")) == (
        {"O": {"Pay": {"args": [0, 1]}, "Send": {"args": 0}}},
        None,
    )


def test_a_computed_name_is_given_on_the_command_line(project):
    run = project.write({"main.go": host("facts.Add(key(), &Order{})")}).run("grl", "bindings")
    assert (run.code, "main.go:10: a fact's name is computed" in run.err) == (2, True)
    assert list(derive(project, {}, "--fact", "O=main.Order")["bindings"]["O"]) == ["Pay"]
    assert "Did you mean Order?" in project.run("grl", "bindings", "--fact", "O=Ordr").err
    project.write({"old/order.go": "package old\ntype Order struct{}\n"})
    assert "O=old.Order" in project.run("grl", "bindings", "--fact", "O=Order").err


def test_check_fails_on_a_stale_file_and_deriving_again_keeps_marks(project):
    project.write({"main.go": host('facts.Add("O", &Order{})'), "ruleward.yaml": "grl: {bindings: b.yaml}\n"})
    assert project.run("grl", "bindings", "--check").code == 1
    assert project.run("grl", "bindings").out == "wrote b.yaml: 1 fact, 0 types\n"
    project.write({"b.yaml": ("{args: 1,", "{path: true, deprecated: O.Settle, args: 1,")})
    assert project.run("grl", "bindings", "--check").code == 0

    before = project.write({"main.go": ("amount float64", "amount, fee float64")}).read("b.yaml")
    stale = project.run("grl", "bindings", "--check")
    assert (stale.code, "changed O.Pay()" in stale.out, project.read("b.yaml")) == (1, True, before)
    project.run("grl", "bindings")
    pay = yaml.safe_load(project.read("b.yaml"))["bindings"]["O"]["Pay"]
    assert (pay["args"], pay["path"], pay["deprecated"]) == (2, True, "O.Settle")


def test_bindings_written_by_hand_are_not_lost(project):
    by_hand = "bindings: {audit: {Record: {args: 3}}}\n"
    project.write({"main.go": host('facts.Add("O", &Order{})'), "b.yaml": by_hand})
    assert (project.run("grl", "bindings", "-o", "b.yaml").code, project.read("b.yaml")) == (2, by_hand)
    assert "removed audit" in project.run("grl", "bindings", "-o", "b.yaml", "--force").out


def test_declarations_that_refer_to_themselves_end(project):
    declarations = "type A = B\ntype B = A\ntype C D\ntype D C\nvar x = y\nvar y = x\n"
    declarations += "".join(f"type M{n} = map[M{n + 1}]M{n + 1}\n" for n in range(40))
    body = 'facts.Add("A", &A{})\nfacts.Add("C", &C{})\nfacts.Add("M", M0{})\nfacts.Add("X", x)'
    assert derive(project, {"main.go": host(body, declarations)})["open"] == ["A", "C", "M", "X"]

from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from ruleward.model.semantics import Transition, Workflow
from ruleward.report.diagram_layout import Edge, lay_out
from ruleward.report.diagrams import mermaid, svg

SVG = "{http://www.w3.org/2000/svg}"
ORDER = Workflow(
    "order",
    (
        Transition("PLACED", "PAID", True, "pay", "customer", ("ORD-1",)),
        Transition("PAID", "SHIPPED", True),
        Transition("SHIPPED", "PLACED", False, reason_code="TOO_LATE"),
    ),
    ("PLACED", "PAID", "SHIPPED"),
    initial="PLACED",
)


def texts(drawing):
    return [text.text for text in ElementTree.fromstring(drawing).iter(f"{SVG}text")]


def test_mermaid_has_every_state_and_transition():
    assert mermaid(ORDER).splitlines() == [
        "stateDiagram-v2",
        '    state "PLACED" as s0',
        '    state "PAID" as s1',
        '    state "SHIPPED" as s2',
        "    [*] --> s0",
        "    s0 --> s1 : pay by customer #91;ORD-1#93;",
        "    s1 --> s2",
        "    s2 --> s0 : ✕ forbidden TOO#95;LATE",
    ]


def test_svg_labels_everything_and_dashes_only_what_is_forbidden():
    drawing = svg(ORDER)
    assert texts(drawing) == [*ORDER.states, "pay by customer", "[ORD-1]", "✕ forbidden", "TOO_LATE"]
    paths = ElementTree.fromstring(drawing).iter(f"{SVG}path")
    assert [bool(path.get("stroke-dasharray")) for path in paths] == [False, False, True, False]


def test_markup_in_a_name_stays_text():
    name = '<b>"x"</b> & ```;'
    flow = Workflow(name, (Transition(name, name, True, "a\n--> b\x00: direction LR"),), (name,))
    assert texts(svg(flow))[0] == name
    lines = mermaid(flow).splitlines()
    assert len(lines) == 3
    assert not set("<`&") & set("".join(lines))
    assert lines[2].count("-->") == 1
    assert "direction LR" not in lines[2]


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6), st.integers(0, 150), st.booleans()), max_size=14)
)
def test_no_two_boxes_overlap_and_all_are_in_the_picture(steps):
    edges = [Edge(source, target, (width, 20), ranks) for source, target, width, ranks in steps]
    layout = lay_out([(40 + 10 * number, 30) for number in range(7)], edges)
    boxes = layout.nodes + [box for route in layout.routes for box in route[1:-1]]
    for box in boxes:
        assert box.width / 2 <= box.x <= layout.size[0] - box.width / 2
        assert box.height / 2 <= box.y <= layout.size[1] - box.height / 2
    for one, other in combinations(boxes, 2):
        apart = abs(one.x - other.x) > (one.width + other.width) / 2
        assert apart or abs(one.y - other.y) > (one.height + other.height) / 2

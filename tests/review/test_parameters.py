"""Parameters that trade places in a definition."""

import pytest

from tests.review.programs import differences

SHARE = "export function share({}) {{ return price / days; }}"
RUN = "export function run(o) {{ return share({}); }}"


def compared(parameters, arguments):
    pairs = zip(parameters, arguments, strict=True)
    return differences(*({"a.ts": SHARE.format(taken), "b.ts": RUN.format(given)} for taken, given in pairs))


def test_a_caller_that_stays_as_it_was_makes_it_a_change():
    [found] = compared(["price, days", "days, price"], ["o.net, o.span"] * 2)
    assert (found.kind, found.before) == ("order", "share(price, days)")
    assert found.after == "share(days, price) (called as before)"


@pytest.mark.parametrize(
    ("parameters", "arguments"),
    [
        (["price, days", "days, price"], ["o.net, o.span", "o.span, o.net"]),
        (["{ price, days }, unit", "{ days, price }, unit"], ["o, o.unit"] * 2),
    ],
)
def test_it_is_none_if_each_argument_reaches_the_same_parameter(parameters, arguments):
    assert compared(parameters, arguments) == []


def test_named_arguments_need_not_follow():
    code = (
        "def share({}):\n    return price / days\n\ndef run(o):\n    return share(price=o.net, days=o.span)\n"
    )
    assert differences({"a.py": code.format("price, days")}, {"a.py": code.format("days, price")}) == []

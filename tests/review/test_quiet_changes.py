"""Changes of meaning that leave every condition and number as it was."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import differences
from tests.review.test_libraries import sides

PAY = "def move(payer, payee):\n    book(payer.id)\n\ndef run(a, b):\n    move(a, b)\n"
FEE = "def late_fee(order, rate, days):\n    pass\n\ndef run(order):\n    return late_fee(order, 0.02, 5)\n"


def kinds(where, code, old, new):
    pair = sides(where, code, old, new)
    found, undone = differences(*pair), differences(*pair[::-1])
    assert bool(found) == bool(undone)
    return [difference.kind for difference in found]


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("ts", "return items.sort((a, b) => b.price - a.price)[0];", "b.price - a.price", "a.price - b.price"),
        ("ts", "return items.sort((a, b) => b.price - a.price)[0];", "(a, b)", "(b, a)"),
        ("ts", "return items.toSorted((a, b) => b.price - a.price).slice(0, 3);", "price", "weight"),
        ("ts", "items.sort((a, b) => a.due > b.due ? 1 : -1);\nreturn items[0];", "due >", "due <"),
        ("ts", "const [best] = [...items].sort((a, b) => a.name.localeCompare(b.name));\nreturn best;", "a.name.localeCompare(b", "b.name.localeCompare(a"),
        ("ts", "return items.sort(byPrice).at(-1);", "byPrice", "byDate"),
        ("ts", "return items.sort(byPrice).shift();", "shift", "pop"),
        ("ts", "return items.sort(byPrice)[0];", ".sort(byPrice)", ""),
        ("ts", "return _.maxBy(items, 'price');", "max", "min"),
        ("ts", "return db.offer.findFirst({ orderBy: { price: 'asc' } });", "asc", "desc"),
        ("py", "return sorted(items, key=lambda i: i.price)[0]", "price", "weight"),
        ("py", "return sorted(items, key=lambda i: i.price)[0]", "price", "price, reverse=True"),
        ("py", "return sorted(items, key=lambda i: i.price)[:3]", "i.price", "-i.price"),
        ("py", "ranked = sorted(items, key=cost, reverse=True)\nship(ranked[0])", "True", "False"),
        ("py", "items.sort(key=cost)\nreturn items.pop()", "pop()", "pop(0)"),
        ("py", "return max(items, key=lambda i: i.net())", "net", "gross"),
        ("py", "return heapq.nlargest(3, items, key=cost)", "nlargest", "nsmallest"),
        ("py", "for i in sorted(items, key=cost):\n    if i.free:\n        return i", "cost", "age"),
        ("py", "return q.order_by(Lot.due.asc()).limit(3).all()", "asc", "desc"),
        ("java", "return items.stream().sorted(Comparator.comparing(Item::getPrice)).findFirst();", "Price)", "Price).reversed()"),
        ("java", "return items.stream().min(Comparator.comparing(Item::price)).get();", "price", "weight"),
        ("java", "Collections.sort(items, (a, b) -> a.due.compareTo(b.due));\nreturn items.get(0);", "(a, b)", "(b, a)"),
        ("cs", "return items.OrderBy(x => x.Price).ThenBy(x => x.Due).Take(3).ToList();", "ThenBy", "ThenByDescending"),
        ("cs", "return items.MinBy(x => x.Price);", "Min", "Max"),
        ("cs", "return (from x in items orderby x.Price select x).First();", "Price", "Price descending"),
        ("go", 'db.Order("price asc").First(&order)\nreturn nil', "asc", "desc"),
        ("go", 'db.Limit(3).Order("price asc").Find(&order)\nreturn nil', "price", "due"),
        ("go", "sort.Slice(bids, func(i, j int) bool { return bids[i].Price < bids[j].Price })\nreturn ship(bids[0])", "<", ">"),
    ],
)  # fmt: skip
def test_another_element_is_picked(where, code, old, new):
    assert kinds(where, code, old, new) == ["order"]


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("py", "move(order, user)", "order, user", "payer=user, payee=order"),
        ("py", "return move(order, user)", "order, user", "user, payee=order"),
        ("py", "transfer(order, user)", "order, user", "user=order, order=user"),
        ("py", "move(payer=order, payee=user)", "order, payee=user", "user, payee=order"),
        ("py", "if covers(order, user):\n    ship(order)", "(order, user):", "(a=user, b=order):"),
        ("cs", "Move(order, user);", "(order, user)", "(payer: user, payee: order)"),
        ("ts", "move(order, user);", "(order, user)", "({ payer: user, payee: order })"),
        ("a.py", PAY, "move(a, b)", "move(payee=a, payer=b)"),
        ("a.py", FEE, "0.02, 5", "days=0.02, rate=5"),
    ],
)  # fmt: skip
def test_arguments_trade_places(where, code, old, new):
    assert kinds(where, code, old, new)


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("java", "return (int) (order.net * user.rate);", "(int) ", ""),
        ("java", "double due = order.net / 3;\nreturn (long) due;", "(long) ", ""),
        ("java", "return order.net.multiply(user.rate).intValue();", ".intValue()", ""),
        ("cs", "order.Points = (int)(order.Net * 1.5m);", "(int)", "(decimal)"),
        ("py", "ship(int(order.net * user.rate))", "int(order.net * user.rate)", "order.net * user.rate"),
        ("go", "order.Due = int64(order.Net * 1.2)\nreturn nil", "int64", "float64"),
        ("ts", "return (order.net * user.rate) | 0;", " | 0", ""),
    ],
)  # fmt: skip
def test_an_amount_is_truncated(where, code, old, new):
    assert kinds(where, code, old, new) == ["formula"]


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("ts", "return items.sort((a, b) => b.price - a.price);", "b.price - a.price", "a.price - b.price"),
        ("ts", "return items.sort((a, b) => b.price - a.price)[0];", "(a, b) => b.price - a", "(x, y) => y.price - x"),
        ("py", "return sorted(items, key=lambda i: i.price)[:3]", "return sorted(items, key=lambda i: i.price)[", "ranked = sorted(items, key=lambda x: x.price)\nreturn ranked[0"),
        ("java", "items.sort((a, b) -> a.getDue().compareTo(b.getDue()));\nreturn items.get(0);", "(a, b) -> a.getDue().compareTo(b.getDue())", "Comparator.comparing(Item::getDue)"),
        ("cs", "return items.OrderBy(x => x.Price).Last();", "OrderBy(x => x.Price).Last", "OrderByDescending(x => x.Price).First"),
        ("py", "return sorted(items, key=cost, reverse=True)[0]", "sorted(items, key=cost, reverse=True)", "list(reversed(sorted(items, key=cost)))"),
        ("py", "move(order, user)", "order, user", "payer=order, payee=user"),
        ("py", "for i in sorted(items):\n    show([x.name for x in i])", "sorted(items)", "items"),
        ("py", "return sorted(items, key=lambda i: i.price)[0]", "lambda i: i.price", "attrgetter('price')"),
        ("py", "move(order, user)", "order, user", "user=user, order=order"),
        ("py", "move(payer=order, payee=user)", "payer=order, payee=user", "payee=user, payer=order"),
        ("a.py", PAY, "move(a, b)", "move(payee=b, payer=a)"),
        ("a.py", PAY, PAY, PAY.replace("payer, payee", "payee, payer").replace("move(a, b)", "move(b, a)")),
        ("a.py", FEE, "0.02, 5", "days=5, rate=0.02"),
        ("java", "return (int) (order.net * user.rate);", "return (int) (order.net * user.rate)", "var due = order.net * user.rate;\nreturn (long) due"),
        ("java", "return (int) Math.round(order.net * user.rate);", "(int) ", ""),
        ("cs", "return (int)count + 1;", "(int)", ""),
    ],
)  # fmt: skip
def test_what_only_looks_like_them_is_no_change(where, code, old, new):
    assert kinds(where, code, old, new) == []


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("java", "if (items.stream().filter(olderThan(5)).count() > 2) throw new No();", "5", "6"),
        ("java", "if (items.stream().count() > 2) throw new No();", ".count", ".filter(Item::isLate).count"),
        ("java", "return order.net * items.stream().filter(olderThan(5)).count();", "5", "6"),
        ("py", "if items.filter(late=True).count() > 2:\n    raise No()", "late", "paid"),
    ],
)  # fmt: skip
def test_a_filter_inside_a_test_or_a_formula_is_one_change(where, code, old, new):
    assert kinds(where, code, old, new) == ["filter"]
    assert len(kinds(where, code, code, code.replace(old, new).replace(">", "<").replace("*", "/"))) == 2

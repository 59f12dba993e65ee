"""Edits of SQL that change a decision, and rewrites that do not."""

# ruff: noqa: E501  (one case a line)

import pytest

from ruleward.readers.code.reader import read_code
from ruleward.readers.code.sql_query import Query
from tests.review.programs import differences

TABLE = """\
CREATE TABLE invoices (
  id serial PRIMARY KEY,
  customer_id int REFERENCES customers (id) ON DELETE CASCADE,
  plan_id int,
  title varchar(80) NOT NULL,
  code text UNIQUE,
  seats integer,
  total numeric(10, 2) DEFAULT 0,
  points numeric(6),
  FOREIGN KEY (plan_id) REFERENCES plans (id)
);
"""
PLPGSQL = """\
CREATE FUNCTION settle(account int, amount numeric, ceiling numeric) RETURNS boolean AS $$
DECLARE
  held numeric(12, 2);
  fee numeric;
BEGIN
  SELECT balance INTO held FROM accounts WHERE id = account;
  UPDATE accounts SET balance = balance - amount WHERE id = account;
  UPDATE customers SET active = true WHERE account_id = account;
  fee := amount * 0.02;
  fee := fee + 1;
  RAISE NOTICE 'Settling %', account;
  IF held > ceiling THEN
    INSERT INTO charges (account_id, amount, status) VALUES (account, fee, 'due');
  END IF;
  DELETE FROM holds WHERE account_id = account;
  RETURN true;
END;
$$ LANGUAGE plpgsql;
"""
TSQL = """\
CREATE PROCEDURE dbo.Pay @Id int, @Amount money, @Limit money AS
BEGIN
  SET NOCOUNT ON
  DECLARE @Due money
  SELECT @Due = SUM(Total) FROM Invoices WHERE CustomerId = @Id
  UPDATE Invoices SET Total = 0 WHERE CustomerId = @Id
  UPDATE Customers SET Paid = 1 WHERE Id = @Id
  IF @Amount > @Limit
  BEGIN
    EXEC dbo.FlagCustomer @Id
  END
  INSERT INTO Receipts (CustomerId, Amount) VALUES (@Id, @Due - @Amount)
END
GO
"""
MYSQL = """\
DELIMITER $$
CREATE PROCEDURE renew(IN member INT)
BEGIN
  DECLARE price DECIMAL(8, 2);
  SET price = 100;
  SET price = price * 0.9;
  UPDATE members SET fee = price WHERE id = member;
END$$
DELIMITER ;
"""
TRIGGER = "CREATE FUNCTION stamp() RETURNS trigger AS $$ BEGIN\nNEW.net = NEW.price - NEW.discount;\nNEW.tax := NEW.net * 0.2;\nRETURN NEW; END $$;"
SELF_JOIN = "SELECT e.name FROM staff e JOIN staff m ON e.manager_id = m.id WHERE e.salary > m.salary"
LATEST = "SELECT p.id FROM prices p WHERE NOT EXISTS (SELECT 1 FROM prices q WHERE q.sku = p.sku AND q.day > p.day)"
SEARCHES = "SELECT c.id FROM clients c WHERE EXISTS (SELECT 1 FROM loans a WHERE a.late) AND NOT EXISTS (SELECT 1 FROM loans b WHERE b.lost)"
UNION = "SELECT amount FROM payments UNION SELECT amount FROM refunds"
BANDS = "SELECT CASE WHEN total > 900 THEN 'gold' WHEN total > 500 THEN 'silver' ELSE 'none' END FROM orders"
RATES = "SELECT CASE tier WHEN 'gold' THEN 0.2 WHEN 'silver' THEN 0.1 END FROM clients"
SUMS = "SELECT region, plan, SUM(o.total) AS revenue FROM orders o GROUP BY region, plan ORDER BY revenue DESC LIMIT 5"
RANKS = "SELECT ROW_NUMBER() OVER (PARTITION BY o.client_id ORDER BY o.day) FROM orders o"
OUTER = "SELECT o.id FROM orders o LEFT JOIN payments p ON p.order_id = o.id AND p.ok = 1"
POLICY = "CREATE POLICY own ON orders FOR SELECT TO clerk USING (shop = 1)"
NAMED = "WITH late AS (SELECT * FROM loans WHERE days > 30) SELECT late.id FROM late WHERE late.fee > 5"


def swapped(code, one, other):
    """With the lines that hold two texts in each other's place."""
    lines = code.split("\n")
    first, second = (next(at for at, line in enumerate(lines) if text in line) for text in (one, other))
    lines[first], lines[second] = lines[second], lines[first]
    return "\n".join(lines)


def found(code, *edits):
    new = code
    for old, fresh in zip(edits[::2], edits[1::2], strict=True):
        assert old in new, old
        new = new.replace(old, fresh)
    return differences({"a.sql": code}, {"a.sql": new})


DECISIONS = [
    ("guard", TABLE, "ON DELETE CASCADE", "ON DELETE SET NULL"),
    ("guard", TABLE, " ON DELETE CASCADE", ""),
    ("guard", TABLE, "plans (id)", "plans (id) ON DELETE CASCADE"),
    ("guard", TABLE, " ON DELETE CASCADE", "", "plans (id)", "plans (id) ON DELETE CASCADE"),
    ("guard", TABLE, "text UNIQUE", "text", "seats integer", "seats integer UNIQUE"),
    ("guard", TABLE, "(80) NOT NULL", "(80)"),
    ("guard", TABLE, "(80) NOT NULL", "(80)", "seats integer", "seats integer NOT NULL"),
    ("threshold", TABLE, "(10, 2)", "(10, 4)"),
    ("threshold", TABLE, "(10, 2)", "(8, 2)"),
    ("threshold", TABLE, "numeric(10, 2)", "integer"),
    ("threshold", TABLE, "numeric(10, 2)", "float"),
    ("threshold", PLPGSQL, "(12, 2)", "(12, 0)"),
    ("guard", "ALTER TABLE orders ADD COLUMN note text", "text", "text NOT NULL"),
    ("guard", "ALTER TABLE orders ALTER COLUMN payer SET NOT NULL", "SET", "DROP"),
    ("guard", "SELECT 1;", "SELECT 1", "ALTER TABLE orders ALTER COLUMN payer DROP NOT NULL"),
    ("guard", "SELECT 1;", "SELECT 1", "ALTER TABLE orders MODIFY total decimal(10, 0)"),
    ("guard", "SELECT 1;", "SELECT 1", "ALTER TABLE a ADD CONSTRAINT fk FOREIGN KEY (b_id) REFERENCES b (id) ON DELETE CASCADE"),
    ("threshold", "ALTER TABLE orders ALTER COLUMN total TYPE numeric(10, 2)", "2)", "4)"),
    ("formula", "SELECT CAST(total AS decimal(10, 2)) FROM orders", "2)", "0)"),
    ("formula", "SELECT (total * rate)::numeric(10, 2) AS due FROM orders", "numeric(10, 2)", "int"),
    ("formula", "SELECT total * rate AS due FROM orders", "total * rate", "CAST(total * rate AS int)"),
    ("formula", "SELECT CONVERT(decimal(10, 2), total) FROM orders", "2)", "0)"),
    ("filter", "SELECT id FROM orders WHERE total::numeric(10, 2) > 5", "2)", "0)"),
    ("filter", "SELECT id FROM orders WHERE CAST(paid_at AS date) <= due", "CAST(paid_at AS date)", "paid_at"),
    ("filter", "SELECT DISTINCT payer FROM orders", "DISTINCT ", ""),
    ("filter", "SELECT SUM(n) FROM (SELECT n FROM orders) o", "SELECT n", "SELECT DISTINCT n"),
    ("filter", "SELECT DISTINCT ON (payer) id FROM orders", "(payer)", "(payer, plan)"),
    ("filter", UNION, "UNION", "UNION ALL"),
    ("filter", UNION, "UNION", "EXCEPT"),
    ("filter", UNION, " UNION SELECT amount FROM refunds", ""),
    ("filter", UNION, "refunds", "credits"),
    ("filter", SELF_JOIN, "e.salary > m.salary", "m.salary > e.salary"),
    ("filter", SELF_JOIN, "e.manager_id = m.id", "m.manager_id = e.id"),
    ("filter", "SELECT 1 FROM bids a, bids b WHERE a.price < b.price", "a.price < b.price", "b.price < a.price"),
    ("filter", "DELETE FROM bids a USING bids b WHERE a.day < b.day", "a.day < b.day", "b.day < a.day"),
    ("filter", LATEST, "q.day > p.day", "p.day > q.day"),
    ("filter", SUMS, "BY region, plan", "BY region"),
    ("filter", RANKS, "o.client_id", "o.shop_id"),
    ("order", SUMS, " DESC", ""),
    ("threshold", "SELECT id FROM bids ORDER BY price FETCH FIRST 3 ROWS ONLY", "3", "5"),
    ("formula", "SELECT TOP 3 price * 2 FROM bids", "* 2", "* 3"),
    ("formula", "SELECT GREATEST(fee, 5) FROM orders", "GREATEST", "LEAST"),
    ("formula", "SELECT total > 500 AS is_large FROM orders", "500", "900"),
    ("filter", "SELECT id FROM orders WHERE payer IS DISTINCT FROM owner", "owner", "seller"),
    ("constant", BANDS, "'gold'", "'x'", "'silver'", "'gold'", "'x'", "'silver'"),
    ("constant", RATES, "0.2", "0.3", "0.1", "0.2", "0.3", "0.1"),
    ("constant", "SELECT CASE WHEN vip THEN net ELSE gross END FROM orders", "THEN net", "THEN cost"),
    ("constant", "UPDATE orders SET price = list_price", "list_price", "sale_price"),
    ("constant", "UPDATE orders SET approved_at = now()", "now()", "NULL"),
    ("formula", "INSERT INTO stock (n) VALUES (1) ON DUPLICATE KEY UPDATE n = n + 1", "n + 1", "n - 1"),
    ("constant", PLPGSQL, "active = true", "active = false"),
    ("constant", PLPGSQL, "RETURN true", "RETURN false"),
    ("constant", PLPGSQL, "(account, fee,", "(account, amount,"),
    ("status", PLPGSQL, "'due'", "'paid'"),
    ("guard", PLPGSQL, "    INSERT INTO charges (account_id, amount, status) VALUES (account, fee, 'due');", "NULL;"),
    ("guard", TSQL, "EXEC dbo.FlagCustomer", "EXEC dbo.BlockCustomer"),
    ("operator", TSQL, "@Amount > @Limit", "@Limit > @Amount"),
    ("formula", TSQL, "@Due - @Amount", "@Amount - @Due"),
    ("formula", TRIGGER, "price - NEW", "price + NEW"),
    ("threshold", "CREATE PROCEDURE p AS WHILE @tries < 3 BEGIN EXEC charge END", "3", "5"),
    ("reason-code", "CREATE PROCEDURE p IS BEGIN RAISE_APPLICATION_ERROR(-20001, 'Too late'); END;", "20001", "20002"),
    ("constant", RATES, "CASE tier", "CASE band"),
    ("constant", "SELECT id FROM users WHERE id IN (SELECT payer_id FROM payments)", "payer_id", "payee_id"),
    ("constant", "SELECT 0.19 AS vat FROM orders", "0.19", "0.2"),
    ("constant", "INSERT INTO fees (plan, status) SELECT plan, 'due' FROM orders", "due", "paid"),
    ("constant", "UPDATE orders SET total = 0", "= 0", "= 0, status = 'void'"),
    ("constant", "UPDATE orders SET total = 0, approved = false", ", approved = false", ""),
    ("filter", OUTER, " AND p.ok", " WHERE p.ok"),
    ("filter", OUTER, "orders o LEFT JOIN payments p", "payments p LEFT JOIN orders o"),
    ("filter", "SELECT 1 FROM orders JOIN payments USING (order_id)", "order_id", "payer_id"),
    ("filter", "MERGE INTO stock s USING sales x ON s.sku = x.sku WHEN MATCHED AND x.n > 0 THEN DELETE", "> 0", "> 1"),
    ("filter", "CREATE TABLE votes (poll int NOT NULL, voter int NOT NULL, PRIMARY KEY (poll, voter))", "(poll, voter)", "(voter)"),
    ("filter", "CREATE TRIGGER t BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION price()", "INSERT", "INSERT OR UPDATE"),
    ("formula", RANKS, "ROW_NUMBER", "RANK"),
    ("guard", "INSERT INTO stock (sku, n) VALUES ($1, $2) ON CONFLICT (sku) DO NOTHING", "NOTHING", "UPDATE SET n = $2"),
    ("guard", "SELECT 1;", "SELECT 1", "ALTER TABLE orders DROP CONSTRAINT positive_total"),
    ("permission", POLICY, "FOR SELECT", "FOR ALL"),
    ("permission", POLICY, "TO clerk", "TO public"),
    ("permission", PLPGSQL, "LANGUAGE", "SECURITY DEFINER LANGUAGE"),
    ("reason-code", PLPGSQL, "ceiling THEN", "ceiling THEN RAISE EXCEPTION 'Over the ceiling';"),
]  # fmt: skip
REWRITES = [
    (TABLE, "plans (id)", "plans (id) ON DELETE NO ACTION"),
    (TABLE, "plans (id)", "public.plans ON DELETE RESTRICT"),
    (TABLE, "FOREIGN KEY", "CONSTRAINT fk_plan FOREIGN KEY"),
    (TABLE, ",\n  FOREIGN KEY (plan_id) REFERENCES plans (id)", "", "plan_id int", "plan_id int REFERENCES plans"),
    (TABLE, "text UNIQUE", "text", "  FOREIGN", "  CONSTRAINT one_code UNIQUE (code),\n  FOREIGN"),
    (TABLE, "varchar(80)", "varchar(200)", "seats integer", "seats INT NULL"),
    (TABLE, "varchar(80)", "text", "numeric(10, 2)", "DECIMAL(10,2)", "numeric(6)", "numeric(6, 0)"),
    (TABLE, "serial PRIMARY KEY", "bigserial NOT NULL PRIMARY KEY"),
    (TABLE, "serial PRIMARY KEY", "serial", "  FOREIGN", "  PRIMARY KEY (id),\n  FOREIGN"),
    (TABLE, "  seats integer,\n", "", "  plan_id int,\n", "  seats integer,\n  plan_id int,\n  memo text,\n"),
    (TABLE, "points", "bonus"),
    ("SELECT 1;", "SELECT 1", "ALTER TABLE orders ALTER COLUMN note TYPE varchar(200)"),
    ("SELECT CAST(total AS decimal(10, 2)) FROM orders", "CAST(total AS decimal(10, 2))", "total::numeric(10,2)"),
    ("SELECT CAST(total AS int) FROM orders", "AS int", "AS INTEGER"),
    ("SELECT id FROM orders WHERE CAST(code AS varchar(5)) = $1", "(5)", "(9)", "$1", "$1::text"),
    ("SELECT id FROM orders WHERE seats > $1", "$1", "$1::int"),
    ("SELECT id FROM orders WHERE CAST(paid_at AS date) <= due", "CAST(paid_at AS date)", "DATE(paid_at)"),
    ("SELECT id FROM orders WHERE due < CURRENT_DATE", "CURRENT_DATE", "now()::date"),
    ("SELECT id FROM orders WHERE due < $1", "$1", "$1::date"),
    ("SELECT DISTINCT payer FROM orders", "DISTINCT payer FROM orders", "payer FROM orders GROUP BY payer"),
    ("SELECT DISTINCT payer FROM orders", "DISTINCT payer FROM orders", "distinct o.payer\nfrom orders o"),
    ("SELECT 1 FROM a WHERE id IN (SELECT DISTINCT id FROM b)", "DISTINCT ", ""),
    (UNION, "UNION", "UNION DISTINCT"),
    (UNION, "payments", "x", "refunds", "payments", "FROM x", "FROM refunds"),
    (SELF_JOIN, "e.", "worker.", "staff e", "staff AS worker", "m.", "boss.", "staff m", "staff boss"),
    (SELF_JOIN, SELF_JOIN, "SELECT m.name FROM staff m JOIN staff e ON m.manager_id = e.id WHERE m.salary > e.salary"),
    (SELF_JOIN, "e.salary > m.salary", "m.salary < e.salary"),
    (LATEST, "q.", "newer.", "prices q", "prices newer"),
    (SEARCHES, "a WHERE a.late", "x WHERE x.late", "b WHERE b.lost", "x WHERE x.lost"),
    (SEARCHES, "EXISTS (SELECT 1 FROM loans a WHERE a.late) AND ", "", "b.lost)", "b.lost) AND EXISTS (SELECT 1 FROM loans a WHERE a.late)"),
    (SUMS, "BY region, plan", "BY 2, 1", "BY revenue", "BY 3"),
    (SUMS, "revenue", "turnover", "o.", "x.", "orders o", "orders x"),
    (SUMS, "LIMIT 5", "FETCH FIRST 5 ROWS ONLY"),
    (RANKS, "o.", "x.", "orders o", "orders x"),
    (NAMED, "late", "overdue"),
    (NAMED, NAMED, "SELECT l.id FROM (SELECT * FROM loans WHERE days > 30) l WHERE l.fee > 5"),
    (RATES, "WHEN 'gold' THEN 0.2 WHEN 'silver' THEN 0.1", "WHEN 'silver' THEN 0.1 WHEN 'gold' THEN 0.2"),
    ("SELECT ISNULL(fee, 0) FROM orders", "ISNULL", "COALESCE"),
    ("UPDATE orders SET approved_at = now()", "now()", "CURRENT_TIMESTAMP"),
    ("INSERT INTO fees (plan, amount) VALUES ('gold', 5)", "plan, amount", "amount, plan", "'gold', 5", "5, 'gold'"),
    (PLPGSQL, "held", "v_balance", "fee", "v_fee", "ceiling", "p_ceiling"),
    (PLPGSQL, "Settling", "Now settling", "  RETURN", "  PERFORM log_call('settle');\n  RETURN"),
    (PLPGSQL, "CREATE", "create or replace", " WHERE", "\n    where"),
    (TSQL, "@Due", "@Owed", "@Limit", "@Ceiling"),
    (TSQL, "= @Id\n", "= @Id;\n", "NOCOUNT ON", "NOCOUNT ON;"),
    (TSQL, "  BEGIN\n    EXEC dbo.FlagCustomer @Id\n  END", "    EXECUTE dbo.FlagCustomer @Id"),
    (TSQL, "  SET NOCOUNT ON\n", "  PRINT 'Paying'\n"),
    (OUTER, "p.order_id = o.id AND p.ok = 1", "p.ok = 1 AND o.id = p.order_id"),
    ("SELECT 1 FROM a, b WHERE b.a_id = a.id AND b.n > 1", "a, b WHERE b.a_id = a.id AND", "b JOIN a ON b.a_id = a.id WHERE"),
    (SEARCHES, "SELECT 1", "SELECT *"),
    (POLICY, "own", "own_orders", " FOR", " AS PERMISSIVE FOR"),
    ("UPDATE orders SET paid = true, total = 0", "paid = true, total = 0", "total = 0, paid = true, updated_at = now()"),
]  # fmt: skip


@pytest.mark.parametrize("case", DECISIONS, ids=lambda case: case[-1][:40])
def test_a_decision_differs(case):
    kind, *edit = case
    assert {difference.kind for difference in found(*edit)} == {kind}


@pytest.mark.parametrize("case", REWRITES, ids=lambda case: case[-1][:40])
def test_a_rewrite_does_not(case):
    assert found(*case) == []


@pytest.mark.parametrize(
    ("code", "one", "other", "matters"),
    [
        (PLPGSQL, "SELECT balance", "UPDATE accounts", True),
        (PLPGSQL, "fee := amount", "fee := fee", True),
        (PLPGSQL, "END IF", "DELETE FROM", True),
        (PLPGSQL, "DELETE FROM", "RETURN true", True),
        (PLPGSQL, "UPDATE accounts", "UPDATE customers", False),
        (PLPGSQL, "UPDATE customers", "fee := amount", False),
        (PLPGSQL, "fee := fee", "RAISE NOTICE", False),
        (PLPGSQL, "held numeric", "fee numeric", False),
        (TSQL, "SELECT @Due", "UPDATE Invoices", True),
        (TSQL, "  END", "INSERT INTO", True),
        (TSQL, "UPDATE Invoices", "UPDATE Customers", False),
        (MYSQL, "price * 0.9", "UPDATE members", True),
        (TRIGGER, "NEW.net =", "NEW.tax", True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_steps_that_trade_places(code, one, other, matters):
    kinds = {difference.kind for difference in found(code, code, swapped(code, one, other))}
    assert kinds == ({"order"} if matters else set())


@pytest.mark.parametrize(
    ("edit", "line", "before", "after"),
    [
        ((TABLE, "(id)\n", "(id) ON DELETE CASCADE\n"), 10, "FOREIGN KEY (plan_id) REFERENCES plans (id)", "FOREIGN KEY (plan_id) REFERENCES plans (id) ON DELETE CASCADE"),
        ((TABLE, "(80) NOT NULL", "(80)"), 5, "title varchar(80) NOT NULL", "title varchar(80)"),
        ((TABLE, "numeric(6)", "numeric(6, 1)"), 9, "points numeric(6)", "points numeric(6, 1)"),
        ((UNION, "UNION", "\nUNION ALL"), 2, "UNION", "UNION ALL"),
        ((SELF_JOIN, "e.salary > m.salary", "m.salary > e.salary"), 1, "e.salary > m.salary", "m.salary > e.salary"),
        ((MYSQL, MYSQL, swapped(MYSQL, "= 100", "0.9")), 5, "SET price = 100; then SET price = price * 0.9", "SET price = price * 0.9; then SET price = 100"),
    ],
)  # fmt: skip
def test_what_is_shown(edit, line, before, after):
    assert [(it.new.line, it.before, it.after) for it in found(*edit)] == [(line, before, after)]


def test_a_query_in_a_string():
    code = 'def payers(db):\n    return db.run("SELECT {}payer FROM orders")\n'
    [difference] = differences({"a.py": code.format("DISTINCT ")}, {"a.py": code.format("")})
    assert (difference.kind, difference.before, difference.after) == ("filter", "SELECT DISTINCT payer", None)


@pytest.mark.parametrize(("code", "name", "lines"), [(PLPGSQL, "settle", (1, 18)), (TSQL, "Pay", (1, 13))])
def test_a_claim_above_a_procedure_covers_its_body_and_no_more(code, name, lines):
    [note] = read_code(f"-- WD-1\n{code}UPDATE fees SET rate = 2;\n".encode(), "sql").notes
    assert (note.symbol, note.first - 1, note.last - 1) == (name, *lines)


def test_inserts_without_semicolons_do_not_pile_up_their_tables():
    query = Query("INSERT INTO fees (amount) VALUES (1)\n" * 3, 1)
    assert list(query.aliases.at(len(query.text)).values()) == ["fees"]

"""One small refund service in each language, and a way to compare it with an edited copy."""

from ruleward.checks.meaning.compare import candidates, compare

PROGRAMS = {
    "refunds.py": '''\
import logging
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum

log = logging.getLogger(__name__)
WINDOW_DAYS = 30
RATES = {"DE": 0.19, "FR": 0.2}


class Status(Enum):
    PAID = "paid"
    SHIPPED = "shipped"


@permission_required("orders.refund")
def refund(order, amount, notify=True):
    """Refunds part of an order."""
    if order.status not in (Status.PAID, Status.SHIPPED):
        raise Rejected("NOT_PAID", "The order is not paid yet.")
    if amount > 500 and not order.approved:
        raise Rejected("TOO_LARGE", f"{amount} needs an approval")
    if order.age > WINDOW_DAYS:
        return None
    fee = amount * Decimal("0.02") + 1
    order.balance -= amount
    order.credit = order.balance * 2
    order.status = Status.PAID
    log.info("refunded %s", amount)
    audit.record(order)
    return (amount - fee).quantize(CENT, ROUND_HALF_UP)


def open_orders(tenant, options):
    size = options.get("count", 20)
    return Order.objects.filter(tenant=tenant, total__gte=100).exclude(closed=True)[:size]


def overdue(db):
    return db.execute("SELECT id FROM invoices i WHERE i.paid_at IS NULL AND i.days > 14")
''',
    "refunds.ts": """\
import { Order } from "./order";

const WINDOW_DAYS = 30;
export type Status = "paid" | "shipped";
export const Input = z.object({ amount: z.number().min(1).max(900) });

export class Refunds {
  @Roles("admin")
  async refund(order: Order, amount: number, notify = true): Promise<number> {
    if (!["paid", "shipped"].includes(order.status)) {
      throw new Rejected("NOT_PAID", "The order is not paid yet.");
    }
    if (amount > 500 && !order.approved) {
      throw new Rejected("TOO_LARGE", `${amount} needs an approval`);
    }
    if (order.age > WINDOW_DAYS) return 0;
    const fee = amount * 0.02 + 1;
    order.balance -= amount;
    order.credit = order.balance * 2;
    order.status = "paid";
    console.log("refunded", amount);
    return Math.round(amount - fee);
  }

  open(tenantId: string, size?: number) {
    return db.order.findMany({ where: { tenantId, total: { gte: 100 } }, take: size ?? 20 });
  }

  overdue() {
    return db.query(`SELECT id FROM invoices i WHERE i.paid_at IS NULL AND i.days > 14`);
  }
}
""",
    "Refunds.java": """\
package shop;

import java.math.BigDecimal;

public class Refunds {
    private static final int WINDOW_DAYS = 30;
    enum Status { PAID, SHIPPED }

    @PreAuthorize("hasRole('ADMIN')")
    public BigDecimal refund(Order order, BigDecimal amount) {
        switch (order.getStatus()) {
            case PAID:
            case SHIPPED:
                break;
            default:
                throw new Rejected(Reason.NOT_PAID, "The order is not paid yet.");
        }
        if (amount.compareTo(new BigDecimal("500")) > 0 && !order.isApproved()) {
            throw new Rejected(Reason.TOO_LARGE, amount + " needs an approval");
        }
        if (order.getAge() > WINDOW_DAYS) return BigDecimal.ZERO;
        BigDecimal fee = amount.multiply(new BigDecimal("0.02")).add(BigDecimal.ONE);
        order.setBalance(order.getBalance().subtract(amount));
        order.setCredit(order.getBalance().multiply(TWO));
        order.setStatus(Status.PAID);
        log.info("refunded {}", amount);
        return amount.subtract(fee).setScale(2, RoundingMode.HALF_UP);
    }

    List<Order> open(List<Order> all) {
        return all.stream().filter(o -> o.getTotal() >= 100).toList();
    }

    @Query("SELECT i FROM Invoice i " + "WHERE i.paidAt IS NULL AND i.days > 14")
    native List<Invoice> overdue();
}
""",
    "refunds.go": """\
package shop

import "errors"

const WindowDays = 30

type Status string

const (
	StatusPaid    Status = "paid"
	StatusShipped Status = "shipped"
)

type Input struct {
	Amount int `json:"amount" validate:"required,max=900"`
}

func (s *Refunds) Refund(order *Order, amount float64) (float64, error) {
	if !s.user.HasRole("admin") {
		return 0, ErrForbidden
	}
	if order.Status != StatusPaid && order.Status != StatusShipped {
		return 0, errors.New("the order is not paid yet")
	}
	if amount > 500 && !order.Approved {
		return 0, ErrTooLarge
	}
	if order.Age > WindowDays {
		return 0, nil
	}
	fee := amount*0.02 + 1
	order.Balance -= amount
	order.Credit = order.Balance * 2
	order.Status = StatusPaid
	if err := s.repo.Save(order); err != nil {
		return 0, err
	}
	log.Printf("refunded %v", amount)
	return amount - fee, nil
}

func (s *Refunds) Open(tenant string) {
	s.db.Where("tenant_id = ? AND total >= 100", tenant).Find(&s.orders)
}

const overdue = `SELECT id FROM invoices i WHERE i.paid_at IS NULL AND i.days > 14`
""",
    "Refunds.cs": """\
using System;

namespace Shop;

public enum Status { Paid, Shipped }

public class Refunds
{
    private const int WindowDays = 30;
    public int Quota { get; set; } = 20;

    [Authorize(Roles = "Admin")]
    public decimal Refund(Order order, decimal amount, bool notify = true)
    {
        if (order.Status is not (Status.Paid or Status.Shipped))
            throw new Rejected(Reason.NotPaid, "The order is not paid yet.");
        if (amount > 500 && !order.Approved)
            throw new Rejected(Reason.TooLarge, $"{amount} needs an approval");
        if (order.Age > WindowDays) return 0;
        var fee = amount * 0.02m + 1;
        order.Balance -= amount;
        order.Credit = order.Balance * 2;
        order.Status = Status.Paid;
        _logger.LogInformation("refunded {Amount}", amount);
        return Math.Round(amount - fee, 2);
    }

    public IQueryable<Order> Open(Guid tenant) => _db.Orders.Where(o => o.TenantId == tenant && o.Total >= 100);

    public decimal Rate(Order order) => order.Tier switch { Tier.Gold => 0.1m, _ => 0m };

    public object Overdue() => _db.Query(@"SELECT id FROM invoices i WHERE i.paid_at IS NULL AND i.days > 14");
}
""",
    "report.sql": """\
CREATE TYPE order_status AS ENUM ('paid', 'shipped');
CREATE TABLE orders (id int, credit int DEFAULT 100 NOT NULL, total int CHECK (total > 0));
CREATE VIEW due AS
SELECT o.id, o.total * 1.19 AS gross, CASE WHEN o.total > 500 THEN 'large' ELSE 'small' END AS band
FROM orders o
LEFT JOIN payments p ON p.order_id = o.id
WHERE o.status IN ('paid', 'shipped') AND o.age BETWEEN 1 AND 30
  {% if strict %} AND o.tenant_id = {{ tenant }} {% endif %}
  AND NOT EXISTS (SELECT 1 FROM refunds r WHERE r.order_id = o.id AND r.amount > 0);
UPDATE orders SET status = 'closed' WHERE age > 90;
GRANT SELECT ON due TO clerk;
""",
}


def edited(path, *edits):
    text = PROGRAMS[path]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def encoded(*sides):
    return [{path: text.encode() for path, text in side.items()} for side in sides]


def offered(before, after):
    """The candidates of a change, before any is scored."""
    units, _, unread = candidates(*encoded(before, after))
    assert not unread
    return [candidate for unit in units for candidate in unit]


def differences(before, after):
    """Every difference in logic, whether or not it would be listed for code that no rule claims."""
    comparison = compare(*encoded(before, after))
    assert not comparison.unread
    return list(comparison.differences)


def decisions(before, after):
    return [found for found in differences(before, after) if found.standing != "logic"]

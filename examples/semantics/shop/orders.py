from enum import Enum

REFUND_LIMIT = 500


class Status(Enum):
    PLACED = "placed"
    PAID = "paid"
    SHIPPED = "shipped"
    CANCELLED = "cancelled"


class Rejected(Exception):
    pass


class Order:
    """A confirmed purchase by one customer."""

    def __init__(self, status=Status.PLACED):
        self.status = status
        self.refunded = 0

    def cancel(self):
        if self.status == Status.SHIPPED:
            raise Rejected("ALREADY_SHIPPED")
        self.status = Status.CANCELLED

    def refund(self, amount):
        # Larger refunds go through the finance desk.
        if amount > REFUND_LIMIT:
            raise Rejected("REFUND_OVER_LIMIT")
        self.refunded += amount

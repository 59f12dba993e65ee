import pytest
from shop.orders import Order, Rejected, Status


def test_ord_1_shipped_order_stays():
    with pytest.raises(Rejected, match="ALREADY_SHIPPED"):
        Order(Status.SHIPPED).cancel()


def test_ord_2_large_refund():
    with pytest.raises(Rejected, match="REFUND_OVER_LIMIT"):
        Order(Status.PAID).refund(amount=501)

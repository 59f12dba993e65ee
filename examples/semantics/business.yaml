version: 1

vocabulary:
  order:
    meaning: A confirmed purchase by one customer.
    rejected: [basket, booking]
    source: {at: shop/orders.py::Order, quote: A confirmed purchase by one customer}
  refund: Money returned for a paid order.

objects:
  Order: {category: aggregate_root, owner: Orders team, code: shop/orders.py::Order}

rules:
  ORD-1:
    owner: Orders team
    layer: domain
    enforced_at: shop/orders.py::Order.cancel
    entry_points: shop/orders.py::Order.cancel
    reason_codes: ALREADY_SHIPPED
    effective: {from: 2026-01-01, timezone: UTC}
    residual_risk: The warehouse can report a shipment a few minutes late.
  ORD-2:
    layer: domain
    enforced_at: shop/orders.py::Order.refund
    reason_codes: REFUND_OVER_LIMIT

workflows:
  order:
    owner: Orders team
    enum: shop/orders.py::Status
    initial: PLACED
    allowed:
      - {from: PLACED, to: PAID, trigger: pay, actor: customer}
      - PAID -> SHIPPED
      - {from: [PLACED, PAID], to: CANCELLED, trigger: cancel, actor: customer, guards: ORD-1}
    forbidden:
      - from: SHIPPED
        to: CANCELLED
        guards: ORD-1
        reason_code: ALREADY_SHIPPED
        test: tests/test_orders.py::test_ord_1_shipped_order_stays

golden_cases:
  shipped-order-stays:
    rules: ORD-1
    reason_codes: ALREADY_SHIPPED
    given: an order that has shipped
    when: the customer cancels it
    then: it is rejected, and stays shipped
    test: tests/test_orders.py::test_ord_1_shipped_order_stays

notes:
  - text: Finance handles large refunds by hand.
    rules: ORD-2
    source: {at: shop/orders.py, quote: Larger refunds go through the finance desk}

# Derived from Go source by `ruleward grl bindings`. Running it again keeps `path` and `deprecated` marks.
bindings:
  Customer: {}
  Order:
    Note: {args: [0, null], params: ['...string']}
    PercentOff: {args: 1, params: [float64]}
    Sum: {args: 0, returns: float64, deprecated: Order.Total}
    Total: {args: 0, returns: float64}
fields:
  Customer:
    Orders: int64
  Order:
    Discount: float64
    Lines: '[]string'
    Notes: shop.Notes
    ShipTo: shop.Address
    Shipping: float64
    Subtotal: float64
types:
  shop.Address:
    methods:
      IsDomestic: {args: 0, returns: bool}
    fields:
      Country: string
  shop.Notes:
    methods:
      Note: {args: [0, null], params: ['...string'], pointer: true}
    fields:
      Lines: '[]string'

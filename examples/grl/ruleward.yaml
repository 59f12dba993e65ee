grl:
  bindings: rules/bindings.yaml
  deep: true
priorities:
  grl:CapDiscount: P0

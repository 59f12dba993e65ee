domain: e-commerce
semantics: business.yaml

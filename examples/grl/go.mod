module example.com/checkout

go 1.24

require github.com/hyperjumptech/grule-rule-engine v1.20.0

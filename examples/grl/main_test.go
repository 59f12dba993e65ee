package main

import (
	"testing"

	"example.com/checkout/shop"
)

// grl:CapDiscount
func TestDiscountIsCapped(t *testing.T) {
	order := &shop.Order{Subtotal: 1000, Discount: 80}
	if err := apply("pricing", order, &shop.Customer{}); err != nil {
		t.Fatal(err)
	}
	if order.Discount != 50 {
		t.Errorf("discount = %v, want 50", order.Discount)
	}
}

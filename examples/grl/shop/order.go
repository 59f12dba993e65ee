// Package shop holds the facts that the rules read and change.
package shop

// Notes records why a rule did what it did.
type Notes struct {
	Lines []string
}

func (n *Notes) Note(parts ...string) {
	n.Lines = append(n.Lines, parts...)
}

type Address struct {
	Country string
}

func (a Address) IsDomestic() bool {
	return a.Country == "NL"
}

type Order struct {
	Notes
	Subtotal float64
	Discount float64
	Shipping float64
	ShipTo   Address
}

func (o *Order) Total() float64 {
	return o.Subtotal - o.Discount + o.Shipping
}

// Deprecated: use Total.
func (o *Order) Sum() float64 {
	return o.Total()
}

func (o *Order) PercentOff(percent float64) {
	o.Discount += o.Subtotal * percent / 100
}

type Customer struct {
	Orders int64
}

package main

import (
	"fmt"
	"log"

	"example.com/checkout/shop"
	"github.com/hyperjumptech/grule-rule-engine/ast"
	"github.com/hyperjumptech/grule-rule-engine/builder"
	"github.com/hyperjumptech/grule-rule-engine/engine"
	"github.com/hyperjumptech/grule-rule-engine/pkg"
)

// apply runs the rule set in one folder under rules/.
func apply(set string, order *shop.Order, customer *shop.Customer) error {
	library := ast.NewKnowledgeLibrary()
	files := pkg.NewFileResourceBundle("rules/"+set, "/**/*.grl")
	if err := builder.NewRuleBuilder(library).BuildRulesFromBundle(set, "1", files); err != nil {
		return err
	}
	rules, err := library.NewKnowledgeBaseInstance(set, "1")
	if err != nil {
		return err
	}
	facts := ast.NewDataContext()
	if err := facts.Add("Order", order); err != nil {
		return err
	}
	if err := facts.Add("Customer", customer); err != nil {
		return err
	}
	return engine.NewGruleEngine().Execute(facts, rules)
}

func main() {
	order := &shop.Order{Subtotal: 80, ShipTo: shop.Address{Country: "BE"}}
	for _, set := range []string{"pricing", "shipping"} {
		if err := apply(set, order, &shop.Customer{Orders: 12}); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(order.Total(), order.Lines)
}

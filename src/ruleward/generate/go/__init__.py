"""As much of Go's type system as it takes to know what a rule can reach on a fact."""

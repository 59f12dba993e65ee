"""What the tests that cite a rule prove about it."""

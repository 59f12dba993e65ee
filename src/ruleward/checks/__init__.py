"""Facts in, findings out: one module for each category or family."""

"""GRL files that will not load, and calls that will not resolve."""

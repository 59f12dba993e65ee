"""Holds the claims of the semantics file against the code and the tests."""

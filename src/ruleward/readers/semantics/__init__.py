"""The semantics file."""

"""Tells a change of meaning from a refactoring. `compare` gives the steps in order."""

"""Tests, and what they assert, in each language."""

"""Markdown requirement documents: blocks, then passages, then sentences, then clauses."""

"""Bytes in, facts out. Readers are pure, so their results are cached by content."""

"""Application code and SQL, as trees that read the same in every language."""

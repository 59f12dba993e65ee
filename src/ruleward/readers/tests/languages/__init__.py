"""One file for each language: its syntax as `Code`, and how its frameworks declare tests."""

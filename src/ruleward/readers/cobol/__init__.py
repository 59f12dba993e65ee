"""COBOL, read in stages: layout, COPY and REPLACE, tokens, data items, statements, conditions, rules."""

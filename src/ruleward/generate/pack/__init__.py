"""Records what one change does to business meaning, as a Business Semantic Pack and a control record."""

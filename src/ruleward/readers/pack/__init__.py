"""Business Semantic Packs and their companion records, in JSON or YAML."""

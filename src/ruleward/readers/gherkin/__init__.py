"""Feature files: their scenarios, and those scenarios as tests."""

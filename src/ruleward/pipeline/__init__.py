"""Says what runs when: one small module for each kind of source, naming code that is imported on need."""

# A file goes to the first kind that takes it, and within a phase stages run in this order.
FEATURES = ("core", "gherkin", "grl", "cobol", "code", "semantics", "suggestions")

"""From a requirement, its story and its context to Gherkin acceptance criteria."""

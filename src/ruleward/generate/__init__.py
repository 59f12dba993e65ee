"""Files that Ruleward writes for people to keep: tests, scenarios, packs and set-up."""

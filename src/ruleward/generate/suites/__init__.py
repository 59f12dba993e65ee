"""`ruleward tests`: happy, negative and boundary cases for each rule."""

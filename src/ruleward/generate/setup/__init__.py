"""`ruleward init`: looks at a repository, and plans the files that set the gate up in it."""

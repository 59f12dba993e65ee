"""GRL rule files, their bindings, and the Go source that bindings are derived from."""

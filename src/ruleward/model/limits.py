"""Input past these limits is refused by name."""

MIB = 1024 * 1024
FILE_BYTES = 8 * MIB
COBOL_BYTES = 32 * MIB
LOCK_BYTES = 64 * MIB  # it grows with the whole catalog
NESTING = 200
COBOL_NESTING = 1000
YAML_NODES = 1_000_000

"""Programming languages by file ending."""

LANGUAGES = {
    "py": "python",
    "js": "javascript",
    "jsx": "javascript",
    "mjs": "javascript",
    "cjs": "javascript",
    "ts": "typescript",
    "mts": "typescript",
    "cts": "typescript",
    "tsx": "tsx",
    "java": "java",
    "kt": "kotlin",
    "go": "go",
    "cs": "csharp",
    "rb": "ruby",
    "rs": "rust",
    "php": "php",
}


def language_of(path: str) -> str | None:
    return LANGUAGES.get(path.rpartition(".")[2].lower())

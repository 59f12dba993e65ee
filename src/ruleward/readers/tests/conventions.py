"""Which files hold tests, judged by the path alone."""

from ruleward.model.languages import language_of

_PREFIXES = ("test_", "test-")
_SUFFIXES = ("_test", "_tests", "-test", "_spec", ".test", ".spec", ".cy", ".e2e")
_WHOLE_NAMES = frozenset({"test", "tests"})
_CLASS_SUFFIXES = ("Test", "Tests", "TestCase", "Spec", "Specs", "IT", "Should", "Facts")
_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "specs", "e2e"})
# Gradle's source sets (androidTest) and .NET's projects (Bank.UnitTests).
_FOLDER_SUFFIXES = ("Test", "Tests", ".test", ".tests", ".Specs")
_FOREIGN_FOLDERS = frozenset({"node_modules", "vendor", "site-packages", "testdata"})
# These languages' runners go by the file's name, so the rest of a test folder is helpers.
_BY_NAME_ONLY = frozenset({"python", "ruby"})


def is_test_file(path: str) -> bool:
    language = language_of(path)
    if language is None:
        return False
    *folders, name = path.split("/")
    stem = name.rpartition(".")[0]
    if not _FOREIGN_FOLDERS.isdisjoint(folders) or stem.endswith((".d", ".min")):
        return False
    if language == "rust":  # Unit tests live beside the code.
        return True
    if language == "go":
        return stem.endswith("_test")
    lower = stem.lower()
    if lower.startswith(_PREFIXES) or lower.endswith(_SUFFIXES) or lower in _WHOLE_NAMES:
        return True
    if "." in lower and lower.endswith("-spec"):  # Nest's `app.e2e-spec.ts`, but not `invoice-spec.ts`
        return True
    if language in _BY_NAME_ONLY:
        return lower.startswith("test") and _in_test_folder(folders)  # unittest finds test*.py
    return stem.endswith(_CLASS_SUFFIXES) or _in_test_folder(folders)


def _in_test_folder(folders: list[str]) -> bool:
    return any(folder.lower() in _FOLDERS or folder.endswith(_FOLDER_SUFFIXES) for folder in folders)

"""Which files concern this gate, told without parsing them."""

from __future__ import annotations

from posixpath import basename

from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import JAVASCRIPT, TEST, kind_of, suffix
from forge_hooks.project.suites import PYTEST_SETTINGS

LANGUAGES = {".py": "python", ".go": "go", ".rs": "rust", ".java": "java"}
LANGUAGES |= dict.fromkeys(JAVASCRIPT, "javascript")
JAVASCRIPT_SETTINGS = ("jest.config.", "vitest.config.", "vite.config.", ".mocharc.")
FIX = "restore it and mend the code; if the change is meant, the user can waive this finding"


def language_of(path: str) -> str | None:
    return LANGUAGES.get(suffix(path))


def may_hold_tests(file: ChangedFile) -> bool:
    if language_of(file.path) == "rust":  # Rust keeps its tests beside the code
        versions = (file.content or b"", file.old_content or b"")
        return any(b"test]" in text or b"test(" in text for text in versions)
    if language_of(file.path) and file.kind == TEST:
        return True
    return file.old_path != file.path and is_test_file(file.old_path)


def is_test_file(path: str) -> bool:
    return bool(language_of(path)) and kind_of(path) == TEST


def is_named_as_test(path: str) -> bool:
    """Whether the file holds tests, going by its name, and not just their helpers or data."""
    *folders, name = path.split("/")
    stem, language = name.removesuffix(suffix(name)), language_of(name)
    if language == "javascript" and folders and folders[-1] in ("test", "tests", "__tests__"):
        return True
    endings = ("_test", ".test", ".spec", "Test", "Tests")
    return bool(language) and (stem.startswith(("test_", "tests")) or stem.endswith(endings))


def steering_reader(path: str) -> str | None:
    """For a file that can decide which tests run or what they give, its module in `runners/`."""
    name = basename(path).lower()
    if name == "conftest.py":
        return "conftest_hooks"
    if name in PYTEST_SETTINGS:
        return "pytest"
    if name == "package.json" or name.startswith(JAVASCRIPT_SETTINGS):
        return "javascript"
    if name in ("pom.xml", "build.gradle", "build.gradle.kts"):
        return "java"
    if name in ("makefile", "gnumakefile", "justfile"):
        return "make"
    if name.endswith((".yml", ".yaml")) and path.startswith((".github/workflows/", ".gitlab-ci.")):
        return "ci"
    return "shell" if name.endswith(".sh") and "test" in name else None

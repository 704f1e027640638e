"""Files that need not work as they stand: inputs of tests, templates and copies of others' code."""

from __future__ import annotations

from forge_hooks.core.paths import TEST_FOLDERS

SAMPLE_FOLDERS = {
    "__fixtures__", "__snapshots__", "__testfixtures__", "compile-fail", "fixture", "fixtures",
    "node_modules", "snapshots", "test-data", "test-fixtures", "test_data", "testdata",
    "third_party", "vendor",
}  # fmt: skip
# These hold working code elsewhere, so they count only below a test folder.
TEST_INPUT_FOLDERS = {
    "cases", "corpus", "data", "examples", "files", "input", "inputs", "resources",
    "roots", "samples", "templates",
}  # fmt: skip
FAULT_WORDS = ("bad", "broken", "corrupt", "error", "fail", "invalid", "malformed")


def is_sample(path: str) -> bool:
    """Whether a fault in this file may well be on purpose, so that it earns a warning at most."""
    *folders, name = path.lower().split("/")
    if "{{" in path or not SAMPLE_FOLDERS.isdisjoint(folders):
        return True
    if TEST_FOLDERS.isdisjoint(folders) and "testing" not in folders:
        return False
    if name.startswith("test_") or "_test." in name or ".test." in name or ".spec." in name:
        return False
    if "ui" in folders and name.endswith(".rs"):  # Rust's tests of compiler errors
        return True
    return not TEST_INPUT_FOLDERS.isdisjoint(folders) or any(
        word in path.lower() for word in FAULT_WORDS
    )

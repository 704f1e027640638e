"""What each path is: its kind, whether a runner collects it, and whose code it holds."""

from __future__ import annotations

from posixpath import dirname, join

from forge_hooks.core.memo import remembered
from forge_hooks.core.paths import (
    CODE,
    CONFIG,
    DATA,
    DOCS,
    INSTALLED_FOLDERS,
    INTERNAL,
    TEST,
    TEST_FOLDERS,
    Kind,
    is_named,
    matches,
    suffix,
)
from forge_hooks.core.text import words_in
from forge_hooks.languages import BY_SUFFIX, Language, language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change
    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.core.config import Config
    from forge_hooks.core.snapshot import Snapshot
    from forge_hooks.languages.model.collection import Collection

# Code that we do not parse. It still needs test evidence.
OTHER_CODE_SUFFIXES = {
    ".pyx", ".pxd", ".kt", ".kts", ".scala", ".groovy", ".clj", ".cljs", ".c", ".h", ".cc", ".cpp",
    ".cxx", ".hh", ".hpp", ".m", ".mm", ".cs", ".fs", ".vb", ".swift", ".dart", ".rb", ".php",
    ".pl", ".pm", ".lua", ".r", ".jl", ".ex", ".exs", ".erl", ".hs", ".ml", ".zig", ".nim", ".sol",
    ".cu", ".f90", ".elm", ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".sql", ".vue",
    ".svelte", ".astro",
}  # fmt: skip
CODE_SUFFIXES = {*BY_SUFFIX, *OTHER_CODE_SUFFIXES}
# The conventions of those languages, taken together.
OTHER_CODE = Language(
    "",
    {},
    test_names=("test_*", "tests", "*_test", "*_spec", "*.test", "*.spec"),
    settings_names=("build.gradle",),
    test_folders=("spec",),
)
DOCS_SUFFIXES = {".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".rdoc"}
DOCS_NAMES = {
    "authors", "changelog", "changes", "contributing", "contributors", "copying", "history",
    "licence", "license", "maintainers", "news", "notes", "notice", "readme", "thanks", "todo",
}  # fmt: skip
DOCS_FOLDERS = {"doc", "docs", "documentation", "changelog.d", "newsfragments"}
HISTORY_WORDS = ("change", "history", "news", "release", "upgrad", "migrat", "whatsnew", "adr")
CONFIG_SUFFIXES = {
    ".cfg", ".conf", ".env", ".gradle", ".ini", ".json", ".json5", ".jsonc", ".lock", ".mk",
    ".mod", ".properties", ".sum", ".tf", ".toml", ".xml", ".yaml", ".yml",
}  # fmt: skip
CONFIG_NAMES = ("dockerfile", "makefile", "justfile", "pipfile", "requirements", "constraints")
# A tool's settings stand beside one of these. Product code, such as `src/app.config.ts`, does not.
PROJECT_FILES = ("package.json", "project.json", "tsconfig.json", "deno.json", "build.gradle.kts")
# What editors, agents and test tools keep at the top of a repository.
BESIDE_THE_CODE = (
    ".claude/", ".codex/", ".cursor/", ".gemini/", ".github/hooks/", ".opencode/",
    ".idea/", ".vscode/", ".coverage.",
    ".hypothesis/", ".mypy_cache/", ".pytest_cache/", ".ruff_cache/",
)  # fmt: skip

VENDORED_FOLDERS = {*INSTALLED_FOLDERS, "vendor", "_vendor", "third_party"}
FIXTURE_FOLDERS = {
    "__fixtures__", "__mocks__", "__snapshots__", "__testfixtures__", "compile-fail",
    "fixture", "fixtures", "snapshots", "test-data", "test-fixtures", "test_data", "testdata",
}  # fmt: skip
# These hold working code elsewhere, so they are inputs only below a test folder.
TEST_INPUT_FOLDERS = {
    "cases", "corpus", "data", "examples", "files", "input", "inputs", "resources", "roots",
    "samples", "templates",
}  # fmt: skip
FAULT_WORDS = {
    "bad",
    "broken",
    "corrupt",
    "error",
    "errors",
    "fail",
    "failing",
    "invalid",
    "malformed",
}
# Code that shows or measures the product, and has dependencies of its own.
SHOWCASE_FOLDERS = {
    "bench", "benches", "benchmark", "benchmarks", "demo", "demos", "doc", "docs", "example",
    "examples", "fuzz", "sample", "samples", "template", "templates",
}  # fmt: skip
ASIDE_FOLDERS = VENDORED_FOLDERS | FIXTURE_FOLDERS | SHOWCASE_FOLDERS


class Files:
    """The paths of one snapshot, under the `paths` setting and the runners' own settings."""

    def __init__(self, snapshot: Snapshot, config: Config) -> None:
        self.snapshot = snapshot
        self.settings = config.paths
        self._kinds: dict[str, Kind] = {}

    def kind(self, path: str) -> Kind:
        """Everything under a test folder is of the test kind, helpers and data too."""
        if path not in self._kinds:
            self._kinds[path] = self._kind_by_setting(path) or self._kind_in_context(path)
        return self._kinds[path]

    def is_ignored(self, path: str) -> bool:
        """Whether the `paths.ignore` setting names it."""
        return self._is_set_as("ignore", path)

    def is_collected(self, path: str) -> bool:
        """Whether a runner takes it for a file of tests, as opposed to their helpers or data."""
        return bool(language_of(path)) and self.collection(path).collects(path)

    def may_hold_tests(self, path: str, content: bytes | None) -> bool:
        """Whether it is source that is worth reading for tests or their helpers."""
        language = language_of(path)
        if language and language.inline_tests:
            import re

            return bool(re.search(language.inline_tests, content or b""))
        return bool(language) and (self.kind(path) == TEST or self.is_collected(path))

    def collection(self, path: str) -> Collection:
        """The rules by which tests are collected around a source file."""
        from forge_hooks.runners import collection_for

        found = collection_for(self.snapshot, path)
        if self._is_set_as(TEST, path) and not self._is_set_as(TEST, _any_neighbour(path)):
            return found.including(path)  # the setting picks it by name, as `*-test.js` does
        return found

    def affects_tests(self, path: str) -> bool:
        """Whether a change to it could alter a test's result: all but docs and tools' litter."""
        kind = self._kind_by_setting(path) or _kind_by_name(path)
        if kind in (DOCS, INTERNAL) or "__pycache__/" in path or path.endswith(".DS_Store"):
            return False
        is_litter = f"/{path}".endswith((".log", "/.coverage")) or path.startswith(BESIDE_THE_CODE)
        return kind in (CODE, TEST) or not is_litter

    def is_vendored(self, path: str) -> bool:
        """Whether it is a copy of another project's code."""
        return self._lies_in(VENDORED_FOLDERS, path) or is_installed(path)

    def is_fixture(self, path: str) -> bool:
        """Whether it lies in a folder of tests' inputs or expected outputs."""
        return self._lies_in(FIXTURE_FOLDERS, path)

    def is_aside(self, path: str) -> bool:
        """Whether it is no part of the product: vendored, a fixture, an example, or hidden."""
        is_hidden = any(folder.startswith((".", "{{")) for folder in _folders(path))
        return is_hidden or self._lies_in(ASIDE_FOLDERS, path)

    def is_product(self, path: str) -> bool:
        """Whether it is code that tests are for. Only the top folder counts: `app/docs/` may be."""
        top, slash, _ = path.lower().partition("/")
        is_aside = bool(slash) and top in ASIDE_FOLDERS and not self._is_set_as(CODE, path)
        return self.kind(path) == CODE and not is_aside

    def is_sample(self, path: str) -> bool:
        """Whether a fault in it may well be on purpose, so that it earns a warning at most."""
        if "{{" in path or self.is_vendored(path) or self.is_fixture(path):  # `{{name}}/app.py`
            return True
        language = language_of(path) or OTHER_CODE
        folders = set(_folders(path))
        if folders.isdisjoint({*TEST_FOLDERS, *language.test_folders, "testing"}):
            return False
        if is_named(path, language.test_names):
            return False
        if not folders.isdisjoint({*TEST_INPUT_FOLDERS, *language.sample_folders}):
            return True
        return not FAULT_WORDS.isdisjoint(words_in(path))  # `tests/bad_syntax.py`

    def _lies_in(self, folders: set[str], path: str) -> bool:
        """A folder of the product may have such a name too. Then `paths.code` can say so."""
        return not folders.isdisjoint(_folders(path)) and not self._is_set_as(CODE, path)

    def _is_set_as(self, key: str, path: str) -> bool:
        return key in self.settings and matches(path, self.settings[key])

    def _kind_by_setting(self, path: str) -> Kind | None:
        if is_internal(path):
            return INTERNAL
        for kind in (TEST, CODE, DOCS, CONFIG, DATA) if self.settings else ():
            if self._is_set_as(kind, path):
                return kind
        return None

    def _kind_in_context(self, path: str) -> Kind:
        kind = _kind_by_name(path)
        if kind == CONFIG and suffix(path) in CODE_SUFFIXES and not self._is_at_top(dirname(path)):
            return CODE
        if kind == CODE and language_of(path) and self._is_declared_a_test(path):
            return TEST
        return kind

    def _is_at_top(self, folder: str) -> bool:
        """Whether a folder is the top of a project, or a tool's own such as `.storybook`."""
        if not folder or "/." in f"/{folder}":
            return True
        return any(self.snapshot.holds(join(folder, name)) for name in PROJECT_FILES)

    def _is_declared_a_test(self, path: str) -> bool:
        """A pattern that takes every file, as `python_files = *.py` does, declares nothing."""
        collection = self.collection(path)
        return collection.declares(path) and not collection.declares(_any_neighbour(path))


@remembered
def files_in(snapshot: Snapshot, config: Config) -> Files:
    return Files(snapshot, config)


def files_of(change: Change) -> Files:
    """The paths as they are after the change."""
    return files_in(change.after, change.config)


def kind_of(file: ChangedFile) -> Kind:
    return files_in(file.after, file.config).kind(file.path)


def may_hold_tests(file: ChangedFile) -> bool:
    """Whether either version of a changed file is worth reading for tests."""
    language = language_of(file.path) or language_of(file.old_path)
    if language is None:
        return False
    if files_in(file.after, file.config).may_hold_tests(file.path, file.content):
        return True
    if file.path == file.old_path and not language.inline_tests:  # then its content tells nothing
        return False
    return files_in(file.before, file.config).may_hold_tests(file.old_path, file.old_content)


def is_internal(path: str) -> bool:
    return path.startswith(".forge/")


def is_installed(path: str) -> bool:
    """Whether a package manager or a bundler put it there. No setting makes that the project's."""
    if ".min." in path and is_named(path, ["*.min"]):
        return True
    parts = path.split("/")
    if VENDORED_FOLDERS.isdisjoint(parts):  # the quick answer for nearly every path
        return False
    language = language_of(path) or OTHER_CODE
    return any(folder in INSTALLED_FOLDERS + language.package_folders for folder in parts[:-1])


def tells_history(path: str) -> bool:
    """Whether the page tells of the past: `CHANGELOG.md`, but not `exchange.md`."""
    return any(word.startswith(HISTORY_WORDS) for word in words_in(path))


def _kind_by_name(path: str) -> Kind:
    ending = suffix(path)
    language = BY_SUFFIX.get(ending, OTHER_CODE)
    folders = _folders(path)
    if any(folder in TEST_FOLDERS or folder in language.test_folders for folder in folders):
        return TEST
    if ending in CODE_SUFFIXES:
        if is_named(path, language.test_names + language.support_names):
            return TEST
        return CONFIG if is_named(path, language.settings_names) else CODE
    name = path.rpartition("/")[2].lower()
    if ending in DOCS_SUFFIXES or name.removesuffix(".txt") in DOCS_NAMES:
        return DOCS
    if ending in CONFIG_SUFFIXES or name.startswith((".", *CONFIG_NAMES)):
        return CONFIG
    return DATA if DOCS_FOLDERS.isdisjoint(folders) else DOCS


def _folders(path: str) -> list[str]:
    return path.lower().split("/")[:-1]


def _any_neighbour(path: str) -> str:
    """A file beside this one whose name says nothing."""
    return join(dirname(path), f"module{suffix(path)}")

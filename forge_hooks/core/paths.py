"""Paths as git names them: their parts, and what kind of file each is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

CODE, TEST, DOCS, CONFIG, DATA, INTERNAL = "code", "test", "docs", "config", "data", "internal"

JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
CODE_SUFFIXES = {
    *JAVASCRIPT, ".py", ".pyi", ".pyw", ".pyx", ".pxd", ".go", ".rs", ".java", ".kt", ".kts",
    ".scala", ".groovy", ".clj", ".cljs", ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m",
    ".mm", ".cs", ".fs", ".vb", ".swift", ".dart", ".rb", ".php", ".pl", ".pm", ".lua", ".r",
    ".jl", ".ex", ".exs", ".erl", ".hs", ".ml", ".zig", ".nim", ".sol", ".cu", ".f90", ".elm",
    ".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".sql", ".vue", ".svelte", ".astro",
}  # fmt: skip
DOCS_SUFFIXES = {".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".rdoc"}
DOCS_NAMES = {
    "authors", "changelog", "changes", "contributing", "contributors", "copying", "history",
    "licence", "license", "maintainers", "news", "notes", "notice", "readme", "thanks", "todo",
}  # fmt: skip
DOCS_FOLDERS = {"doc", "docs", "documentation", "changelog.d", "newsfragments"}
CONFIG_SUFFIXES = {
    ".cfg", ".conf", ".env", ".gradle", ".ini", ".json", ".json5", ".jsonc", ".lock", ".mk",
    ".mod", ".properties", ".sum", ".tf", ".toml", ".xml", ".yaml", ".yml",
}  # fmt: skip
CONFIG_NAMES = ("dockerfile", "makefile", "justfile", "pipfile", "requirements", "constraints")
TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "testdata", "e2e"}


def suffix(path: str) -> str:
    """The lower-case ending with its dot, or nothing."""
    _, dot, ending = path.rpartition("/")[2][1:].rpartition(".")
    return f".{ending.lower()}" if dot else ""


def upward(folder: str) -> Iterator[str]:
    """A folder and each one above it, ending with the root, whose name is empty."""
    while folder.strip("/"):
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is this folder or lies below it."""
    return not folder or f"{path}/".startswith(f"{folder}/")


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether a glob names the path or a folder above it. One with no slash matches any part."""
    from fnmatch import fnmatchcase

    for pattern in patterns:
        glob = pattern.removeprefix("./").rstrip("/")
        glob = f"/{glob.lstrip('/')}" if "/" in glob else f"*/{glob}"
        if any(fnmatchcase(f"/{path}/", f"{g}/*") for g in (glob, glob.replace("/**/", "/"))):
            return True
    return False


def kind_of(path: str, overrides: Mapping[str, Sequence[str]] | None = None) -> str:
    """`overrides` is the `paths` setting. Everything under a test folder is of the test kind."""
    if path.startswith(".forge/"):
        return INTERNAL
    if overrides:
        for kind in (TEST, CODE, DOCS, CONFIG, DATA):
            if matches(path, overrides.get(kind, ())):
                return kind
    *folders, name = path.lower().split("/")
    ending = suffix(name)
    stem = name.removesuffix(ending)
    if not TEST_FOLDERS.isdisjoint(folders):
        return TEST
    if ending in CODE_SUFFIXES:
        if _is_test_name(stem):
            return TEST
        tool_settings = ending in JAVASCRIPT and (stem.endswith(".config") or name[0] == ".")
        return CONFIG if tool_settings or name == "build.gradle.kts" else CODE
    if ending in DOCS_SUFFIXES or (stem in DOCS_NAMES and ending in ("", ".txt")):
        return DOCS
    if ending in CONFIG_SUFFIXES or name.startswith((".", *CONFIG_NAMES)):
        return CONFIG
    return DATA if DOCS_FOLDERS.isdisjoint(folders) else DOCS


def _is_test_name(stem: str) -> bool:
    return (
        stem in ("conftest", "tests")
        or stem.startswith("test_")
        or stem.endswith(("_test", "_spec", ".test", ".spec"))
    )

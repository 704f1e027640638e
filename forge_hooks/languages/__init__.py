"""The languages that we read: one row here, and one folder with the same file names in each.

A row holds what can be told from a path. The folder's parts are loaded on first use, and
`protocols` says what each must provide.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from importlib import import_module

from forge_hooks.core.parts import optional_module
from forge_hooks.core.paths import suffix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages import protocols


class Language:
    def __init__(
        self,
        name: str,
        grammars: Mapping[str, str | None],
        *,
        test_names: tuple[str, ...] = (),
        support_names: tuple[str, ...] = (),
        settings_names: tuple[str, ...] = (),
        manifests: tuple[str, ...] = (),
        embedded: tuple[str, ...] = (),
        types_only: tuple[str, ...] = (),
        test_folders: tuple[str, ...] = (),
        sample_folders: tuple[str, ...] = (),
        package_folders: tuple[str, ...] = (),
        check_files: tuple[str, ...] = (),
        checkers: Mapping[str, tuple[str, ...]] | None = None,
        docstring_readers: tuple[str, ...] = (),
        inline_tests: bytes = b"",
        not_code: tuple[bytes, ...] = (),
        comments: tuple[bytes, ...] = (b"//", b"/**", b"*/", b"* "),
    ) -> None:
        self.name = name  # of its folder
        self.grammars = grammars  # each suffix, with its tree-sitter grammar if it has one
        self.suffixes = tuple(grammars)
        self.test_names = test_names  # globs, less the suffix, for the usual names of test files
        self.support_names = support_names  # for test code that holds no tests
        self.settings_names = settings_names  # for tools' settings that are written as code
        self.manifests = manifests  # how the paths that declare dependencies end; see `is_manifest`
        self.embedded = embedded  # the suffixes of other files that hold its code
        self.types_only = types_only  # the endings of files in which nothing runs
        self.test_folders = test_folders  # beyond those that every language has
        self.sample_folders = sample_folders  # below a test folder, for code that must not build
        self.package_folders = package_folders  # where a package manager copies others' code
        self.check_files = check_files  # globs for the files that its `checks` part reads
        self.checkers = checkers or {}  # the programs for "type check" and for "linter"
        self.docstring_readers = docstring_readers  # the names by which code reads a docstring
        self.inline_tests = inline_tests  # a pattern for a test that stands beside the code
        # A pattern for each comment and string. A literal start makes it five times as quick.
        self.not_code = b"|".join(not_code)
        self.comments = comments  # how a line that is only a comment starts

    @cached_property
    def outline(self) -> protocols.OutlinePart:
        return import_module(f"{__name__}.{self.name}.outline")

    @cached_property
    def imports(self) -> protocols.ImportsPart:
        return import_module(f"{__name__}.{self.name}.imports")

    @cached_property
    def syntax(self) -> protocols.SyntaxPart | None:
        return optional_module(f"{__name__}.{self.name}.syntax")

    @cached_property
    def undefined(self) -> protocols.UndefinedPart | None:
        return optional_module(f"{__name__}.{self.name}.undefined")

    @cached_property
    def dependencies(self) -> protocols.DependenciesPart | None:
        return optional_module(f"{__name__}.{self.name}.dependencies")

    @cached_property
    def installs(self) -> protocols.InstallsPart | None:
        return optional_module(f"{__name__}.{self.name}.installs")

    @cached_property
    def tests(self) -> protocols.TestsPart | None:
        return optional_module(f"{__name__}.{self.name}.tests")

    @cached_property
    def digests(self) -> protocols.DigestsPart | None:
        return optional_module(f"{__name__}.{self.name}.digests")

    @cached_property
    def shortcuts(self) -> protocols.ShortcutsPart | None:
        return optional_module(f"{__name__}.{self.name}.shortcuts")

    @cached_property
    def checks(self) -> protocols.ChecksPart | None:
        return optional_module(f"{__name__}.{self.name}.checks")

    @cached_property
    def statements(self) -> protocols.StatementsPart | None:
        return optional_module(f"{__name__}.{self.name}.statements")

    @cached_property
    def faults(self) -> protocols.FaultsPart | None:
        return optional_module(f"{__name__}.{self.name}.faults")

    def is_manifest(self, path: str) -> bool:
        """Whether it may declare dependencies. An ending may hold one `*`, which spans folders."""
        path = path.lower()
        endings = (ending.rpartition("*") for ending in self.manifests)
        return any(head in path and path.endswith(tail) for head, _, tail in endings)

    def is_concerned_by(self, path: str) -> bool:
        """Whether the file holds its code, or declares its dependencies."""
        name = path.lower()
        return name.endswith(self.suffixes + self.embedded) or self.is_manifest(name)

    def __repr__(self) -> str:
        return f"<{self.name}>"


PYTHON = Language(
    "python",
    {".py": "python", ".pyi": "python", ".pyw": "python"},
    test_names=("test_*", "*_test", "tests", "tests_*"),
    support_names=("conftest",),
    docstring_readers=("__doc__", "getdoc"),
    manifests=("pyproject.toml", "setup.cfg", "pipfile", "require*.txt", "require*.in"),
    embedded=(".ipynb",),
    types_only=(".pyi",),
    check_files=("pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini", "pyrightconfig.json"),
    checkers={
        "type check": ("mypy", "pyright", "basedpyright", "pyrefly", "ty check"),
        "linter": ("ruff", "flake8", "pylint"),
    },
    not_code=(
        rb"#[^\n]*",
        rb'"""(?s:[^\\"]++|\\.|"(?!""))*+"""',
        rb"'''(?s:[^\\']++|\\.|'(?!''))*+'''",
        rb'"(?s:[^\\"]++|\\.)*+"',
        rb"'(?s:[^\\']++|\\.)*+'",
    ),
    comments=(b"#",),
)
JAVASCRIPT = Language(
    "javascript",
    {
        **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
        **dict.fromkeys((".ts", ".mts", ".cts"), "typescript"),
        ".tsx": "tsx",
    },
    test_names=("*.test", "*.spec", "*_test", "*_spec", "test_*", "tests"),
    settings_names=("*.config", ".*"),
    manifests=("package.json", "config.json"),
    embedded=(".vue", ".svelte"),
    not_code=(
        rb"//[^\n]*",
        rb"/\*(?s:.*?)\*/",
        rb"`(?s:[^\\`]++|\\.)*+`",
        rb'"(?<!\w")(?:[^\\"\n]++|\\.)*+"',
        rb"'(?<!\w')(?:[^\\'\n]++|\\.)*+'",  # after a letter, it is an apostrophe in JSX
    ),
    types_only=(".d.ts", ".d.mts", ".d.cts"),
    test_folders=("spec",),
    check_files=("package.json", "tsconfig*.json", "jsconfig.json", "next.config.*"),
    checkers={
        "type check": ("tsc", "tsgo", "vue-tsc", "svelte-check"),
        "linter": ("eslint", "biome", "oxlint"),
    },
    package_folders=("vendor",),
)
GO = Language(
    "go",
    {".go": "go"},
    test_names=("*_test",),
    manifests=("go.mod",),
    package_folders=("vendor",),
)
RUST = Language(
    "rust",
    {".rs": "rust"},
    test_names=("tests", "*_test", "*_tests", "test_*"),
    manifests=("cargo.toml",),
    sample_folders=("ui",),
    inline_tests=rb"#\[[\w:]*test\b",
)
JAVA = Language("java", {".java": "java"})  # its tests are told by their folder

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST, JAVA)
BY_SUFFIX = {ending: language for language in LANGUAGES for ending in language.suffixes}


def language_of(path: str) -> Language | None:
    """The language of a source file. None for any other file, a notebook or a component too."""
    return BY_SUFFIX.get(suffix(path))


def grammar_of(path: str) -> str | None:
    """The name of the tree-sitter grammar that reads a file."""
    language = language_of(path)
    return language.grammars[suffix(path)] if language else None

"""The test runners that we know: one row here, and one folder with the same file names in each.

    suites      finds its suites in a repository, and knows the options that leave tests out
    collection  which files it collects, where its settings can change that (optional)
    limits      what its settings files do to a run (optional)
    inputs      what a test file depends on that no recorder sees, where files are the unit
    run         how it is started, and how its report is read

All but `run` are static: they only read files, and gates use them. `python/` and `jvm/` have no
row; they hold what several runners share.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from importlib import import_module

from forge_hooks.core.parts import optional_module
from forge_hooks.core.paths import suffix
from forge_hooks.languages import GO, JAVA, JAVASCRIPT, PYTHON, RUST, Language, language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.snapshot import Snapshot
    from forge_hooks.languages.model.collection import Collection
    from forge_hooks.runners import protocols

# In pytest's order of precedence.
PYTEST_SETTINGS = (
    "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini",
    "setup.cfg",
)  # fmt: skip
NODE_SETTINGS = ("jest.config.", "vitest.config.", "vite.config.", ".mocharc.")


class Runner:
    def __init__(
        self,
        name: str,
        language: Language | None,
        *,
        also_tests: tuple[str, ...] = (),
        is_steered_by: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.name = name  # of its folder
        self.language = language  # None if it may test any
        self.suffixes = (*language.suffixes, *also_tests) if language else ()
        self.is_steered_by = is_steered_by  # whether a path is one that its `limits` part reads

    def tests_file(self, path: str) -> bool:
        """Whether it can test code in this file's language. Data may serve any runner."""
        ending = suffix(path)
        is_claimed = any(ending in runner.suffixes for runner in RUNNERS)
        return ending in self.suffixes or not (is_claimed and self.language)

    @cached_property
    def suites(self) -> protocols.SuitesPart:
        return import_module(f"{__name__}.{self.name}.suites")

    @cached_property
    def collection(self) -> protocols.CollectionPart | None:
        return optional_module(f"{__name__}.{self.name}.collection")

    @cached_property
    def limits(self) -> protocols.LimitsPart:
        return import_module(f"{__name__}.{self.name}.limits")

    @cached_property
    def inputs(self) -> protocols.InputsPart:
        return import_module(f"{__name__}.{self.name}.inputs")

    def __repr__(self) -> str:
        return self.name


def named(*names: str) -> Callable[[str], bool]:
    """A test of a file's name, in lower case. A name that ends in a dot takes any suffix."""
    starts = tuple(name for name in names if name.endswith("."))

    def fits(path: str) -> bool:
        name = path.rpartition("/")[2].lower()
        return name in names or name.startswith(starts)

    return fits


def is_recipe(path: str) -> bool:
    """Whether a file holds shell that may start any runner: make's, CI's, or a test script."""
    name = path.rpartition("/")[2].lower()
    if name.endswith((".yml", ".yaml")):
        return path.startswith((".github/workflows/", ".gitlab-ci."))
    return name in ("makefile", "gnumakefile", "justfile") or (
        name.endswith(".sh") and "test" in name
    )


PYTEST = Runner("pytest", PYTHON, is_steered_by=named("conftest.py", *PYTEST_SETTINGS))
SHELL = Runner("shell", None, is_steered_by=is_recipe)  # found only where no other suite is
RUNNERS = (
    PYTEST,
    Runner("unittest", PYTHON),
    Runner("django", PYTHON),
    Runner(
        "node",
        JAVASCRIPT,
        also_tests=JAVASCRIPT.embedded,
        is_steered_by=named("package.json", *NODE_SETTINGS),
    ),
    Runner("go", GO),
    Runner("cargo", RUST),
    Runner("maven", JAVA, also_tests=(".kt",), is_steered_by=named("pom.xml")),
    Runner(
        "gradle", JAVA, also_tests=(".kt",), is_steered_by=named("build.gradle", "build.gradle.")
    ),
    SHELL,
)
TSC = Runner("tsc", None)  # it runs no code, so it has no row among those that do
BY_NAME = {runner.name: runner for runner in (*RUNNERS, TSC)}


def steered_by(path: str) -> Runner | None:
    """The runner for which this file can decide which tests run, or what they give."""
    return next((runner for runner in RUNNERS if runner.is_steered_by(path)), None)


def collection_for(snapshot: Snapshot, path: str) -> Collection:
    """The rules of the first runner of the file's language that has any; else the usual names."""
    language = language_of(path)
    for runner in RUNNERS:
        if language and runner.language is language and runner.collection:
            return runner.collection.around(snapshot, path)
    from forge_hooks.languages.model.collection import Collection

    return Collection(snapshot)

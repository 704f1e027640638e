"""Results, the runs that they come in, and the inputs that they depend on.

A path is given from the top of the repository, or is absolute if it lies outside.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"
UNRUN = "unrun"  # collected, and then left out or not reached

WHOLE = ""  # the name of a suite's own entry

Input = tuple[str, str, str]  # a kind, a path, and the part of it that counts

# Kinds of input.
FILE = "f"
FOLDER = "l"
TREE = "t"
LOOSE = "o"  # the files outside any tree: documentation, and what git ignores
NAMED = "n"  # only in a recording: each data file of this name
VARIABLE = "v"  # its path is the variable's name, and its part is a digest of the value
UNKNOWN = "?"

# Parts of a file. Any other is a function's qualified name.
BYTES = "<bytes>"
MODE = "<mode>"
SYNTAX = "<syntax>"
TOP_LEVEL = "<module>"
# Parts of a folder. Any other is one name in it, or `stem/*` for a name with any suffix.
ALL_NAMES = "/all"
VISIBLE_NAMES = "/visible"

WITHOUT = "\n"  # in the path of a tree, before each folder that is left out of it

DOUBT: Input = (UNKNOWN, "", "")  # a result that has this input never stands


def content(path: str) -> Input:
    """A file's exact bytes and its mode. It may be ignored by git, or absent."""
    return FILE, path, BYTES


def code(path: str) -> Input:
    """A source file's syntax tree. For a file that we cannot parse, its bytes."""
    return FILE, path, SYNTAX


def top_level(path: str) -> Input:
    """A source file's syntax tree without the bodies of its functions."""
    return FILE, path, TOP_LEVEL


def function(path: str, name: str) -> Input:
    """The body of `name` or `Class.name`, with the functions inside it."""
    return FILE, path, name


def presence(path: str) -> Input:
    """Whether there is a file or a folder of this name."""
    folder, slash, name = path.rpartition("/")
    return FOLDER, folder or slash, name


def module(folder: str, stem: str) -> Input:
    """Which files and folders an import of `stem` could find in a folder."""
    return FOLDER, folder, f"{stem}/*"


def listing(folder: str) -> Input:
    """The names in a folder."""
    return FOLDER, folder, ALL_NAMES


def packages(folder: str) -> Input:
    """The names in a folder of installed packages, but for the hidden ones, which are caches."""
    return FOLDER, folder, VISIBLE_NAMES


def tree(folder: str = "", without: Sequence[str] = ()) -> Input:
    """Every file below a folder that code could load, with source counted by its syntax tree."""
    return TREE, WITHOUT.join([folder, *without]), ""


def names() -> Input:
    """Which files there are that code could load, whatever they hold."""
    return tree(without=[BYTES])


class Result:
    """What became of one test.

    One whose name is its file is that file's entry. Its inputs go to each test of the file, and
    unless it is UNRUN it says that the run names all of them. `WHOLE` does so for the suite.
    """

    __slots__ = ("fate", "file", "inputs", "lasting", "message", "name", "process", "seconds")

    def __init__(
        self,
        name: str,
        fate: str,
        file: str = "",
        *,
        seconds: float = 0.0,
        message: str = "",
        inputs: Collection[Input] = (),
        lasting: Collection[Input] = (),
        process: int = 0,
    ) -> None:
        self.name = name
        self.fate = fate
        self.file = file
        self.seconds = seconds
        self.message = message
        self.inputs = inputs
        # What it may have left in a cache. These are inputs of each later test of its process too.
        self.lasting = lasting
        self.process = process

    @property
    def is_entry(self) -> bool:
        return self.name == self.file


class Run:
    """Results of one suite, in the order in which the tests ran."""

    def __init__(
        self,
        suite: str,
        results: Sequence[Result],
        *,
        inputs: Collection[Input] = (),
        began: int | None = None,
        by: str = "",
        is_whole: bool = False,
        is_aside: bool = False,
    ) -> None:
        self.suite = suite  # its key
        self.results = results
        self.inputs = inputs  # those of every result
        # From `time.time_ns`. A file that was written since then voids the results that read it.
        self.began = began
        self.by = by
        self.is_whole = is_whole  # the runner searched the whole suite for tests
        self.is_aside = is_aside  # it tried other code than the user's, such as the base
        self.written: Collection[str] = ()  # files that the tests made, which are no inputs
        self.counts: dict[str, int] | None = None  # of a whole suite that may not name its tests

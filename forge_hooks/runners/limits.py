"""What holds a test run back."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache
from posixpath import basename

from forge_hooks.languages import Language, language_of

NARROWED = "collection-narrowed"
FORCED = "exit-status-forced"
SETTINGS = ""  # the entry of the settings that apply to every run
WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "."}
GLOB_PART = (
    r"\{(?P<choices>[^}]+)\}|(?:(?P<count>[?+*])|@)\((?P<group>[^)]*)\)"
    r"|(?P<set>\[\w+\])|\*\*/?|."
)


class Limit:
    """`text` is its identity. `drops` takes a test file's path, as seen from the limit's folder."""

    def __init__(self, rule: str, text: str, drops: Callable[[str], object] | None = None) -> None:
        self.rule = rule
        self.text = text
        self.drops = drops
        self.folder = ""
        self.language: Language | None = None  # None for the tests of any
        self.marks: list[str] = []  # it drops only the tests that carry one of these
        self.keyword = ""  # it drops only the tests that have this mark, name or folder
        self.may_be_other_words = False  # taken for paths, so wrong if they name no test at all

    def is_within(self, other: Limit) -> bool:
        """The same limit, or a filter that has lost some of its terms."""
        has_terms = "::" in self.text or " not " in self.text
        return other.text.startswith(self.text) if has_terms else other.text == self.text

    def concerns(self, path: str) -> bool:
        return path.startswith(self.folder) and self.language in (None, language_of(path))

    def leaves_out(self, path: str) -> bool:
        return bool(self.drops and self.concerns(path) and self.drops(path[len(self.folder) :]))


Run = list[Limit]  # one start of a test runner
Entries = dict[str, list[Run]]  # by the name of the script or target


def placed(limits: Iterable[Limit], path: str, language: Language | None = None) -> Run:
    """The limits, applied to one language's tests in the folder of the file that sets them."""
    run = list(limits)
    for limit in run:
        limit.folder = path.removesuffix(basename(path))
        limit.language = limit.language or language
    return run


def excluding(text: str, glob: str) -> Limit:
    return Limit(NARROWED, text, lambda path: covers(glob, path) or covers(f"**/{glob}", path))


def including(text: str, globs: list[str]) -> Limit:
    return Limit(NARROWED, text, lambda path: not any(covers(glob, path) for glob in globs))


def covers(glob: str, path: str) -> bool:
    """Whether the glob names the path or a folder above it."""
    # Compiling is the costly part, and most globs spell out a word that the path lacks.
    words = re.findall(r"\w+", re.split(r"[{(\[<]", glob)[0])
    return all(word in path for word in words) and search(_expression(glob), path)


def search(expression: str, text: str) -> bool:
    try:
        return bool(re.search(expression, text))
    except re.error:
        return False


@cache
def _expression(glob: str) -> str:
    """Test runners' globs have braces, `**` and groups such as `?(a|b)`, which fnmatch lacks."""
    glob = re.sub(r"^(<rootDir>/?|\./|\.$)|/\.\.\.$|^\.\.\.$|/$", "", glob).removesuffix("...")
    return f"^{re.sub(GLOB_PART, _translate, glob)}(/|$)" if glob else ""


def _translate(part: re.Match[str]) -> str:
    choices = part["choices"] or part["group"]
    if choices is not None:
        either = (re.sub(GLOB_PART, _translate, choice) for choice in re.split("[,|]", choices))
        return f"(?:{'|'.join(either)}){part['count'] or ''}"
    return part["set"] or WILDCARDS.get(part[0]) or re.escape(part[0])

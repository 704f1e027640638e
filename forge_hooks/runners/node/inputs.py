"""What a script's text shows it to depend on, where a recorder sees nothing."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname, join, normpath

from forge_hooks.core.paths import suffix, upward
from forge_hooks.core.text import decode
from forge_hooks.languages import JAVASCRIPT
from forge_hooks.languages.javascript import imports, installs, manifest
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.runners.layout import Suite
from forge_hooks.runners.node import scripts

PACKAGES = "/node_modules/"
MOST_OF_A_PACKAGE = 20  # files; a larger package is known by its version
ASKED_FOR = r"""(?:from|import|require|[mM]ock\w*|Actual|resolve)[\s(]*["'`]([^"'`\s]+)["'`]"""
# `import.meta.glob("./*.ts")`, `require("./locales/" + name)`
SEES_OTHER_FILES = (
    r"""import\.meta\.glob"""
    r"""|(?<![\w.$])(?:import|require(?:\.resolve)?)\((?!\s*(?:/\*.*?\*/\s*)?"""
    r"""(?:"[^"]*"|'[^']*'|`[^`$]*`|)\s*[,)])"""
)
# The folder in `"./locales/" + name`, `./locales/${name}` and "../docs/**/*.md".
SEARCHED_FOLDER = r"""["'`](\.\.?/(?:[^"'`*{$\s]*/)?)[^"'`*{$/\s]*(?:[*{$]|["']\s*\+)"""
SEES_TEXT = r"""\?(?:raw|inline)["'`&]|\bas:\s*["']raw["']"""
DECLARES_A_TEST = r"(?m)^\s*(?:await )?(?:it|test|describe|suite)(?:\.\w+)*\(|import\.meta\.vitest"
VARIABLE = r"""\b(?:process|import\.meta)\.env(?:\??\.|\[["'])([A-Za-z_]\w*)"""
NODES_VARIABLES = ("TZ", "LANG", "LC_ALL", "NODE_ENV")
MOCKS = "__mocks__"
CACHES = r"\.(?:cache|vite|tmp|bin)"  # in `node_modules`. `.prisma` is a generated package.
SETTINGS = r"(?:jest|vitest|vite|babel)\.(?:[\w-]+\.)*(?:config|workspace|projects)\."
VERSION_FILES = (".nvmrc", ".node-version", ".tool-versions", ".npmrc", ".swcrc")


def has_files_apart(tree: FileTree, suite: Suite) -> bool:
    """Whether the results of a suite can be kept file by file."""
    if suite.runner.name != "node":
        return False
    if suite.command:
        return scripts.has_files_apart({"test": suite.command}, "test")
    table = manifest.table(manifest.document(tree, join(suite.folder, manifest.PACKAGE)), "scripts")
    texts = {name: str(text) for name, text in table.items()}
    return scripts.has_files_apart(texts | {suite.script: suite.target}, suite.script)


def can_narrow(tree: FileTree, suite: Suite) -> bool:
    """Whether a run can be held to some of the suite's files, and to no file outside it."""
    script = suite.command or suite.target
    names_files = scripts.recorded_tool(script) != "node" and scripts.files_in(
        scripts.last_words(script)
    )
    return has_files_apart(tree, suite) and not names_files


def may_bail(tree: FileTree, suite: Suite) -> bool:
    """Whether the runner may be set to stop at a failure."""
    paths = (join(suite.folder, manifest.PACKAGE), *bundled_settings(tree, suite))
    texts = [suite.command, *(decode(tree.read(path) or b"") for path in paths if path in tree)]
    return any(re.search(r"""--bail|\bbail["']?\s*:\s*[^\s"]""", text) for text in texts)


def text_of(tree: FileTree, path: str) -> str:
    is_script = path.endswith(JAVASCRIPT.suffixes + JAVASCRIPT.embedded)
    return decode(tree.read(path) or b"") if is_script and path in tree else ""


def sees_other_files(tree: FileTree, path: str) -> bool:
    """Whether a module's text does not name all the files that it may come to load."""
    return bool(re.search(SEES_OTHER_FILES, text_of(tree, path)))


def reads_unseen(tree: FileTree, path: str) -> bool:
    """Whether a module uses a part of Node that opens files by itself."""
    return "node:sqlite" in text_of(tree, path)


def searched_folders(tree: FileTree, path: str) -> set[str]:
    """Where such a module looks, as far as it says so."""
    found = re.findall(SEARCHED_FOLDER, text_of(tree, path))
    return {normpath(join(dirname(path), folder)) for folder in found}


def may_be_taken(tree: FileTree, suite: Suite, path: str) -> bool:
    """Whether the runner may take a script by itself, though it has no test's name."""
    script = suite.command or suite.target
    tool = scripts.recorded_tool(script)
    folders = path.split("/")[:-1]
    if tool == "jest" and ("__tests__" in folders or MOCKS in folders):
        return True
    if tool == "node" and not scripts.files_in(scripts.last_words(script)) and "test" in folders:
        return True
    return bool(tool and re.search(DECLARES_A_TEST, text_of(tree, path)))


def has_tests_in_source(tree: FileTree, suite: Suite) -> bool:
    """Whether Vitest is set to look for tests in any module."""
    return any("includeSource" in text_of(tree, path) for path in bundled_settings(tree, suite))


def sees_text(tree: FileTree, path: str) -> bool:
    """Whether a module imports another as text, so that its comments count."""
    return bool(re.search(SEES_TEXT, text_of(tree, path)))


def variables(tree: FileTree, path: str) -> set[str]:
    """The environment variables that a module names, and those that any may depend on."""
    return {*re.findall(VARIABLE, text_of(tree, path)), *NODES_VARIABLES} - {"PATH"}


def sought_names(tree: FileTree, path: str) -> set[str]:
    """Each place, less its suffix, where a new file would change what a module's imports find."""
    folder = dirname(path)
    specifiers = re.findall(ASKED_FOR, text_of(tree, path))
    places = {place for each in specifiers for place in imports.places(tree, each, folder)}
    stems = {_stem(place.rstrip("/")) for place in {path, *places}}
    return stems | {dirname(stem) for stem in stems if basename(stem) == "index"}


def _stem(path: str) -> str:
    return path.removesuffix(suffix(path)) if suffix(path) in imports.ENDINGS else path


def settings(tree: FileTree, suite: Suite) -> Iterator[str]:
    """The files that steer a run, present or not. Some are read by native code, and so unseen."""
    for folder in upward(suite.folder):
        yield from (join(folder, name) for name in (*manifest.LOCK_FILES, *VERSION_FILES))
        yield from (join(folder, "node_modules", mark) for mark in installs.RECORDS)
    yield from filter(manifest.is_compiler_config, tree.paths)
    words = re.split(r"""[\s="']+""", suite.command or suite.target)  # `--env-file=.env.test`
    named = (normpath(join(suite.folder, word)) for word in words if re.search(r"\.\w", word))
    yield from (
        path for path in named if "*" not in path and not path.endswith(JAVASCRIPT.suffixes)
    )


def bundled_settings(tree: FileTree, suite: Suite) -> set[str]:
    """The settings that are written as code, with all that they import. Vite reads them unseen."""
    words = re.findall(r"(?:--config|-c)[ =](\S+)", suite.command or suite.target)
    found = [path for path in tree.paths if re.match(SETTINGS, basename(path))]
    found += (normpath(join(suite.folder, word)) for word in words)
    for path in found:  # grows as it goes
        for specifier in re.findall(ASKED_FOR, re.sub(r"\bresolve\(", "", text_of(tree, path))):
            found += set(imports.locate(specifier, path, tree)).difference(found)
    return set(found)


def telling(installed: Iterable[str]) -> Iterator[str]:
    """Enough installed files to show an upgrade, and an edit by hand of a small package."""
    by_package: dict[str, list[str]] = defaultdict(list)
    for path in installed:
        home, _, inner = path.rpartition(PACKAGES)
        name, _ = manifest.split_package(inner)
        if not re.match(CACHES, name):
            by_package[f"{home}{PACKAGES}{name}"].append(path)
    for package, files in by_package.items():
        yield f"{package}/{manifest.PACKAGE}"
        if len(files) <= MOST_OF_A_PACKAGE:
            yield from files

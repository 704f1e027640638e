"""Which files of a change need test evidence."""

from __future__ import annotations

import re
from collections import Counter

from forge_hooks.core import state
from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ADDED, DELETED, ChangedFile
from forge_hooks.core.paths import CODE, CONFIG, DATA, DOCS, INTERNAL, TEST, suffix
from forge_hooks.core.text import is_bundle
from forge_hooks.languages import Language, language_of
from forge_hooks.project.files import CODE_SUFFIXES, DOCS_FOLDERS, files_of, kind_of

TEMPLATE_SUFFIXES = {
    ".cshtml", ".ejs", ".erb", ".gohtml", ".haml", ".handlebars", ".hbs", ".j2", ".jinja",
    ".jinja2", ".jsp", ".liquid", ".mako", ".mustache", ".njk", ".pug", ".tmpl", ".tpl", ".twig",
}  # fmt: skip
TEMPLATE_FOLDERS = {"prompts", "templates"}
NAME = rb"""\b(?![bfrtuBFRTU]{1,2}["'])[A-Za-z_]\w*"""  # not the prefix of `u"text"`
MOST_LOOKED_UP = 50  # data files of one change


def in_reach(change: Change) -> list[ChangedFile]:
    """The files that a test might depend on: not the manual, nor the settings of other tools."""
    return [file for file in change.judged if _is_in_reach(file) or _is_tested_page(change, file)]


def needing_evidence(change: Change, reachable: list[ChangedFile]) -> list[ChangedFile]:
    """Source whose meaning has changed, templates, dependencies, and data that the code loads."""
    needing: list[ChangedFile] = []
    data = []
    for file in reachable:
        if is_source(file):
            needing += [file] if _means_something_else(change, file) else []
        elif (
            _is_template(change, file)
            or _alters_dependencies(file)
            or _is_tested_page(change, file)
        ):
            needing.append(file)
        elif file.status != ADDED:  # code that begins to load a file has changed too
            data.append(file)
    has_code = any(kind_of(file) == CODE for file in needing)
    return needing if has_code else needing + _loaded(change, data[:MOST_LOOKED_UP])


def is_source(file: ChangedFile) -> bool:
    """Whether it is code or a test, as opposed to what those load."""
    if suffix(file.path):
        return kind_of(file) == CODE or (
            kind_of(file) == TEST and suffix(file.path) in CODE_SUFFIXES
        )
    return kind_of(file) == CODE or (kind_of(file) == DATA and (file.content or b"")[:2] == b"#!")


def _is_in_reach(file: ChangedFile) -> bool:
    if kind_of(file) in (CODE, TEST):
        return True
    top, slash, _ = file.path.partition("/")
    is_apart = top.startswith(".") or (
        top.lower() in DOCS_FOLDERS if slash else kind_of(file) == DOCS
    )
    return kind_of(file) != INTERNAL and (not is_apart or is_source(file))


def _means_something_else(change: Change, file: ChangedFile) -> bool:
    """Whether an edit goes beyond comments, layout and docstrings."""
    language = language_of(file.path)
    is_edit = file.path == file.old_path and file.status not in (ADDED, DELETED)
    if not (is_edit and language and file.content and file.old_content):
        return True
    if file.content == file.old_content:  # then its mode has changed
        return True
    if is_bundle(file.content):  # nobody edits its comments, and its trees take seconds
        return True
    # Most edits show in the names, for a tenth of what two syntax trees cost.
    if language.not_code and _names_differ(language, file.old_content, file.content):
        return True
    if not language.digests:
        return True
    old = language.digests.read(file.old_content, suffix(file.path))
    new = language.digests.read(file.content, suffix(file.path))
    if not (old and new) or old.without_prose != new.without_prose:
        return True
    return old.whole != new.whole and _has_tested_docstrings(change, file, language)


def _has_tested_docstrings(change: Change, file: ChangedFile, language: Language) -> bool:
    """Whether a test names this module and reads a docstring, as `app.add.__doc__` does."""
    readers = change.after.grep(language.docstring_readers)
    tests = [path for path in readers if files_of(change).kind(path) == TEST]
    module = file.path.removesuffix(suffix(file.path)).removesuffix("/__init__").rpartition("/")[2]
    return bool(tests and change.after.grep([module], tests))


def _is_tested_page(change: Change, file: ChangedFile) -> bool:
    """Whether it is prose that a test was seen to read, as one that runs a README's examples."""
    return kind_of(file) == DOCS and state.has_results(change.repo.root) and _was_read(change, file)


def _names_differ(language: Language, *versions: bytes) -> bool:
    """Whether one version has a name more often than the other, outside comments and strings."""
    bare = (re.sub(language.not_code, lambda found: found[0][:1], each) for each in versions)
    old, new = (Counter(code.splitlines()) for code in bare)
    unshared = (b" ".join(lines.elements()) for lines in (old - new, new - old))
    lost, gained = (sorted(re.findall(NAME, code)) for code in unshared)
    return lost != gained


def _is_template(change: Change, file: ChangedFile) -> bool:
    if files_of(change).is_vendored(file.path) or _is_readme(file):
        return False
    folders = file.path.lower().split("/")[:-1]
    return suffix(file.path) in TEMPLATE_SUFFIXES or not TEMPLATE_FOLDERS.isdisjoint(folders)


def _alters_dependencies(file: ChangedFile) -> bool:
    if kind_of(file) not in (CONFIG, DATA):
        return False
    from forge_hooks.project.dependencies import alters_dependencies

    return alters_dependencies(file)


def _is_readme(file: ChangedFile) -> bool:
    return file.path.rpartition("/")[2].lower().startswith("readme")


def _loaded(change: Change, data: list[ChangedFile]) -> list[ChangedFile]:
    """Those that a test was seen to read, or whose name the product's code holds."""
    # A release script may name `pyproject.toml` or a changelog, and a runner reads the first.
    own = [f for f in data if not _is_readme(f) and ("/" in f.path or kind_of(f) == DATA)]
    return [file for file in own if _was_read(change, file) or _is_named_in_code(change, file)]


def _was_read(change: Change, file: ChangedFile) -> bool:
    from forge_hooks.project.evidence.assessment import assess

    if not assess(change).has_results:
        return False
    from forge_hooks.project.evidence.history import users_of

    return bool(users_of(change.repo.root, file.old_path))


def _is_named_in_code(change: Change, file: ChangedFile) -> bool:
    """A page counts only beside that code: scripts name `CHANGELOG.md`, and comments any page."""
    folder, _, name = file.old_path.rpartition("/")
    near = folder.rpartition("/")[0] if kind_of(file) == DOCS else ""
    globs = [f"{near}/*"] if near else []
    # With its closing quote, since a comment may mention a file too.
    naming = change.after.grep([name + quote for quote in "\"'"], globs)
    return any(map(files_of(change).is_product, naming))

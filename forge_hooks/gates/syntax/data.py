"""The syntax of JSON, YAML and TOML, allowing for the dialects that tools really read."""

from __future__ import annotations

from forge_hooks.core import documents
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.documents import Malformed, OverLimit
from forge_hooks.core.paths import suffix
from forge_hooks.core.text import decode, is_binary
from forge_hooks.gates.syntax import dialects
from forge_hooks.languages.model.syntax import SyntaxFault

JSON = (".json", ".jsonc", ".ipynb")
ANSIBLE_VAULT = b"$ANSIBLE_VAULT;"


def faults(file: ChangedFile, path: str, content: bytes, *, is_sample: bool) -> list[SyntaxFault]:
    """The first fault in one version of the file, if there is one.

    A file past a limit raises `OverLimit`, unless it is a sample.
    """
    if is_binary(content) or content.startswith(ANSIBLE_VAULT) or not decode(content).strip():
        return []
    try:
        fault = _fault(file, path, decode(content))
    except OverLimit as error:
        if not is_sample:
            raise
        fault = SyntaxFault(1, str(error), certain=False)
    return [fault] if fault else []


def _fault(file: ChangedFile, path: str, text: str) -> SyntaxFault | None:
    """A file is read in its dialect, so that a real fault in it is still found."""
    if not _error_in(path, text) or dialects.is_template(path, text):
        return None
    text = dialects.in_standard_form(path, text)
    is_json = suffix(path) in JSON
    if is_json and dialects.takes_comments(file):
        text = documents.blank_comments(text)
    error = _error_in(path, text) if text.strip() else None
    if error is None:
        return None
    may_be_dialect = _may_be_json_dialect(file, text) if is_json else _fails_alike(file, error)
    return SyntaxFault(error.line, error.cause, certain=not may_be_dialect)


def _error_in(path: str, text: str) -> Malformed | None:
    """Why the text breaks the current standard of its format, or None."""
    try:
        if suffix(path) in dialects.YAML:
            documents.check_yaml(text.encode(), path)
        elif suffix(path) == ".toml":
            documents.load_toml(text.encode(), path)
        else:
            documents.load_json(text.encode(), path)
    except Malformed as error:
        return None if suffix(path) in dialects.YAML and documents.is_yaml_1_2(text) else error
    return None


def _may_be_json_dialect(file: ChangedFile, text: str) -> bool:
    """Whether it is JSON Lines, or has comments that its reader may well accept."""
    if dialects.is_json_lines(text):
        return True
    if not dialects.has_comments(text) or _error_in(".json", documents.blank_comments(text)):
        return False
    return dialects.has_unknown_reader(file)


def _fails_alike(file: ChangedFile, error: Malformed) -> bool:
    """Whether the file is new, and most of its neighbours are refused for the same cause."""
    if file.old_content is not None:
        return False
    try:
        others = [_error_in(file.path, decode(content)) for content in dialects.neighbours(file)]
    except OverLimit:
        return False
    alike = [other for other in others if other and other.cause == error.cause]
    return 2 * len(alike) > len(others)

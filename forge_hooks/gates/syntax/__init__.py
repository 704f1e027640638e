"""Files that parsed before the change and do not parse after it."""

from __future__ import annotations

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import ChangedFile
from forge_hooks.core.paths import suffix
from forge_hooks.core.text import words_in
from forge_hooks.core.verdict import ERROR, WARNING, Finding, Severity, Verdict
from forge_hooks.languages import BY_SUFFIX, language_of
from forge_hooks.languages.model.syntax import SyntaxFault
from forge_hooks.project.files import Files, files_of

DATA = (".json", ".jsonc", ".ipynb", ".yaml", ".yml", ".toml")
FIX = "correct the syntax on this line or just before it"
DOUBT = "if the compiler accepts it, it is newer than our grammar: ignore this"
LFS_POINTER = b"version https://git-lfs"
# Bundler wraps a gem's `tool.py` in a Ruby script of the same name.
OTHER_INTERPRETERS = {"ruby", "perl", "php", "lua"}


def check(change: Change) -> Verdict:
    files = files_of(change)
    findings = (_judge(file, files) for file in change.select(*BY_SUFFIX, *DATA))
    return Verdict(filter(None, findings))


def _judge(file: ChangedFile, files: Files) -> Finding | None:
    if file.content is None:
        return _not_parsed(file)
    if file.content.startswith(LFS_POINTER):
        return None
    faults = _faults(file, file.path, file.content, files)
    if not faults or _is_misnamed(file, file.content):
        return None
    earlier = _faults(file, file.old_path, file.old_content or b"", files)
    if faults[0].certain and not (earlier and earlier[0].certain):
        return _finding(file, faults[0], WARNING if files.is_sample(file.path) else ERROR)
    fresh = [fault for fault in faults if not earlier or file.adds(fault.line)]
    # An edit inside syntax that the grammar never could read adds no place to its guesses.
    if fresh and (len(faults) > len(earlier) or not fresh[0].guess):
        return _finding(file, fresh[0], WARNING)
    return None


def _is_misnamed(file: ChangedFile, content: bytes) -> bool:
    """Whether the bytes are not of the language that the name says: ciphertext, or another's."""
    from forge_hooks.core.filters import is_ciphertext

    first_line = content.partition(b"\n")[0].decode(errors="replace")
    if first_line.startswith("#!") and not OTHER_INTERPRETERS.isdisjoint(words_in(first_line)):
        return True
    return is_ciphertext(file.after.repo, file.path, content)


def _faults(file: ChangedFile, path: str, content: bytes, files: Files) -> list[SyntaxFault]:
    if suffix(path) in DATA:
        from forge_hooks.gates.syntax import data

        return data.faults(file, path, content, is_sample=files.is_sample(path))
    language = language_of(path)
    return language.syntax.faults(path, content) if content and language and language.syntax else []


def _finding(file: ChangedFile, fault: SyntaxFault, severity: Severity) -> Finding:
    fix = f"{FIX}; {DOUBT}" if fault.guess else FIX
    return Finding(
        "syntax", "syntax-error", severity, fault.cause, path=file.path, line=fault.line, fix=fix
    )


def _not_parsed(file: ChangedFile) -> Finding:
    message = "not parsed, because it is over 2 MB: its syntax and symbols are unchecked"
    fix = "if the file is generated, name it in the paths.ignore setting"
    return Finding("syntax", "not-parsed", WARNING, message, path=file.path, fix=fix)

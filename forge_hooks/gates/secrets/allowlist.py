"""The allowlists that a repository keeps for gitleaks or betterleaks, which apply here too."""

from __future__ import annotations

import posixpath
import re
import warnings
from collections.abc import Iterator

from forge_hooks.core.change import Change
from forge_hooks.core.changed_file import lines_at
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Commit
from forge_hooks.core.text import clip, decode
from forge_hooks.gates.secrets.leak import Leak

Table = dict[str, object]  # of TOML, as the user wrote it

CONFIGS = (".gitleaks.toml", ".betterleaks.toml")
IGNORE_FILES = (".gitleaksignore", ".betterleaksignore")
FINGERPRINT = r"(?:([0-9a-f]{40,64}):)?(?:\./)?(.+):[^:]+:(\d{1,12})"
MOST_EXTENDS = 2  # as in gitleaks
# Go's spellings that Python lacks.
GO_SYNTAX = {
    "[:alnum:]": "A-Za-z0-9", "[:alpha:]": "A-Za-z", "[:digit:]": "0-9", "[:lower:]": "a-z",
    "[:upper:]": "A-Z", "[:xdigit:]": "0-9A-Fa-f", "[:space:]": r"\s", "[:word:]": r"\w",
    r"\z": r"\Z",
}  # fmt: skip


class Allowlists:
    """The configs and the ignore files, in the versions that apply to this change."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._lists = [
            entry for name in CONFIGS for entry in _read_config(change, name, MOST_EXTENDS)
        ]
        self._fingerprints: dict[str, list[tuple[str | None, int]]] = {}
        ignored = "\n".join(decode(change.trusted(name) or b"") for name in IGNORE_FILES)
        for row in ignored.splitlines():
            found = re.fullmatch(FINGERPRINT, row.strip())
            if found and found[0][0] != "#":
                path = found[2].replace("\\", "/")
                self._fingerprints.setdefault(path, []).append((found[1], int(found[3])))

    def excuse(self, leak: Leak) -> bool:
        return any(entry.allows(leak) for entry in self._lists) or any(
            self._is_at(leak, commit, line)
            for commit, line in self._fingerprints.get(leak.file.path, ())
        )

    def _is_at(self, leak: Leak, commit: str | None, line: int) -> bool:
        """Whether a fingerprint points at this secret. Its rule is not compared: names differ."""
        if commit is None:
            return line == leak.line
        lines = set(range(line, line + leak.last_line - leak.line + 1))
        then = lines_at(Commit(self._change.repo, commit), leak.file.path, lines)
        text = "".join(then[number] for number in sorted(then))
        return all(piece in text for piece in decode(leak.value).split())


class Allowlist:
    """One allowlist table of a config. With `rules`, it holds for those rules alone."""

    def __init__(self, table: Table, name: str, rules: list[str]) -> None:
        self.rules = rules or _strings(table, "targetrules", name)
        self.paths = [_compile(text, name) for text in _strings(table, "paths", name)]
        self.regexes = [_compile(text, name) for text in _strings(table, "regexes", name)]
        self.stopwords = [word.lower() for word in _strings(table, "stopwords", name)]
        self.commits = _strings(table, "commits", name)
        self.target = table.get("regextarget", "secret")
        self.needs_all = str(table.get("condition", "")).upper() in ("AND", "&&")

    def allows(self, leak: Leak) -> bool:
        if self.rules and leak.hit.rule not in self.rules:
            return False
        secret = decode(leak.value)
        subject = decode(leak.whole_line) if self.target in ("line", "match") else secret
        criteria = (
            [bool(pattern.search(leak.file.path)) for pattern in self.paths],
            [bool(pattern.search(subject)) for pattern in self.regexes],
            [word in secret.lower() for word in self.stopwords],
            [commit.lower() == leak.commit for commit in self.commits],
        )
        met = [any(answers) for answers in criteria if answers]
        return any(met) and (all(met) or not self.needs_all)


def _read_config(change: Change, name: str, extends_left: int) -> Iterator[Allowlist]:
    content = change.trusted(name)
    if content is None:
        return
    from forge_hooks.core.documents import load_toml

    document = _folded(load_toml(content, name))
    for owner in (document, *_tables(document, "rules", name)):
        rules = [] if owner is document else [str(owner.get("id"))]
        for table in _tables(owner, "allowlist", name) + _tables(owner, "allowlists", name):
            yield Allowlist(table, name, rules)
    for extend in _tables(document, "extend", name):
        disabled = _strings(extend, "disabledrules", name)
        if disabled:
            yield Allowlist({"paths": [""]}, name, disabled)
        path = posixpath.normpath(str(extend.get("path", "..")))
        if extends_left and not path.startswith(("..", "/")):
            yield from _read_config(change, path, extends_left - 1)


def _folded(table: Table) -> Table:
    """The table with its keys in lower case, since gitleaks reads them in any."""
    return {key.lower(): value for key, value in table.items()}


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _tables(owner: Table, key: str, name: str) -> list[Table]:
    tables = _listed(owner.get(key, []))
    if not all(isinstance(table, dict) for table in tables):
        raise BadInput(f"{name}: `{key}` must be a table")
    return [_folded(table) for table in tables if isinstance(table, dict)]


def _strings(table: Table, key: str, name: str) -> list[str]:
    items = _listed(table.get(key, []))
    if not all(isinstance(item, str) for item in items):
        raise BadInput(f"{name}: `{key}` must be a list of strings")
    return [str(item) for item in items]


def _compile(pattern: str, name: str) -> re.Pattern[str]:
    """A regular expression in Go's syntax, compiled for Python."""
    translated = re.sub(r"\\Q(.*?)(?:\\E|$)", lambda quoted: re.escape(quoted[1]), pattern)
    translated = re.sub(r"\[:\w+:\]|\\.", lambda m: GO_SYNTAX.get(m[0], m[0]), translated)
    # Go takes a flag anywhere, and Python only at the start.
    flags = "".join(re.findall(r"\(\?[ims]+\)", translated))
    try:
        # Python warns on the terminal of a `[` inside a set, which it reads as Go does.
        with warnings.catch_warnings(action="ignore"):
            return re.compile(flags + re.sub(r"\(\?-?[ims]+\)", "", translated))
    except (re.error, OverflowError, RecursionError) as error:
        raise BadInput(f"{name}: cannot read the pattern {clip(pattern, 80)!r}: {error}") from None

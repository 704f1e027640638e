"""The definitions, callers and tests that an edit needs, within a budget of tokens.

Each piece has a full form and a short one. Short forms are placed first, so that bodies give way
before anything is left out. A function that is to be edited has no short form that covers it.
"""

from __future__ import annotations

from itertools import islice

from forge_hooks.core.paths import TEST
from forge_hooks.core.process import CHUNK
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import decode, is_binary
from forge_hooks.languages.model.outline import CLASS, FUNCTION, METHOD, MODULE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.atlas.users import Use
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

DEFINITION = "definition"
REFERENCE = "reference"
CALLER = "caller"
TESTS = "test"
FULL = "full"
SIGNATURE = "signature"
CHARACTERS_PER_TOKEN = 3.6
LARGEST = 4_000_000  # bytes; no budget holds as much
MOST_USES = 60
MOST_TEST_FILES = 2


class Piece:
    def __init__(self, role: str, address: str, line: int, full: str, short: str) -> None:
        self.role = role
        self.address = address
        self.line = line
        self.forms = {FULL: full, SIGNATURE: short if len(short) < len(full) else full}
        self.form = ""  # none while it is left out

    def cost(self, form: str) -> int:
        return int(len(self.text(form)) / CHARACTERS_PER_TOKEN) + 1 if form else 0

    def text(self, form: str) -> str:
        note = "" if self.forms[form] == self.forms[FULL] else ", shortened"
        return f"## {self.address} ({self.role}, line {self.line}{note})\n{self.forms[form]}\n"


def run(task: Assignment, budget: int | None = None, *, with_text: bool = True) -> results.Context:
    """The pieces that fit into `budget` tokens, and the addresses of those that do not."""
    budget = budget or int(task.config["contextBudget"])
    pieces, beyond = _Collector(task).collect()
    _fit(pieces, budget)
    placed = [p for p in pieces if p.form]
    left = [p for p in pieces if not p.form]
    essential = {symbol.address for symbol in task.pinpointed}
    missing = _missing(task, pieces)
    uncovered = [piece.address for piece in left if piece.address not in essential] + beyond
    result: results.Context = {
        "complete": bool(placed) and not missing and not uncovered,
        "budget": budget,
        "tokens": sum(piece.cost(piece.form) for piece in placed),
        "items": [_row(piece) for piece in placed],
        "missing": missing,
        "uncovered": uncovered,
    }
    if with_text:
        result["text"] = mask("\n".join(piece.text(piece.form) for piece in placed))
    return result


def missing_from(task: Assignment) -> list[str]:
    """The `missing` list of `run`, computed from the subjects alone, which are placed first."""
    pieces = _Collector(task).subjects()
    _fit(pieces, int(task.config["contextBudget"]))
    return _missing(task, pieces)


def _missing(task: Assignment, pieces: list[Piece]) -> list[str]:
    essential = {symbol.address for symbol in task.pinpointed}
    return [*task.gaps, *(p.address for p in pieces if not p.form and p.address in essential)]


def _fit(pieces: list[Piece], room: int) -> None:
    """Set each piece's form: short forms while they fit, then full ones in what is left."""
    for form in (SIGNATURE, FULL):
        for piece in pieces:
            extra = piece.cost(form) - piece.cost(piece.form)
            if extra <= room and (form == SIGNATURE or piece.form):
                piece.form = form
                room = room - extra


def _row(piece: Piece) -> results.ContextItem:
    return {
        "address": piece.address,
        "role": piece.role,
        "line": piece.line,
        "form": piece.form,
        "tokens": piece.cost(piece.form),
    }


class _Collector:
    def __init__(self, task: Assignment) -> None:
        self.task = task
        self._disk = WorkTree(task.repo)
        self._sources: dict[str, list[str]] = {}

    def subjects(self) -> list[Piece]:
        return [self._definition(symbol, DEFINITION) for symbol in self.task.subjects]

    def collect(self) -> tuple[list[Piece], list[str]]:
        """The pieces, most needed first, and the addresses of users too many to consider."""
        task = self.task
        pieces = self.subjects()
        pieces += [self._definition(s, REFERENCE) for s in task.symbols if s not in task.subjects]
        held = {symbol.path for symbol in task.subjects}
        pieces += [self._file(path) for path in task.paths if path not in held]
        uses = self._uses()
        pieces += self._test_files(uses)
        pieces += map(self._use, uses[:MOST_USES])
        return pieces, [use.user.address for use in uses[MOST_USES:]]

    def _uses(self) -> list[Use]:
        """The uses of the subjects, with one from each file before a second from any."""
        task = self.task
        subjects = [s for s in task.subjects if s.name or s in task.pinpointed]
        if task.is_prose_only:
            return []
        uses = {u.user: u for s in subjects for u in task.atlas.callers(s) if u.certain}
        rank: dict[Use, tuple[int, bool]] = {}
        seen: dict[str, int] = {}
        for user, use in uses.items():
            if user not in task.symbols:
                seen[user.path] = seen.get(user.path, 0) + 1
                rank[use] = (seen[user.path], self.task.atlas.kind_of(user.path) != TEST)
        return sorted(rank, key=rank.__getitem__)

    def _test_files(self, uses: list[Use]) -> Iterator[Piece]:
        """The likeliest test files, where no test in them names a subject itself."""
        task = self.task
        shown = {*task.paths, *(use.user.path for use in uses if use.user.name)}
        tests = task.impact.tests if task.edited or uses else []
        for path in tests[:MOST_TEST_FILES]:
            if path not in shown:
                yield self._file(path, TESTS)

    def _definition(self, symbol: Symbol, role: str) -> Piece:
        if symbol.kind == MODULE:
            return self._file(symbol.path, role)
        full = "\n".join(self._lines(symbol.path)[symbol.line - 1 : symbol.end])
        if symbol.kind == CLASS:
            short = _outline([symbol, *symbol.file.members(symbol.name)])
        elif role == DEFINITION:
            short = full
        else:
            short = symbol.signature or full
        return Piece(role, symbol.address, symbol.line, full, short)

    def _file(self, path: str, role: str = REFERENCE) -> Piece:
        full = "\n".join(self._lines(path))
        return Piece(role, path, 1, full, _outline(self.task.atlas.outline(path)) or full)

    def _use(self, use: Use) -> Piece:
        user = use.user
        lines = self._lines(use.user.path)
        site = "".join(lines[use.line - 1 : use.line])
        role = TESTS if self.task.atlas.kind_of(user.path) == TEST else CALLER
        if user.kind not in (FUNCTION, METHOD):
            return Piece(role, user.address, use.line, site, site)
        full = "\n".join(lines[user.line - 1 : user.end])
        return Piece(role, user.address, user.line, full, f"{user.signature}\n    ...\n{site}")

    def _lines(self, path: str) -> list[str]:
        if path not in self._sources:
            content = b"".join(islice(self._disk.chunks(path) or (), LARGEST // CHUNK + 1))
            text = "" if is_binary(content) else decode(content)
            self._sources[path] = text.replace("\r\n", "\n").rstrip("\n").split("\n")
        return self._sources[path]


def _outline(symbols: list[Symbol]) -> str:
    shown = (symbol for symbol in symbols if symbol.kind in (CLASS, FUNCTION, METHOD))
    return "\n".join("    " * s.name.count(".") + (s.signature or s.bare_name) for s in shown)

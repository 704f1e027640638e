"""Code that already does what a task is about to write, and earlier solutions of it."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from forge_hooks.atlas.index import AtlasIndex
from forge_hooks.atlas.spelling import containing
from forge_hooks.core import english
from forge_hooks.core.paths import TEST
from forge_hooks.core.secrets import mask
from forge_hooks.languages.model.outline import CLASS, FUNCTION
from forge_hooks.substrate.wording.intent import CREATE
from forge_hooks.substrate.wording.mentions import NEW
from forge_hooks.substrate.wording.stems import spellings, stems

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.source import Symbol
    from forge_hooks.substrate import results
    from forge_hooks.substrate.task import Assignment

UNITS = english.words("function func helper util utility method class routine decorator hook")
GENERIC = stems("get add write create implement need want return given take small tiny turn check")
GENERIC |= stems(" ".join(UNITS))
TYPES = stems("string list value object")  # a name may leave these out
SHARED = ("util", "helper", "common")
MOST_SHOWN = 3
MOST_FILES = 60
MOST_PIECES = 12
LEAST_SIMILARITY = 0.55
RUNNER_UP = 0.85  # a match is shown only if it has this share of the best score


def run(task: Assignment) -> results.Reuse:
    solved = task.ledger.solutions() if task.is_work else []
    return {
        "existing": existing(task) if task.intent == CREATE else [],
        "solutions": [claim.as_json() for claim in solved],
    }


def existing(task: Assignment) -> list[results.ExistingCode]:
    found: dict[Symbol, str] = {}
    for symbol, why in _matching(task):
        found.setdefault(symbol, why)
    return [_row(symbol, why) for symbol, why in islice(found.items(), MOST_SHOWN)]


def _matching(task: Assignment) -> Iterator[tuple[Symbol, str]]:
    request = _request(task)
    unit = next((index for index, word in enumerate(request[:6]) if word in UNITS), None)
    names = [n.mention.text for n in task.named if n.mention.role == NEW and not n.mention.is_path]
    if unit is None:  # an argument or an option may well share a name with a function
        names = [name for name in names if name.lower() in request[:2]]
    elif unit == 2:  # "a slugify function"
        names.append(request[1])
    for name in names:
        for symbol in _reusable(task.atlas.index, task.atlas.definitions(name)):
            yield symbol, "it has the name that the task would add"
    meanings = [stems(name) - GENERIC for name in names]
    described = set() if unit is None else stems(" ".join(task.prompt.words)) - GENERIC
    candidates = _candidates(task, described.union(*meanings))
    # Leave out what the task names itself, unless the name is only a verb there, as `flash` is in
    # "a helper to flash a message".
    words = {s for n in task.named if n.mention.plain for s in n.symbols if s.kind == FUNCTION}
    known = set(task.symbols) - words
    scores = {s: _similarity(s, meanings, described) for s in candidates if s not in known}
    best = max(scores.values(), default=0)
    for symbol in sorted(scores, key=lambda symbol: -scores[symbol]):
        if scores[symbol] >= max(LEAST_SIMILARITY, best * RUNNER_UP):
            yield symbol, "its name and summary match what the task describes"


def _request(task: Assignment) -> list[str]:
    """The words after the verb that asks for something new."""
    orders = (c for c in task.prompt.clauses if c.verb in english.CREATE_VERBS)
    return next(([w.strip("`()") for w in c.words[c.start + 1 :]] for c in orders), [])


def _similarity(symbol: Symbol, meanings: list[set[str]], described: set[str]) -> float:
    """The share of the description that the symbol covers, lowered if its name says more."""
    name = stems(symbol.name) - GENERIC
    if len(name) > 1 and name in meanings:
        return 1.0
    shared = described & (name | stems(symbol.doc))
    if len(shared) < 2 or not name:
        return 0.0
    covered = len(shared) / len(shared | (described - TYPES))
    on_topic = len(name & described) / len(name)
    return covered * (2 + on_topic) / 3


def _candidates(task: Assignment, wanted: set[str]) -> Iterator[Symbol]:
    """The symbols whose names hold most of the words, then those in files of shared helpers."""
    if not wanted:
        return
    index = task.atlas.index
    pieces = sorted((p for p in spellings(wanted) if len(p) > 2), key=lambda p: (-len(p), p))
    covered: Counter[str] = Counter()
    for piece in pieces[:MOST_PIECES]:
        covered.update(dict.fromkeys(containing(piece, index.defined_words), len(piece)))
    names = [name for name in covered if not name.lower().startswith("test")]
    names.sort(key=lambda name: (-(covered[name] ** 2) / len(name), name))
    places = (
        (path, name) for name in names[:MOST_FILES] for path in index.holding(name, "defined")
    )
    for path, name in islice(places, MOST_FILES):
        yield from _reusable(index, index.file(path).named(name))
    shared = (
        p for p in index.keys if any(word in p for word in SHARED) and index.kinds.kind(p) != TEST
    )
    for file in map(index.file, sorted(shared, key=len)[:MOST_FILES]):
        for piece in pieces[:3]:
            yield from _reusable(index, file.mentioning(piece))


def _reusable(index: AtlasIndex, symbols: list[Symbol]) -> list[Symbol]:
    """The functions and classes among them that are not test code."""
    callables = (symbol for symbol in symbols if symbol.kind in (FUNCTION, CLASS))
    return [symbol for symbol in callables if index.kinds.kind(symbol.path) != TEST]


def _row(symbol: Symbol, why: str) -> results.ExistingCode:
    return {
        "name": symbol.name,
        "path": symbol.path,
        "line": symbol.line,
        "signature": mask(symbol.signature),
        "why": why,
    }

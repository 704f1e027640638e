"""Turning source files into rows of the store, on all cores when there are many."""

from __future__ import annotations

import gc
import os
import re
from json import JSONEncoder
from math import ceil
from operator import attrgetter

from forge_hooks.atlas.store import sealed
from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.errors import cause_of
from forge_hooks.core.git import blob_id
from forge_hooks.core.secrets import mask
from forge_hooks.core.text import clip
from forge_hooks.languages.model.outline import CALLED, CLASS, TEST, Definition, Outline
from forge_hooks.project.definitions import outline_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from forge_hooks.atlas.store import Row

    Job = tuple[str, str]  # a file's full path, and the key that its content should have

BATCH = 40
FEWEST_BATCHES = 12
LONGEST_TEXT = 300
DEFAULT_STRING = r"""(=\s*)\w?(["'`])(?:\\.|(?!\2)[^\\]){5,}(?:\2|$)"""
FIELDS = attrgetter(
    "kind", "line", "end", "signature", "parameters", "doc", "bases", "type", "traits", "uses"
)
encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode


def read_all(jobs: list[Job]) -> Iterator[list[tuple[str, Row]]]:
    """Batches of rows, each with the key that was expected."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if len(jobs) <= BATCH:
        yield [(key, _read(path, key)) for path, key in jobs]
        return
    batches = _batches(jobs)
    if cores == 1:
        yield from map(_read_batch, batches)
        return
    from concurrent.futures import ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(min(cores or 1, len(batches)), initializer=_start_worker)
    except (OSError, NotImplementedError):  # a sandbox may have no semaphores
        yield from map(_read_batch, batches)
        return
    try:
        yield from pool.map(_read_batch, batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(jobs: list[Job]) -> list[list[Job]]:
    """A small tree gets small batches, or one core would be left with all of its large files."""
    size = min(BATCH, ceil(len(jobs) / FEWEST_BATCHES))
    return [jobs[start : start + size] for start in range(0, len(jobs), size)]


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it however that ends."""
    import multiprocessing
    import signal
    from threading import Thread

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
            os._exit(1)

    bytes(16 << 20)  # once it has freed so much, glibc keeps the parser's memory between files
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()


def _read_batch(jobs: list[Job]) -> list[tuple[str, Row]]:
    collecting = gc.isenabled()
    gc.disable()  # syntax trees hold no cycles, and looking for some doubles the time
    try:
        return [(key, _read(path, key)) for path, key in jobs]
    finally:
        gc.collect(0)
        if collecting:
            gc.enable()


def _read(path: str, key: str) -> Row:
    try:
        with open(path, "rb") as file:
            source = file.read(PARSE_LIMIT + 1)
    except OSError:
        return _row("unreadable", Outline(), "it cannot be read")
    if len(source) > PARSE_LIMIT:
        return _row(key, Outline(), "it is over 2 MB")
    # The file may have changed since git listed it; then it is stored as what it is now.
    blob, _, ending = key.partition(".")
    found = blob_id(source, like=blob)
    if found != blob and blob_id(source.replace(b"\r\n", b"\n"), like=blob) != blob:
        key = f"{found}.{ending}"
    try:
        return _row(key, outline_of(path, source))
    except (RecursionError, MemoryError):
        return _row(key, Outline(), "it is nested too deeply")
    except ImportError:
        raise
    except Exception as error:  # one odd file must not cost the whole graph
        return _row(key, Outline(), cause_of(error))


def _row(key: str, facts: Outline, skipped: str = "") -> Row:
    """The facts are a line of JSON for the file, then one for each definition."""
    _hide_secrets(facts)
    definitions = facts.definitions
    used = set(facts.words)
    for found in definitions:
        _shorten(found)
        used.update(found.uses, found.parameters, found.bases)
    imports = [(i.module, i.name, i.alias, i.line, i.lazy) for i in facts.imports]
    used.update(word for item in imports for word in item[:3])
    names = [found.name for found in definitions]
    header = [names, imports, any(map(_is_test_case, definitions)), skipped]
    lines = "\n".join(map(encode, [header, *map(FIELDS, definitions)]))
    defined = dict.fromkeys(".".join(names).split("."))
    exported = encode([_exported(found) for found in definitions[1:]])
    return key, sealed(lines), sealed(exported), _words(defined), _words(used)


def _hide_secrets(facts: Outline) -> None:
    """Mask the free text: docs, signatures, the titles of tests and imported addresses."""
    for found in facts.definitions:
        if "=" in found.signature:  # a default value may be a secret of any form
            found.signature = re.sub(DEFAULT_STRING, r"\1...", found.signature)
    fields: list[tuple[object, str]] = [(i, "module") for i in facts.imports if "://" in i.module]
    for found in facts.definitions:
        fields += [(found, "doc"), (found, "signature")]
        if " " in found.name:
            fields.append((found, "name"))
    together = "\n".join(getattr(owner, field) for owner, field in fields)
    if mask(together) != together:  # one search clears most files
        for owner, field in fields:
            setattr(owner, field, mask(getattr(owner, field)))


def _shorten(found: Definition) -> None:
    if len(found.signature) + len(found.doc) > LONGEST_TEXT:
        found.signature = clip(found.signature, LONGEST_TEXT)
        found.doc = clip(found.doc, LONGEST_TEXT)


def _is_test_case(found: Definition) -> bool:
    return found.traits == TEST and found.kind != CLASS and not found.name.startswith("_")


def _words(words: Iterable[str]) -> str:
    return " ".join(words).encode(errors="replace").decode()


def _exported(found: Definition) -> dict[str, object]:
    return {
        "name": found.name,
        "kind": found.kind,
        "line": found.line,
        "end": found.end,
        "signature": found.signature,
        "parameters": found.parameters,
        "bases": found.bases,
        "calls": [reference for reference, (_, how) in found.uses.items() if how & CALLED],
    }

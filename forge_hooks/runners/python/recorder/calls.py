"""Seeing the first call of each of the project's functions, again and again, without tracing.

Python 3.12 has `sys.monitoring` for that. On 3.11 each function gets five instructions ahead of
its first, which test a flag; no line, name or frame changes. Older ones count whole files.
"""

from __future__ import annotations

import sys
from dis import opmap
from inspect import CO_NEWLOCALS
from io import open_code
from itertools import islice, takewhile
from types import CodeType

from .journal import (
    AT,
    FILE,
    MOST_IDLE_CALLS,
    SYNTAX,
    TOP_LEVEL,
    Counted,
    Journal,
    Keeper,
    identity,
)
from .keepers import is_cached, keeper_in, may_store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

MONITORING: Any = getattr(sys, "monitoring", None)
SPARE_TOOLS = (4, 3)
CAN_PATCH = sys.version_info[:2] == (3, 11) and sys.implementation.name == "cpython"
READERS_OF_BYTECODE = {"numba", "torch", "pony", "taichi", "dis", "marshal", "bytecode"}
NEAREST_CALLERS = 2
NO_LOCATION = 0xF8  # an entry of a line table, less its length


class Flag(list):  # type: ignore[type-arg]
    """One function. It is empty, and so false, while the next call is wanted."""

    __slots__ = ("calls", "code", "is_judged", "keeper", "name", "number", "path")
    __hash__ = object.__hash__  # type: ignore[assignment]  # code hashes its constants
    __eq__ = object.__eq__

    def __init__(self, calls: Calls, path: str, name: str, code: CodeType) -> None:
        self.calls = calls
        self.path = path
        self.name = name
        self.code = code
        # A decorator and its wrapper are one function to the store, but run at different times.
        self.number = calls.journal.number((FILE, path, f"{name}{AT}{code.co_firstlineno}"))
        self.is_judged = False
        self.keeper: Keeper | None = None

    def __pos__(self) -> None:
        self.calls.on_call(self)

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return bool, (1,)  # cloudpickle sends a function's constants to other processes


class Calls:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.flags: dict[int, Flag] = {}  # by the id of their code
        self.modules: list[tuple[str, CodeType]] = []
        self._raised: list[Flag] = []
        self._patched: dict[int, CodeType] = {}
        self._lines: dict[str, list[bytes]] = {}
        self._cached: dict[int, CodeType] = {}
        self._foreign: dict[CodeType, Keeper | None] = {}
        self._tool = self._claim_tool()
        journal.rearm = self._rearm

    def _claim_tool(self) -> int | None:
        for tool in SPARE_TOOLS if MONITORING else ():
            if MONITORING.get_tool(tool) is None:
                MONITORING.use_tool_id(tool, "forge-hooks")
                MONITORING.register_callback(tool, MONITORING.events.PY_START, self._on_start)
                return tool
        return None

    def _on_start(self, code: CodeType, _offset: int) -> object:
        flag = self.flags[identity(code)]
        if not flag:
            self.on_call(flag)
        return MONITORING.DISABLE if flag else None

    def on_call(self, flag: Flag) -> None:
        journal = self.journal
        if not flag.is_judged:
            flag.is_judged = True
            flag.keeper = self._judge(flag.code, flag.path, flag.number)
            if not flag.keeper:
                self._judge_callers(flag.code)
        keeper = flag.keeper
        if not keeper:
            journal.note(flag.number)
        else:
            # A hot one is noted only once in a test, as a walk of the stack is what costs.
            if keeper.idle_calls < MOST_IDLE_CALLS or flag.number not in journal.current:
                journal.note(flag.number)
            if journal.enter_keeper(keeper):
                return
        flag.append(True)
        self._raised.append(flag)

    def _rearm(self) -> None:
        raised = self._raised
        self._raised = []
        for flag in raised:
            flag.clear()
            if self._tool:
                MONITORING.set_local_events(self._tool, flag.code, 0)
                MONITORING.set_local_events(self._tool, flag.code, MONITORING.events.PY_START)

    def _judge(self, code: CodeType, path: str, number: int) -> Keeper | None:
        keeper = self.journal.keepers.get(identity(code))
        if keeper is None and not code.co_name.startswith(("<", "test")):
            keeper = keeper_in(code, self._lines_of(path))
        if keeper:
            keeper.own = number
            self.journal.add_keeper(code, keeper)
        return keeper

    def _judge_callers(self, code: CodeType) -> None:
        """What keeps a function's result may be code that was only handed the function."""
        callers = list(islice(_callers(), NEAREST_CALLERS))
        if callers and callers[0].f_code.co_name == "__get__" and may_store(callers[0].f_code):
            self._keep(code, Keeper([code.co_name]))  # a kind of `cached_property`
        elif any(map(self._is_filling, takewhile(_is_in_a_package, callers))):
            self._keep(code, Keeper(is_hidden=True))  # `SimpleLazyObject(load)`

    def _is_filling(self, frame: FrameType) -> bool:
        code = frame.f_code
        if code not in self._foreign:
            self._foreign[code] = keeper_in(code, self._lines_of(code.co_filename))
        keeper = self._foreign[code]
        return bool(keeper and frame.f_lineno in (keeper.lines or ()))

    def _lines_of(self, path: str) -> list[bytes]:
        if path not in self._lines:
            try:
                with open_code(path) as file:
                    self._lines[path] = file.read().splitlines(keepends=True)
            except OSError:
                self._lines[path] = []
        return self._lines[path]

    def on_cached(self, cache: object, code: CodeType, path: str) -> None:
        """One of the project's functions has been put behind an `lru_cache`."""
        if identity(code) not in self._cached:
            self._cached[identity(code)] = code
            self._keep(code, Keeper([code.co_name]))
        keeper = self.journal.keepers[identity(code)]
        if is_cached(code, self._lines_of(path)):
            self.journal.counted.append(Counted(cache, keeper))
        else:  # `fast = lru_cache(load)` is known by another name
            keeper.is_hidden = True

    def _keep(self, code: CodeType, keeper: Keeper) -> None:
        self.journal.add_keeper(code, keeper)
        flag = self.flags.get(identity(code))
        if flag is None:
            self.journal.has_unseen_keepers = True
        else:
            keeper.own = flag.number
            flag.keeper = keeper

    def on_module(self, code: CodeType, path: str) -> None:
        """One of the project's files is about to be executed."""
        self.modules.append((path, code))
        if self._tool:
            for name, function in _functions(code):
                self.flags[identity(function)] = Flag(self, path, name, function)
                MONITORING.set_local_events(self._tool, function, MONITORING.events.PY_START)
        is_flagged = self._tool or identity(code) in self._patched
        own = self.journal.number((FILE, path, TOP_LEVEL if is_flagged else SYNTAX))
        if CAN_PATCH and not is_flagged:  # pytest loads test files itself
            keepers = [self._judge(function, path, own) for _, function in _functions(code)]
            self.journal.has_unseen_keepers |= any(each and each.lines for each in keepers)
        self.journal.enter_module(code, path, own)

    def patched(self, module: CodeType, path: str) -> CodeType:
        """A module's code with a flag in each function, where that is the way to see calls."""
        packages = {name.partition(".")[0] for name in module.co_names}
        if not CAN_PATCH or packages & READERS_OF_BYTECODE:
            return module
        code = self._with_flags(module, path, dict(_by_id(module)))
        self._patched[identity(code)] = code
        return code

    def _with_flags(self, code: CodeType, path: str, names: dict[int, str]) -> CodeType:
        constants = [
            self._with_flags(each, path, names) if isinstance(each, CodeType) else each
            for each in code.co_consts
        ]
        if identity(code) not in names:
            return code.replace(co_consts=tuple(constants))
        flag = Flag(self, path, names[identity(code)], code)
        flag.code = _with_prologue(code, (*constants, flag))
        self.flags[identity(flag.code)] = flag
        return flag.code


def _callers() -> Iterator[FrameType]:
    """The frames that lead to the call in hand, nearest first."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals is globals():
        frame = frame.f_back
    if frame and MONITORING:  # there the function's own frame is on the stack already
        frame = frame.f_back
    while frame:
        if frame.f_code.co_name != "<lambda>":
            yield frame
        frame = frame.f_back


def _is_in_a_package(frame: FrameType) -> bool:
    is_runner = str(frame.f_globals.get("__name__")).startswith(("_pytest", "pluggy"))
    return "-packages" in frame.f_code.co_filename and not is_runner


def _functions(code: CodeType, prefix: str = "") -> Iterator[tuple[str, CodeType]]:
    """Each function, under the name of the outermost one that holds it."""
    for inner in code.co_consts:
        if not isinstance(inner, CodeType):
            continue
        if inner.co_name.startswith("<generic"):  # the scope of `def f[T]`
            yield from _functions(inner, prefix)
        elif not inner.co_flags & CO_NEWLOCALS:  # the body of a class
            yield from _functions(inner, f"{prefix}{inner.co_name}.")
        elif not inner.co_name.startswith(("<", "__annotate")):  # a lambda is top-level code
            parts = (each for each in code_objects(inner) if not each.co_name.endswith("comp>"))
            yield from ((prefix + inner.co_name, part) for part in parts)


def _by_id(module: CodeType) -> Iterator[tuple[int, str]]:
    return ((identity(function), name) for name, function in _functions(module))


def code_objects(code: CodeType) -> list[CodeType]:
    """The code, and all that is nested in it."""
    found = [code]
    for outer in found:
        found += [inner for inner in outer.co_consts if type(inner) is CodeType]
    return found


def _with_prologue(code: CodeType, constants: tuple[object, ...]) -> CodeType:
    """`flag or +flag` comes first, where the flag is the last constant. Jumps are relative."""
    index = len(constants) - 1
    load = [opmap["LOAD_CONST"], index & 0xFF]
    if index > 0xFF:
        load = [opmap["EXTENDED_ARG"], index >> 8, *load]
    call = [*load, opmap["UNARY_POSITIVE"], 0, opmap["POP_TOP"], 0]
    prologue = bytes([*load, opmap["POP_JUMP_FORWARD_IF_TRUE"], len(call) // 2, *call])
    length = len(prologue) // 2
    return code.replace(
        co_code=prologue + code.co_code,
        co_consts=constants,
        co_stacksize=max(code.co_stacksize, 1),
        co_linetable=bytes([NO_LOCATION + length - 1]) + code.co_linetable,
        co_exceptiontable=_shifted(code.co_exceptiontable, length),
    )


def _shifted(table: bytes, length: int) -> bytes:
    """An exception table for code that has moved. Each entry: a start, a size, a target, a depth.

    A number takes six bits of each byte. Bit 6 says that more follow, and bit 7 starts an entry.
    """
    shifted = bytearray()
    field = 0
    number = 0
    for byte in table:
        number = number << 6 | byte & 0x3F
        if byte & 0x40:
            continue
        if field % 2 == 0:
            number += length
        digits = [number & 0x3F]
        while number > 0x3F:
            number >>= 6
            digits.insert(0, number & 0x3F | 0x40)
        if field % 4 == 0:
            digits[0] |= 0x80
        shifted += bytes(digits)
        field += 1
        number = 0
    return bytes(shifted)

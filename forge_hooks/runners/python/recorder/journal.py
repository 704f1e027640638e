"""Which inputs belong to what.

Code runs once and serves many tests: an import, a shared fixture, a function that fills a cache.
So an input is noted for the test in hand, and for each import or keeper that is on the stack.
"""

from __future__ import annotations

from _thread import get_ident
from collections import defaultdict
from dis import findlinestarts
from sys import _current_frames, _getframe
from weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType, FrameType
    from typing import Any

    Input = tuple[str, str, str]

# As in the store's model, with absolute paths.
FILE = "f"
FOLDER = "l"
VARIABLE = "v"
NAMED = "n"  # any data file of this name
BYTES = "<bytes>"
MODE = "<mode>"
SYNTAX = "<syntax>"
TOP_LEVEL = "<module>"
AT = "\0"  # ahead of a function's line, which the recording leaves out
TREE = ("t", "", "")
DOUBT = ("?", "", "")

# After this many calls that ran nothing new, a keeper is idle. It then gets only what is new to
# the test, and was not met in so many tests before.
MOST_IDLE_CALLS = 30
MOST_WALKS = 30
MOST_KEEPER_CALLS = 300  # that are reported in one test
identity = object.__hash__  # as `id`, which would call our audit hook


class Keeper:
    """A function that keeps what it works out, so that later callers run less than it did."""

    def __init__(self, handles: Iterable[str] = (), *, is_hidden: bool = False) -> None:
        self.handles = set(handles)  # names by which other code reaches what it keeps
        self.is_hidden = is_hidden  # nothing shows who reads it later
        self.own = -1  # the number of the function itself
        self.lines: set[int] | None = None  # those whose work it keeps; by default all
        self.inputs: set[int] = set()
        self.idle_calls = 0


class Counted:
    """An `lru_cache`. A hit runs no code, but shows in its counts."""

    def __init__(self, cache: Any, keeper: Keeper) -> None:
        self.cache = ref(cache)
        self.keeper = keeper
        self.counts = cache.cache_info()

    def was_used(self) -> bool:
        """Since it was last asked. One that is gone may have been."""
        cache = self.cache()
        earlier = self.counts
        self.counts = None if cache is None else cache.cache_info()
        return bool(self.counts != earlier)


class Journal:
    """Inputs go by their numbers."""

    def __init__(self) -> None:
        self.numbers: dict[Input, int] = {}
        self.shared: set[int] = set()  # of every test
        self.current = self.shared
        self.lasting = self.shared  # of the test in hand, and of all after it
        self.by_module: dict[str, set[int]] = defaultdict(set)
        self.keepers: dict[int, Keeper] = {}  # by the id of their code
        self.rearm: Callable[[], None] = lambda: None
        self.copied_variables: set[str] = set()
        self._modules: dict[int, set[int]] = {}  # by the id of their code
        self.has_unseen_keepers = False  # in files whose functions have no flags
        self.counted: list[Counted] = []
        self._walks: dict[int, int] = defaultdict(int)  # for each input, beside idle keepers
        # Since the last switch:
        self._is_keeping = False  # a keeper was called
        self._is_learning = False  # one that is not idle
        self._imported: list[set[int]] = []
        self._importing: set[int] = set()  # the threads that may be inside an import
        self._keeper_lines: dict[object, set[int]] = {}  # by file, as `__file__` has it
        self.runner_files: set[object] = set()  # no frame below one of theirs concerns us
        self._keeper_calls = 0
        self._writers: dict[str, list[set[int]]] = {}  # by path, the inputs of each that wrote it
        self._main = get_ident()
        self._by_thread: dict[int, set[int]] = defaultdict(set)

    def number(self, used: Input) -> int:
        return self.numbers.setdefault(used, len(self.numbers))

    def note(self, number: int) -> None:
        thread = get_ident()
        if thread != self._main:
            self._by_thread[thread].add(number)
        if self._importing or self._is_learning:
            self._note_for_callers(number, thread)
        elif (self._is_keeping or self.has_unseen_keepers) and self._walks[number] < MOST_WALKS:
            self._walks[number] += 1
            self._note_for_callers(number, thread)
        else:
            self.current.add(number)

    def _note_for_callers(self, number: int, thread: int) -> None:
        module = None
        frame: FrameType | None = _getframe(3)  # the nearer ones are ours
        # Asking a frame for its code is an audited event, and costs more than all the rest.
        asks_each = thread in self._importing
        lines = self._keeper_lines
        while frame:
            file = frame.f_globals.get("__file__")
            if asks_each or (file in lines and frame.f_lineno in lines[file]):
                key = identity(frame.f_code)
                keeper = self.keepers.get(key)
                if keeper and frame.f_lineno in (keeper.lines or ()):
                    self._note_for(keeper, number)
                elif module is None:
                    module = self._modules.get(key)
            if file in self.runner_files:
                break
            frame = frame.f_back
        if module is not None:
            module.add(number)
        else:
            self._importing.discard(thread)
        if module is None or self.current is not self.shared:
            self.current.add(number)

    def _note_for(self, keeper: Keeper, number: int) -> None:
        if number not in keeper.inputs:
            keeper.inputs.add(number)
            if keeper.idle_calls > MOST_IDLE_CALLS:
                self.rearm()  # it had stopped reporting its calls
            keeper.idle_calls = 0
        if keeper.is_hidden:
            self.lasting.add(number)

    def enter_module(self, code: CodeType, path: str, own: int) -> None:
        """The caller must keep `code` alive."""
        self._modules[identity(code)] = self.by_module[path]
        self.by_module[path].add(own)
        self._importing.add(get_ident())
        self._imported.append(self.by_module[path])
        self.rearm()

    def add_keeper(self, code: CodeType, keeper: Keeper) -> None:
        """The caller must keep `code` alive."""
        self.keepers[identity(code)] = keeper
        if keeper.lines is None:
            keeper.lines = {line for _, line in findlinestarts(code) if line}
        self._keeper_lines.setdefault(code.co_filename, set()).update(keeper.lines)

    def enter_keeper(self, keeper: Keeper) -> bool:
        """Returns whether its next call in this test is wanted too."""
        self._note_for(keeper, keeper.own)
        if not keeper.lines:  # it stores what it was given
            return False
        self._is_keeping = True
        keeper.idle_calls += 1
        if keeper.idle_calls <= MOST_IDLE_CALLS:
            self._is_learning = True
            self.rearm()  # to see what it calls, though the test has called that before
        self._keeper_calls += 1
        return keeper.idle_calls <= MOST_IDLE_CALLS and self._keeper_calls <= MOST_KEEPER_CALLS

    def note_write(self, path: str, *, is_afresh: bool = False) -> None:
        others = [] if is_afresh else self._writers.get(path, [])
        if not others or others[-1] is not self.current:
            others.append(self.current)
        self._writers[path] = others

    def is_written(self, path: str) -> bool:
        return path in self._writers

    def note_read(self, path: str) -> None:
        """A file that another test wrote hands on that test's inputs, as a cache on disk does."""
        for inputs in self._writers.pop(path):
            if inputs is self.current:
                self.note_write(path)
            else:
                self.lasting.update(inputs)

    def switch(self, current: set[int], lasting: set[int] | None = None) -> None:
        """Note inputs somewhere else from now on."""
        if self._by_thread:
            for thread in self._by_thread.keys() & _current_frames().keys():
                self.lasting.update(self._by_thread[thread])  # it lives on, as a server does
            self._by_thread.clear()
        if self.counted:
            self._note_hits()
        self._keeper_calls = 0
        self._is_keeping = False
        self._is_learning = False
        self._imported.clear()
        self.copied_variables.clear()
        self.current = current
        self.lasting = self.shared if lasting is None else lasting
        self.rearm()

    def _note_hits(self) -> None:
        """Whatever has run since the last switch may have taken a value from these caches."""
        for cache in self.counted:
            if cache.keeper.inputs and cache.was_used():
                for inputs in (self.current, *self._imported):
                    inputs |= cache.keeper.inputs
        self.counted = [cache for cache in self.counted if cache.counts is not None]

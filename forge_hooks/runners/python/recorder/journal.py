"""Which inputs belong to what.

Code runs once and serves many tests: an import, a shared fixture, a function that fills a cache.
So an input is noted for the test in hand, and for each import or keeper that is on the stack.
"""

from __future__ import annotations

from _thread import get_ident
from collections import defaultdict
from sys import _current_frames, _getframe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import CodeType, FrameType

    Input = tuple[str, str, str]

# As in the store's model, with absolute paths.
FILE = "f"
FOLDER = "l"
BYTES = "<bytes>"
MODE = "<mode>"
SYNTAX = "<syntax>"
TOP_LEVEL = "<module>"
TREE = ("t", "", "")
DOUBT = ("?", "", "")

MOST_REARMS = 8  # for one keeper in one test; a hot one mostly finds its answer ready


class Keeper:
    """A function that keeps what it works out, so that later callers run less than it did."""

    def __init__(self, handles: Iterable[str] = (), *, is_hidden: bool = False) -> None:
        self.handles = set(handles)  # names by which other code reaches what it keeps
        self.is_hidden = is_hidden  # nothing shows who reads it later, as with `lru_cache`
        self.own = -1  # the number of the function itself
        self.inputs: set[int] = set()
        self.entries = 0


class Journal:
    """Inputs go by their numbers."""

    def __init__(self) -> None:
        self.numbers: dict[Input, int] = {}
        self.shared: set[int] = set()  # of every test
        self.current = self.shared
        self.lasting = self.shared  # of the test in hand, and of all after it
        self.by_module: dict[str, set[int]] = defaultdict(set)
        self.keepers: dict[int, Keeper] = {}  # by the id of their code
        self.is_always_watching = False  # there is a keeper whose calls we cannot see
        self.rearm: Callable[[], None] = lambda: None
        self._modules: dict[int, set[int]] = {}  # by the id of their code
        self._watched: set[int] = set()  # the threads that may be inside an import or a keeper
        self._entered: list[Keeper] = []
        self._main = get_ident()
        self._by_thread: dict[int, set[int]] = defaultdict(set)

    def number(self, used: Input) -> int:
        return self.numbers.setdefault(used, len(self.numbers))

    def note(self, number: int) -> None:
        thread = get_ident()
        if thread != self._main:
            self._by_thread[thread].add(number)
        is_watched = self.is_always_watching or thread in self._watched
        if not (is_watched and self._note_for_callers(number, thread)):
            self.current.add(number)

    def _note_for_callers(self, number: int, thread: int) -> bool:
        """Returns whether an import has taken the input as its own."""
        is_inside = False
        module = None
        frame: FrameType | None = _getframe(2)
        while frame:
            key = id(frame.f_code)
            keeper = self.keepers.get(key)
            if keeper:
                is_inside = True
                (self.lasting if keeper.is_hidden else keeper.inputs).add(number)
            elif module is None:
                module = self._modules.get(key)
            frame = frame.f_back
        if module is not None:
            module.add(number)
        elif not is_inside:
            self._watched.discard(thread)
        return module is not None and self.current is self.shared

    def enter_module(self, code: CodeType, path: str, own: int) -> None:
        """The caller must keep `code` alive."""
        self._modules[id(code)] = self.by_module[path]
        self.by_module[path].add(own)
        self._watched.add(get_ident())
        self.rearm()

    def enter_keeper(self, keeper: Keeper) -> bool:
        """Returns whether its next call in this test is wanted too."""
        (self.lasting if keeper.is_hidden else keeper.inputs).add(keeper.own)
        if not keeper.entries:
            self._entered.append(keeper)
        keeper.entries += 1
        self._watched.add(get_ident())
        self.rearm()
        return keeper.entries < MOST_REARMS

    def switch(self, current: set[int], lasting: set[int] | None = None) -> None:
        """Note inputs somewhere else from now on."""
        if self._by_thread:
            for thread in self._by_thread.keys() & _current_frames().keys():
                self.lasting.update(self._by_thread[thread])  # it lives on, as a server does
            self._by_thread.clear()
        self.current = current
        self.lasting = self.shared if lasting is None else lasting
        while self._entered:
            self._entered.pop().entries = 0
        self.rearm()


def with_kept(inputs: set[int], kept: dict[int, set[int]]) -> set[int]:
    """The inputs, and all that went into what they find ready. `kept` has that for each one."""
    reached = kept.keys() & inputs
    done: set[int] = set()
    while reached:
        done |= reached
        inputs = inputs.union(*(kept[number] for number in reached))
        reached = (kept.keys() & inputs) - done
    return inputs

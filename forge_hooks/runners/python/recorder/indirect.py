"""The inputs that a test has without touching them, worked out once the run is over."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from .calls import Calls, code_objects
from .journal import FILE, NAMED, SYNTAX, TOP_LEVEL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from types import CodeType

    Implied = dict[int, set[int]]  # for an input, those that come with it

FILE_NAME = re.compile(r"(?:.*[/\\])?([\w. -]+\.\w{1,8})")
LONGEST_PATH = 200


def implied(calls: Calls) -> Implied:
    """For each function or file: what went into the kept values that it can reach, and the files
    that it names, which a C extension may open unseen.
    """
    journal = calls.journal
    found: Implied = defaultdict(set)
    by_handle: dict[str, set[int]] = defaultdict(set)
    for keeper in journal.keepers.values():
        if keeper.inputs and not keeper.is_hidden:
            found[keeper.own] |= keeper.inputs
            for handle in keeper.handles:
                by_handle[handle] |= keeper.inputs
    handles = set(by_handle)
    for number, code, names in _used_code(calls):
        for handle in handles.intersection(names):
            found[number] |= by_handle[handle]
        for name in _file_names(code.co_consts):
            found[number].add(journal.number((NAMED, name, "")))
    return found


def _used_code(calls: Calls) -> Iterator[tuple[int, CodeType, tuple[str, ...]]]:
    """With the number of the input that it belongs to, and the names that it may read."""
    for flag in calls.flags.values():
        if flag.is_judged:
            yield flag.number, flag.code, flag.code.co_names
    numbers = calls.journal.numbers
    for path, module in calls.modules:
        if (FILE, path, SYNTAX) in numbers:
            for code in code_objects(module):
                yield numbers[FILE, path, SYNTAX], code, code.co_names
        elif (FILE, path, TOP_LEVEL) in numbers:
            # A top level that only defines or imports a name has read nothing from it.
            yield numbers[FILE, path, TOP_LEVEL], module, ()


def _file_names(constants: Iterable[object]) -> Iterator[str]:
    for constant in constants:
        if type(constant) is tuple:
            yield from _file_names(constant)
        elif type(constant) is str and "." in constant and len(constant) < LONGEST_PATH:
            match = FILE_NAME.fullmatch(constant)
            if match:
                yield match[1]


def first_call_only(tests: list[frozenset[int]]) -> Implied:
    """For each input: what its first user also used, and none of its later users did.

    That is the trace of a value that is worked out once, whatever shape the code has.
    """
    counts = Counter(tests)
    users: dict[int, int] = defaultdict(int)  # a bit for each kind of test
    for position, inputs in enumerate(counts):
        for number in inputs:
            users[number] |= 1 << position
    found: Implied = {}
    seen: set[int] = set()
    for position, (inputs, count) in enumerate(counts.items()):
        for number in inputs - seen if count == 1 else ():
            later = users[number] & ~(1 << position)
            if later:
                found[number] = {other for other in inputs if not users[other] & later}
        seen |= inputs
    return found


def with_implied(inputs: frozenset[int], found: Implied) -> frozenset[int]:
    """The inputs, and all that comes with them."""
    reached = found.keys() & inputs
    done: set[int] = set()
    while reached:
        done |= reached
        inputs = inputs.union(*(found[number] for number in reached))
        reached = (found.keys() & inputs) - done
    return inputs

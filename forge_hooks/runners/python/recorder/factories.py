"""Finding the functions that fill a `defaultdict`. It keeps their results, and runs no code."""

from __future__ import annotations

import gc
from collections import defaultdict
from functools import partial
from itertools import compress
from types import FunctionType, MethodType

from .calls import Calls, code_objects
from .journal import identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def factory_inputs(calls: Calls, own_path: Callable[[str], str]) -> set[int]:
    """The numbers of the project's functions that a living `defaultdict` calls for its values."""
    alive = gc.get_objects()
    kinds = {kind for kind in set(map(type, alive)) if issubclass(kind, defaultdict)}
    tables = compress(alive, map(kinds.__contains__, map(type, alive)))
    waiting = [object.__getattribute__(table, "default_factory") for table in tables]
    done: dict[int, object] = {}
    numbers = set()
    names: set[str] = set()
    while waiting:
        factory = waiting.pop()
        if identity(factory) in done:
            continue
        done[identity(factory)] = factory
        kind = type(factory)
        if kind is partial:
            waiting += [factory.func, *factory.args]
        elif kind is MethodType:
            waiting.append(factory.__func__)
        elif kind is not FunctionType:  # a class, or an object that can be called
            owner = factory if issubclass(kind, type) else kind
            methods = ("__new__", "__init__", "__post_init__", "__call__")
            waiting += [vars(base).get(name) for base in owner.__mro__ for name in methods]
        elif identity(factory.__code__) in calls.flags:
            numbers.add(calls.flags[identity(factory.__code__)].number)
        elif own_path(factory.__code__.co_filename):  # a lambda has no flag: go by what it names
            named = {name for code in code_objects(factory.__code__) for name in code.co_names}
            names |= named
            waiting += filter(_is_plain_callable, map(factory.__globals__.get, named))
            waiting += filter(_is_plain_callable, _enclosed(factory))
        else:  # another package's decorator
            waiting.append(vars(factory).get("__wrapped__"))
    by_name = (flag for flag in calls.flags.values() if names & set(flag.name.split(".")[-2:]))
    return numbers | {flag.number for flag in by_name}


def _is_plain_callable(value: object) -> bool:
    return type(value) in (FunctionType, MethodType, partial)


def _enclosed(function: FunctionType) -> list[object]:
    """What it takes from the function around it. An empty cell refers to nothing."""
    return gc.get_referents(*function.__closure__ or ())

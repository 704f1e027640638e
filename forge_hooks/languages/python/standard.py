"""The standard library, as our own interpreter has it. Its stubs leave real names out."""

from __future__ import annotations

import os
import sys

# With those that other versions have.
MODULES = sys.stdlib_module_names | {
    "__main__", "_typeshed", "aifc", "annotationlib", "asynchat", "asyncore", "audioop", "binhex",
    "cgi", "cgitb", "chunk", "compression", "crypt", "distutils", "dummy_threading", "formatter",
    "imghdr", "imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "parser",
    "pipes", "profiling", "smtpd", "sndhdr", "spwd", "sunau", "symbol", "telnetlib", "test", "uu",
    "xdrlib", "_interpreters", "_testcapi", "_testinternalcapi", "_pyrepl", "_colorize",
}  # fmt: skip
ACT_ON_IMPORT = {"__main__", "antigravity", "idlelib", "this", "turtledemo"}
# Set by the interpreter at a prompt, or by tools that freeze a program.
SET_AT_RUN_TIME = {"frozen", "real_prefix", "pypy_version_info", "gettotalrefcount", "getobjects"}


def load(dotted: str) -> object | None:
    """A standard module. None if there is no such module here, or importing it would do things."""
    parts = dotted.split(".")
    if parts[0] not in sys.stdlib_module_names or ACT_ON_IMPORT.intersection(parts):
        return None
    import importlib
    import warnings

    # The repository may be on our import path, with a module of the same name.
    path = sys.path[:]
    home = (os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs"))
    sys.path[:] = [p for p in path if p.startswith(home) and "-packages" not in p]
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(dotted)
    except Exception:  # a module for another platform fails in its own way
        return None
    finally:
        sys.path[:] = path


def member(owner: object, name: str) -> object | None:
    """The module, class or function of that name. A mere value says nothing of other versions."""
    import warnings

    with warnings.catch_warnings(action="ignore"):
        found: object = getattr(owner, name, None)
    return found if callable(found) or isinstance(found, type(sys)) else None


def may_have(owner: object, name: str) -> bool:
    """Whether a standard object may have the name. Private ones differ between versions."""
    return name.startswith("_") or name in SET_AT_RUN_TIME or name in dir(owner)


def may_assign(cls: object, name: str) -> bool:
    """Whether a method of the class itself names it. The stubs lack `pstats.Stats.total_calls`."""
    functions = (each for each in vars(cls).values() if hasattr(each, "__code__"))
    return any(name in function.__code__.co_names for function in functions)

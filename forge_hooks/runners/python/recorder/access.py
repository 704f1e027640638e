"""Seeing what code takes from outside itself: modules, files, folders and child processes.

Tests replace parts of `os` and count the calls, so this keeps its own references to what it uses.
"""

from __future__ import annotations

import functools
import inspect
import os
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from os import fsdecode, getcwd, listdir, stat
from os.path import dirname, isabs, join, normpath
from stat import S_ISREG
from sys import _getframe
from types import CodeType

from . import variables
from .calls import Calls
from .journal import BYTES, DOUBT, FILE, FOLDER, MODE, TREE, Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import FrameType, ModuleType
    from typing import Any

STANDARD = (dirname(os.__file__) + os.sep, "<frozen ")
HERE = dirname(__file__)
LITTER = {"__pycache__", ".pytest_cache", ".hypothesis", ".forge"}
# These search folders and read sources for their own ends, which other inputs account for.
TOOLS = {
    "_pytest", "pluggy", "xdist", "execnet", "coverage", "pytest_cov", "forge_recorder",
    "importlib._bootstrap", "importlib._bootstrap_external", "_frozen_importlib",
    "_frozen_importlib_external", "importlib.metadata", "importlib_metadata", "pkg_resources",
    "zipimport", "linecache", "inspect", "unittest.loader", "site", "sitecustomize",
}  # fmt: skip
ASKS_THE_SYSTEM = {"platform", "ctypes.util", "uuid", "execnet"}  # as by running `uname`
SPAWNS = ("os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty")
REMOVALS = ("os.remove", "os.rmdir")
NO_FOLDER = -1  # as the `dir_fd` of an event
UNAUDITED_SPAWNS = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")


class Access:
    def __init__(self, root: str, journal: Journal, on_import: Callable[[str], None]) -> None:
        self.root = root
        self.journal = journal
        self.calls = Calls(journal)
        self.on_import = on_import
        self.is_on = True
        self.has_spawned = False
        self.made: set[str] = set()  # what the run itself wrote, or removed
        self._extended: set[str] = set()  # those of them that kept what they held before
        self.seen: dict[str, bool | list[str]] = {}  # what was there at first sight
        self._inside = join(root, "")
        prefixes = {join(os.path.realpath(prefix), "") for prefix in (sys.prefix, sys.base_prefix)}
        self._installed = (HERE, *(p for p in prefixes if not self._inside.startswith(p)))
        self._own: dict[str, str] = {}
        self._handlers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "exec": self._on_exec,
            "os.listdir": self._on_listing,
            "os.scandir": self._on_listing,
            "os.mkdir": self._on_mkdir,
            "os.rename": self._on_rename,
            "sqlite3.connect": self._on_connect,
            "ctypes.dlopen": self.read,
            "subprocess.Popen": self._on_popen,
            **dict.fromkeys(SPAWNS, self._on_spawn),
            **dict.fromkeys(REMOVALS, self._on_make),
        }

    def watch(self) -> None:
        handlers = self._handlers

        def on_event(event: str, args: tuple[object, ...]) -> None:
            if event in handlers:
                self._safely(handlers[event], *args)

        sys.addaudithook(on_event)
        sys.meta_path.insert(0, self)
        for name in ("stat", "lstat", "access"):  # Python audits none of these
            self._observe(os, name, self._on_probe)
        self._observe(inspect, "getsourcelines", self._on_getsource)
        self._observe(functools, "update_wrapper", self._on_wrap)
        self._patch_loader()
        variables.watch(self.journal, lambda: _caller() in TOOLS)

    def _safely(self, handler: Callable[..., None], *args: object) -> None:
        if self.is_on:
            try:
                handler(*args)
            except Exception:  # our trouble must not become the test's
                self.journal.current.add(self.journal.number(DOUBT))

    def _observe(self, module: ModuleType, name: str, handler: Callable[..., None]) -> None:
        original = getattr(module, name)

        def call(*args: object, **options: object) -> object:
            __tracebackhide__ = True
            if options.get("dir_fd") is None:
                self._safely(handler, *args, *options.values())
            return original(*args, **options)

        is_builtin = inspect.isbuiltin(original)
        stand_in = _Unbound(call) if is_builtin else call
        functools.update_wrapper(stand_in, original)
        stand_in.__module__ = module.__name__  # where pickle will look for it
        for group in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if original in group:
                group.add(stand_in)
        if original in os.supports_effective_ids:
            os.supports_effective_ids.add(stand_in)
        setattr(module, name, stand_in)

    def _patch_loader(self) -> None:
        original = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            __tracebackhide__ = True
            code = original(loader, name)
            path = code and self.is_on and self.own_path(code.co_filename)
            if not (code and path):
                return code
            # Python trusts its cache after an edit that keeps the size, within the same second.
            if 0 < _written_at(cache_from_source(loader.path)) < _written_at(path):
                code = loader.source_to_code(loader.get_data(loader.path), loader.path)
            return self.calls.patched(code, path)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def own_path(self, name: str) -> str:
        """The full name of one of the project's own files. Empty for any other."""
        if name not in self._own:
            is_elsewhere = name.startswith("<") or "-packages" in name or name.startswith(STANDARD)
            path = "" if is_elsewhere else os.path.realpath(name)
            is_own = path.startswith(self._inside) and not path.startswith(self._installed)
            self._own[name] = path if is_own else ""
        return self._own[name]

    def find_spec(self, name: str, folders: Sequence[str] | None = None, _: object = None) -> None:
        """Finds nothing. Notes where a new file would change what this import finds."""
        self._safely(self._on_search, name, sys.path if folders is None else folders)

    def _on_search(self, name: str, folders: Sequence[str]) -> None:
        self.on_import(name)
        if name in UNAUDITED_SPAWNS:
            self.journal.shared.add(self.journal.number(TREE))
        for folder in folders:
            path = self.own_path(join(_absolute(folder), "_"))
            if path:
                stem = name.rpartition(".")[2]
                self.journal.shared.add(self.journal.number((FOLDER, dirname(path), f"{stem}/*")))

    def _on_exec(self, code: object) -> None:
        if isinstance(code, CodeType) and code.co_name == "<module>":
            path = self.own_path(code.co_filename)
            if path and self._see(path):
                self.calls.on_module(code, path)

    def _on_wrap(self, wrapper: object, wrapped: object, *_: object) -> None:
        if type(wrapper).__name__ == "_lru_cache_wrapper":
            code = getattr(getattr(wrapped, "__func__", wrapped), "__code__", None)
            if isinstance(code, CodeType) and self.own_path(code.co_filename):
                self.calls.on_cached(wrapper, code, self.own_path(code.co_filename))

    def _on_open(self, name: Any, mode: object, flags: int) -> None:
        if mode is None and _getframe(3).f_globals.get("__name__") in ("shutil", "os"):
            return  # `rmtree` opens names relative to a folder, which the event does not give
        path = _absolute(name)
        if not path or flags & getattr(os, "O_DIRECTORY", 0):
            return
        if not flags & (os.O_WRONLY | os.O_TRUNC):
            self._inherit(path)
        if flags & (os.O_WRONLY | os.O_RDWR) and not _is_litter(path):
            self.journal.note_write(path, is_afresh=bool(flags & os.O_TRUNC))
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            if flags & os.O_TRUNC:
                self._extended.discard(path)
            elif path not in self.made and _written_at(path) >= 0:  # `open(path, "a").close()`
                self._extended.add(path)
            self.made.add(path)
        elif not (path.endswith((".py", ".pyc")) and _caller() in TOOLS):
            self.read(path)

    def _on_connect(self, name: Any) -> None:
        self._inherit(_absolute(name))
        self.journal.note_write(_absolute(name))
        self.read(name)

    def _inherit(self, path: str) -> None:
        if self.journal.is_written(path) and _is_file(path):  # not `/dev/null` or `:memory:`
            self.journal.note_read(path)

    def read(self, name: Any) -> None:
        """What was read may sit in any cache from now on, as a compiled template does."""
        path = _absolute(name)
        is_older = path not in self.made or path in self._extended
        if path and is_older and not _is_litter(path):
            self._see(path)
            self.journal.lasting.add(self.journal.number((FILE, path, BYTES)))

    def _on_getsource(self, subject: Any) -> None:
        if _caller(beyond="inspect") not in TOOLS:
            try:
                path = inspect.getfile(inspect.unwrap(subject))
            except TypeError:  # the call is about to fail likewise
                return
            self.journal.note(self.journal.number((FILE, _absolute(path), BYTES)))

    def _on_probe(self, name: Any, *_: object) -> None:
        path = _absolute(name)
        if self.journal.is_written(path) and _caller() not in TOOLS:
            self._inherit(path)
        if path.startswith(self._inside) and not _is_litter(path) and _caller() not in TOOLS:
            self.probe(path, self.journal.lasting)

    def probe(self, path: str, inputs: set[int]) -> None:
        if path not in self.made:
            self._see(path)
            folder, _, name = path.rpartition(os.sep)
            inputs.add(self.journal.number((FOLDER, folder, name)))
            inputs.add(self.journal.number((FILE, path, MODE)))

    def _on_listing(self, name: Any) -> None:
        path = _absolute("." if name is None else name)
        is_inside = join(path, "").startswith(self._inside)
        if is_inside and path not in self.made and not _is_litter(path) and _caller() not in TOOLS:
            self.journal.lasting.add(self.journal.number((FOLDER, path, "/all")))
            if not isinstance(self.seen.get(path), list) and self._see(path):
                self.seen[path] = []  # first, as our own listing comes back here
                self.seen[path] = listdir(path) if _is_folder(path) else True

    def _see(self, path: str) -> bool:
        """Note whether something is there, so that a change during the run will show."""
        if path not in self.seen:
            self.seen[path] = path not in self.made and _written_at(path) >= 0
        return self.seen[path] is not False or path in self.made

    def _on_mkdir(self, name: Any, *rest: object) -> None:
        if not _is_folder(_absolute(name)):  # `makedirs(path, exist_ok=True)` may make nothing
            self._on_make(name, *rest)

    def _on_make(self, name: Any, *rest: object) -> None:
        if rest[-1] == NO_FOLDER:
            self.made.add(_absolute(name))

    def _on_rename(self, source: Any, target: Any, *_: object) -> None:
        self._inherit(_absolute(source))
        if not _is_litter(_absolute(target)):
            self.journal.note_write(_absolute(target), is_afresh=True)
        self.read(source)
        self.made.update((_absolute(source), _absolute(target)))

    def _on_popen(self, program: Any, words: Any, folder: Any, _env: object) -> None:
        if self._on_spawn():
            for word in [program, *(words if isinstance(words, list) else ())]:
                path = normpath(join(_absolute(folder or "."), fsdecode(word)))
                if "\0" not in path and _written_at(path) >= 0:
                    self.journal.note(self.journal.number((FILE, path, BYTES)))

    def _on_spawn(self, *_: object) -> Any:
        """We cannot see into a child, so it depends on everything. Returns whether it counts."""
        frame: FrameType | None = _getframe()
        while frame:
            name = frame.f_globals.get("__name__", "")
            if name in ASKS_THE_SYSTEM or name.startswith("execnet.gateway_io"):
                return False
            frame = frame.f_back
        self.has_spawned = True
        self.journal.note(self.journal.number(TREE))
        return True


class _Unbound(functools.partial):  # type: ignore[type-arg]
    """Like a built-in function, it does not become a method: `class Accessor: stat = os.stat`."""

    def __get__(self, *_: object) -> _Unbound:
        return self

    def __reduce__(self) -> Any:
        return vars(self)["__name__"]


def _absolute(name: Any) -> str:
    """Empty for a file descriptor, or for what is no path at all."""
    try:
        path = fsdecode(name)
        return normpath(path if isabs(path) else join(getcwd(), path))
    except (TypeError, OSError):
        return ""


def _is_litter(path: str) -> bool:
    return not LITTER.isdisjoint(path.split(os.sep))


def _written_at(path: str) -> int:
    """Nanoseconds, or -1 if there is no such file."""
    try:
        return max(0, stat(path).st_mtime_ns)
    except (OSError, ValueError):
        return -1


def _is_file(path: str) -> bool:
    try:
        return S_ISREG(stat(path).st_mode)
    except (OSError, ValueError):
        return False


def _is_folder(path: str) -> bool:
    return _written_at(join(path, ".")) >= 0


def _caller(beyond: str = "") -> str:
    """The tool or package that is asking, behind the standard library's helpers."""
    frame: FrameType | None = _getframe(1)
    while frame:
        name = str(frame.f_globals.get("__name__"))
        if name in TOOLS and name != beyond:
            return name
        file = frame.f_code.co_filename
        is_helper = file.startswith(STANDARD) and "-packages" not in file
        if not is_helper and file not in (__file__, variables.__file__):
            return name.partition(".")[0]
        frame = frame.f_back
    return ""

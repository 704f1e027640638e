"""Imports pytest once, then forks a `python -m pytest` for each request on its input.

It also imports the libraries that the first run used. Nothing of the project is loaded before a
fork, so each run reads the files as they then are.

A request is a line of JSON: the arguments and a file for the output. It has two answers:
one from the run as it starts, and then its exit status.
"""

import atexit
import gc
import json
import os
import runpy
import sys
import threading
from contextlib import suppress
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def modules() -> "tuple[list[str], list[str]]":
    """The names of those loaded: the libraries', and the project's own."""
    # Type: tuple[list[str], list[str]].
    libraries: list[str] = []
    own: list[str] = []
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and name != "__main__":
            (own if file.startswith(os.environ["FORGE_TREE"] + os.sep) else libraries).append(name)
    return libraries, own


def preload(libraries: "Iterable[str]", own: "Iterable[str]" = ()) -> bool:
    """Whether forks will be faithful. A library may start a thread, or import the very project."""
    try:
        for name in libraries:
            import_module(name)
    except Exception:
        return False
    gc.freeze()  # pytest ends with five collections, which can now pass these objects by
    is_alone = len(os.listdir("/proc/self/task")) == 1
    return is_alone and not modules()[1] and sys.modules.keys().isdisjoint(own)


def variables() -> "dict[str, str]":
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}


def run_pytest(arguments: "list[str]", log: str) -> None:
    """In a fork, which ends here."""
    with open(os.devnull) as nothing, open(log, "ab") as output:
        for file, descriptor in ((nothing, 0), (output, 1), (output, 2)):
            os.dup2(file.fileno(), descriptor)
    sys.argv[1:] = arguments
    given = variables()
    try:
        runpy.run_module("pytest", run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        if variables() == given:  # or the project sets some for a library to read as it loads
            with open(log + ".modules", "w") as used:
                json.dump(modules(), used)
        if threading.active_count() == 1 and isinstance(ending.code, int):
            atexit._run_exitfuncs()
            sys.stdout.flush()
            os._exit(ending.code)  # freeing every object would be a quarter of the run
        raise
    sys.exit()


def serve(answers: int, learn: bool) -> None:
    for line in sys.stdin:
        arguments, log = json.loads(line)
        open(log, "wb").close()  # it is read as soon as the run is known of
        if not os.fork():
            os.setsid()
            os.write(answers, b"started")
            os.close(answers)
            run_pytest(arguments, log)
        status = os.wait()[1]
        used = None
        with suppress(OSError, ValueError), open(log + ".modules") as file:
            used = json.load(file)
        ending = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        os.write(answers, b"%d" % ending)
        if learn and used and not preload(*used):
            os.execv(sys.executable, [sys.executable, "-m", "forge_forks", str(answers), "plain"])
        learn = False


if __name__ == "__main__":
    plugins = import_module("_pytest.config").default_plugins
    if preload(["pytest", *("_pytest." + plugin for plugin in plugins)]):
        serve(int(sys.argv[1]), learn="plain" not in sys.argv)

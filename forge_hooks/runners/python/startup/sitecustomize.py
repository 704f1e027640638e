"""Starts the recorder in a test runner. In any other Python process it does nothing."""

import os
import sys
from importlib import machinery

HERE = os.path.dirname(__file__)
RUNNERS = ("pytest", "py.test", "-mpytest", "unittest", "-munittest", "runtests.py")
DJANGO = ("manage.py", "django", "django-admin")


def is_runner() -> bool:
    if "FORGE_RECORD_SESSION" in os.environ:  # a worker of pytest-xdist
        return True
    if sys.argv[0] == "-m" and not hasattr(sys, "orig_argv"):  # before 3.10, nothing says which
        return bool(os.environ.get("FORGE_RECORD_ROOT"))  # only `forge verify` names that
    words = [os.path.basename(word) for word in getattr(sys, "orig_argv", sys.argv)]
    is_django = "test" in words and any(word in DJANGO for word in words)
    is_test_file = os.path.basename(sys.argv[0]).startswith("test")
    return is_django or is_test_file or any(word in RUNNERS for word in words)


def load(name: str, spec: "machinery.ModuleSpec | None") -> None:
    if spec and spec.loader:
        from importlib.util import module_from_spec

        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)


def start_recorder() -> None:
    """It is loaded under a name of its own, as the project may have its own `forge_hooks`."""
    from importlib.util import spec_from_file_location

    source = os.path.join(os.path.dirname(HERE), "recorder", "__init__.py")
    load("forge_recorder", spec_from_file_location("forge_recorder", source))
    sys.modules["forge_recorder"].start(HERE)


if __name__ == "sitecustomize":
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    try:
        load("sitecustomize", machinery.PathFinder.find_spec("sitecustomize"))  # one that we hide
    finally:
        if os.environ.get("FORGE_RECORD") and hasattr(sys, "addaudithook") and is_runner():
            start_recorder()

"""Makes Python import the tree under test and no other checkout, and reports where it did not.

An editable install points at the checkout where it was made, by a path entry or an import hook.
In a scratch copy or a linked worktree, that is the wrong one. There this file is first on
PYTHONPATH, so every Python process of the run starts with it.
"""

import atexit
import os
import sys
from importlib import machinery, util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TREE = os.environ.get("FORGE_TREE", "")
STRAYS = os.environ.get("FORGE_STRAYS", "")
OTHERS = tuple(os.environ.get("FORGE_OTHER_TREES", "").split(os.pathsep))
HERE = os.path.dirname(__file__)


def moved(path: str) -> str:
    """The same place in the tree under test. An environment inside a checkout stays put."""
    if not os.path.isabs(path) or "-packages" in path:
        return path
    real = os.path.realpath(path)
    # A worktree may lie inside the main checkout, so the order counts.
    tree = next((top for top in (TREE, *OTHERS) if (real + os.sep).startswith(top + os.sep)), TREE)
    return path if tree == TREE or real.startswith(INSTALLED) else TREE + real[len(tree) :]


class Redirect:
    """Asks the other finders, and moves their answer."""

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        sys.path[:] = [moved(e) if str(e).startswith(OTHERS) else e for e in sys.path]
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (f.find_spec(name, path, target) for f in later if hasattr(f, "find_spec"))
        spec = next(filter(None, specs), None)
        if not (spec and spec.origin and spec.origin.endswith(".py")):
            return spec
        source = moved(spec.origin)
        if source == spec.origin:
            return spec
        if not os.path.exists(source):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return util.spec_from_file_location(name, source)


def report_strays() -> None:
    files = (getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values()))
    strays = [f for f in files if isinstance(f, str) and f.endswith(".py") and moved(f) != f]
    if strays:
        with open(STRAYS, "a") as file:
            file.writelines(path + "\n" for path in strays)


def run_shadowed() -> None:
    """The environment's own `sitecustomize`, which this one hides."""
    spec = machinery.PathFinder.find_spec("sitecustomize", [p for p in sys.path if p != HERE])
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


if TREE and __name__ == "sitecustomize":
    prefixes = {os.path.realpath(p) for p in (sys.prefix, sys.base_prefix, HERE)}
    INSTALLED = tuple(p for p in prefixes if any(p.startswith(top + os.sep) for top in OTHERS))
    run_shadowed()
    sys.path[:] = map(moved, sys.path)
    sys.meta_path.insert(0, Redirect())
    atexit.register(report_strays)

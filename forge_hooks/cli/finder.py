"""Finding our own modules by their names alone.

A hook loads over a hundred of them. Python's usual search asks three finders, lists each folder
and tries five endings, which is a quarter of the time that they take to load.
"""

from __future__ import annotations

import os
from importlib.machinery import ModuleSpec, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Unbuffered(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        with open(path, "rb", buffering=0) as file:
            return file.readall()


class OwnModules:
    """A finder for `sys.meta_path`. What it does not find is left to the others."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not (path and name.startswith("forge_hooks.")):
            return None
        place = f"{path[0]}{os.sep}{name.rpartition('.')[2]}"
        for source, folders in ((f"{place}.py", None), (f"{place}{os.sep}__init__.py", [place])):
            if os.access(source, os.F_OK):
                spec = ModuleSpec(name, Unbuffered(name, source), origin=source)
                spec.submodule_search_locations = folders
                spec.has_location = True
                return spec
        return None

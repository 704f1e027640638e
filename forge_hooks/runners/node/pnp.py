"""Yarn's Plug'n'Play, which has no `node_modules`: a map says where each package lies."""

from __future__ import annotations

import os
import re

MAPS = (".pnp.cjs", ".pnp.js", ".pnp.data.json")
# A package with peers is named by a virtual folder, with a count in place of that many `../`.
LOCATION = rb'("packageLocation": ")(?:(\./\.yarn/__virtual__/[^/"]+/)(\d{1,3})/)?([^"]+)'


def relocate(path: str, old_folder: str) -> None:
    """Mend a copied map. Its paths are relative, and those to Yarn's cache leave the project."""
    folder, old = map(os.fsencode, (os.path.dirname(path), old_folder))

    def moved(found: re.Match[bytes]) -> bytes:
        key, virtual, depth, rest = found.groups()
        start = b".yarn" if virtual else b"."  # what its path is relative to
        place = os.path.normpath(os.path.join(start, b"../" * int(depth or 0), rest))
        if not place.startswith(b"../"):  # it lies in the project, and so in the copy too
            return found[0]
        way = os.path.relpath(os.path.join(old, place), os.path.join(folder, start)) + b"/"
        if virtual:
            way = b"%s%d/%s" % (virtual, way.count(b"../"), way.replace(b"../", b""))
        return bytes(key + way)

    with open(path, "rb") as file:
        content = re.sub(LOCATION, moved, file.read())
    with open(path, "wb") as mended:
        mended.write(content)

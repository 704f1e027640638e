"""A tracked JSON object that two branches can both add to without a conflict.

Each entry is one line that ends in a comma, and the version comes last, so git's union merge of
any two such files is again valid JSON.
"""

from __future__ import annotations

import json
from collections.abc import Mapping

from forge_hooks.core import state
from forge_hooks.core.documents import check_version, load_object
from forge_hooks.core.errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ATTRIBUTES = ".forge/.gitattributes"


def parse(content: bytes | None, path: str, version: int) -> dict[str, dict[str, Any]]:
    entries = load_object(content, path)
    check_version(entries.pop("version", version), version, path)
    for key, entry in entries.items():
        if not isinstance(entry, dict):
            raise BadInput(f"{path}: the entry {key!r} must be a JSON object")
    return entries


def save(root: str, path: str, version: int, entries: Mapping[str, object]) -> bytes:
    """Write the file and return its bytes."""
    rows = [f"{json.dumps(key)}: {json.dumps(entries[key])},\n" for key in sorted(entries)]
    content = "".join(["{\n", *rows, f'"version": {version}\n', "}\n"]).encode()
    merge_by_union(root, path.removeprefix(f"{state.FOLDER}/"))
    state.write(root, path, content)
    return content


def merge_by_union(root: str, pattern: str) -> None:
    """Tell git to keep both sides' lines in these files of `.forge/`."""
    rules = state.read(root, ATTRIBUTES) or b""
    rule = f"/{pattern} merge=union".encode()
    lines = rules.splitlines()
    if rule not in lines:
        # The first rule is for this file itself, which two branches may also both add to.
        lines = lines or [b"/.gitattributes merge=union"]
        state.write(root, ATTRIBUTES, b"\n".join([*lines, rule, b""]))

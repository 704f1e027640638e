"""Adding and dropping one member of a JSON or JavaScript object. Every other byte stays."""

from __future__ import annotations

import json
from collections.abc import Sequence

from tree_sitter import Node

from forge_hooks.core.errors import BadInput
from forge_hooks.core.grammars import parse, text_of

EXPORT = "export default "  # makes JSON a JavaScript module


class ObjectText:
    """The text of a file that holds, or exports, one object."""

    def __init__(self, text: str, path: str) -> None:
        self.path = path
        self.prefix = EXPORT if path.endswith((".json", ".jsonc")) else ""
        self.content = (self.prefix + text).encode(errors="surrogateescape")

    @property
    def text(self) -> str:
        return self.content.decode(errors="surrogateescape").removeprefix(self.prefix)

    def value(self, keys: Sequence[str]) -> Node | None:
        """The value under these nested keys, if there is one."""
        node: Node | None = self._root()
        for key in keys:
            pair = self._pairs(node).get(key) if node else None
            node = pair.child_by_field_name("value") if pair else None
        return node

    def add(self, keys: Sequence[str], value: object) -> None:
        """Add the value as the first member of its object, making any parent that is absent."""
        *parents, key = keys
        holder = self.value(parents)
        if holder is None:
            self.add(parents, {key: value})
            return
        comma = "," if self._pairs(holder) else ""
        start = holder.start_byte + 1
        spacing = self.content[start : holder.children[1].start_byte].decode() if comma else ""
        self.replace(start, start, f"{spacing}{json.dumps(key)}: {json.dumps(value)}{comma}")

    def drop(self, keys: Sequence[str], keep: int = 0) -> None:
        """Drop a member, and each parent that this leaves empty, but for the first `keep`."""
        *parents, key = keys
        holder = self.value(parents)
        pairs = self._pairs(holder) if holder else {}
        if key not in pairs:
            return
        if len(pairs) == 1 and len(parents) > keep:
            self.drop(parents, keep)
            return
        pair = pairs[key]
        before = pair.prev_sibling or pair
        after = pair.next_sibling or pair
        if after.type == ",":
            self.replace(before.end_byte, after.end_byte, "")
        else:
            start = before.start_byte if before.type == "," else before.end_byte
            self.replace(start, pair.end_byte, "")

    def replace(self, start: int, end: int, text: str) -> None:
        self.content = self.content[:start] + text.encode() + self.content[end:]

    def _root(self) -> Node:
        module = parse("javascript", self.content)
        constants = {}
        exported = None
        for statement in module.named_children:
            for node in (statement, *statement.named_children):
                if node.type == "export_statement":
                    exported = node.child_by_field_name("value")
                elif text_of(node.child_by_field_name("left")) == "module.exports":
                    exported = node.child_by_field_name("right")
                elif node.type == "variable_declarator":
                    name = text_of(node.child_by_field_name("name"))
                    constants[name] = node.child_by_field_name("value")
        exported = constants.get(text_of(exported), exported)  # `export default config`
        if exported is None or module.has_error:
            raise self.not_plain()
        return exported

    def _pairs(self, node: Node) -> dict[str, Node]:
        members = [child for child in node.named_children if child.type != "comment"]
        # `{...base}` may hold any key.
        if node.type != "object" or any(member.type != "pair" for member in members):
            raise self.not_plain()
        return {text_of(m.child_by_field_name("key")).strip("'\""): m for m in members}

    def not_plain(self) -> BadInput:
        return BadInput(f"{self.path} is not a plain object of settings; edit it by hand")

"""An expression, reduced to the names and literal values that it is made of.

Each local variable is replaced by the atoms of its value. So atoms stay the same when code is
reformatted, a variable is renamed, or one assertion library replaces another.
"""

from __future__ import annotations

import re

from forge_hooks.core.text import words_in

Atoms = frozenset[str]
NOTHING: Atoms = frozenset()
VALUE_MARK = "'"  # keeps the text "size" apart from the name `size`
HALF = 0.5
MOST = 0.75


def literal(value: object) -> str:
    """The atom of a value."""
    return f"{VALUE_MARK}{value}"


def literals(atoms: Atoms) -> Atoms:
    """The atoms that are values."""
    return frozenset(atom for atom in atoms if atom[0] == VALUE_MARK)


def names(atoms: Atoms) -> Atoms:
    """The atoms that are names."""
    return atoms - literals(atoms)


def texts(atoms: Atoms) -> list[str]:
    """The values, as they are written."""
    return [atom.removeprefix(VALUE_MARK) for atom in literals(atoms)]


def of_variable(name: str, value: Atoms) -> Atoms:
    """The atoms that a variable stands for. `seen = []` keeps its name, as the code may fill it."""
    return value if names(value) else value | {name}


def share(part: Atoms, whole: Atoms) -> float:
    """How much of `part` is in `whole`, from 0 to 1."""
    return len(part & whole) / len(part) if part else 1.0


def words(*phrases: str) -> Atoms:
    return frozenset(words_in(" ".join(phrases)))


def identifiers(text: str) -> Atoms:
    """Each run of letters, digits and underscores."""
    return frozenset(re.findall(r"\w+", text))

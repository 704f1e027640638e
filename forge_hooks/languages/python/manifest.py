"""The packages that a Python project declares, read from its files without running any."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from forge_hooks.core.documents import load_ini, load_object, load_toml
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode

Reader = Callable[[bytes], Iterable[str]]

NAME = r"[A-Za-z0-9][\w.-]*"
REQUIREMENT = rf"\s*({NAME})\s*(?:$|[\[(<>=!~;@#,\\]|--|\d)"
EGG = rf".*#egg=({NAME})"
REPOSITORY = r"(?>[^#]*?\w\+\w+://)[^#]*/([\w-]+)"
SCRIPT_BLOCK = r"(?m)^# /// script\s*\n((?:#(?! /// script).*\n)+?)# ///\s*$"
# Tables and keys of a TOML file under which every name is a package.
DECLARING_KEY = r"(?i).*(dependenc|requires|packages$|^deps$).*"
LISTING = r"(?i)(.*/)?([^/]*(require|constraint|deps|reqs)[^/]*(/[^/]+)?\.(txt|in|pip|lock))"


def normalize(name: str) -> str:
    """The form in which two spellings of a package's name are equal."""
    return re.sub(r"[-_.]+", "-", name).lower()


def declared(snapshot: Snapshot) -> set[str]:
    """Every package that any manifest or lock file names, extras and groups included."""
    manifests = filter(is_manifest, snapshot.entries)
    return {name for path in manifests for name in declared_in(path, snapshot.read(path) or b"")}


def is_manifest(path: str) -> bool:
    return _reader(path) is not None


def declared_in(path: str, content: bytes) -> set[str]:
    """The normalized names in one manifest. A damaged one gives every word that it holds."""
    reader = _reader(path)
    try:
        return names_of(reader(content) if reader else ())
    except (BadInput, RecursionError):
        return names_of(re.findall(NAME, decode(content)))


def declared_inline(script: str) -> set[str]:
    """What a script's own `# /// script` block declares."""
    block = re.search(SCRIPT_BLOCK, script)
    if not block:
        return set()
    return declared_in("pyproject.toml", re.sub(r"(?m)^# ?", "", block[1]).encode())


def names_of(requirements: Iterable[str]) -> set[str]:
    """The packages in lines such as `Flask[async]>=2` or `git+https://host/a.git#egg=b`."""
    matches = (
        re.match(EGG, line) or re.match(REQUIREMENT, line) or re.match(REPOSITORY, line)
        for line in requirements
    )
    return {normalize(match[1]) for match in matches if match}


def _reader(path: str) -> Reader | None:
    name = path.rpartition("/")[2].lower()
    if name in READERS:
        return READERS[name]
    if name.startswith("pylock.") and name.endswith(".toml"):
        return _toml_lock
    if name.endswith((".yml", ".yaml")) and name.startswith(("environment", "conda", "meta.")):
        return _conda
    if name.endswith((".txt", ".in", ".pip", ".lock")) and re.fullmatch(LISTING, path):
        return _lines
    return None


def _lines(content: bytes) -> list[str]:
    return decode(content).splitlines()


def _toml(content: bytes) -> Iterator[str]:
    def walk(node: object, declaring: bool) -> Iterator[str]:
        if isinstance(node, dict):
            for key, value in node.items():
                # A list is a group's members, and its key is only the group's name.
                if declaring and not (isinstance(value, list) and _all_text(value)):
                    yield key
                if not (declaring and isinstance(value, str)):
                    yield from walk(value, declaring or bool(re.match(DECLARING_KEY, key)))
        elif isinstance(node, list):
            for item in node:
                yield from walk(item, declaring)
        elif declaring and isinstance(node, str):
            yield node

    return walk(load_toml(content, ""), False)


def _all_text(items: list[object]) -> bool:
    return all(isinstance(item, str) for item in items)


def _toml_lock(content: bytes) -> list[str]:
    """The packages of a lock file. Those are huge and written by tools, so a pattern is enough."""
    return re.findall(r'(?m)^name = "(.+)"', decode(content))


def _pipfile_lock(content: bytes) -> list[str]:
    groups = load_object(content, "").items()
    return [name for key, g in groups if key != "_meta" and isinstance(g, dict) for name in g]


def _ini(content: bytes) -> Iterator[str]:
    for section, values in load_ini(content, "").items():
        for key, value in values.items():
            if re.search(r"require|deps$|extras$", f"{section} {key}"):
                for line in re.split(r"[\n;]", value):
                    yield line.rpartition(": ")[2]  # tox puts conditions before a colon


def _python(content: bytes) -> Iterator[str]:
    """Every line of text in a `setup.py`, as requirements reach `setup()` by many routes."""
    import ast

    from forge_hooks.languages.python.parse import parse

    tree = parse(content)
    if tree is None:
        raise BadInput("not valid Python")
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from node.value.splitlines()


def _conda(content: bytes) -> list[str]:
    return re.findall(r"(?m)^[ \t]*-[ \t]+[\"']?(?:[\w-]+::)?([^\"'\r\n]+)", decode(content))


READERS: dict[str, Reader] = {
    "hatch.toml": _toml,
    "noxfile.py": _python,
    "pdm.lock": _toml_lock,
    "pipfile": _toml,
    "pipfile.lock": _pipfile_lock,
    "pixi.toml": _toml,
    "poetry.lock": _toml_lock,
    "pyproject.toml": _toml,
    "setup.cfg": _ini,
    "setup.py": _python,
    "tox.ini": _ini,
    "tox.toml": _toml,
    "uv.lock": _toml_lock,
}

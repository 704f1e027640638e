"""The packages that a Python project declares, read from its files without running any."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from forge_hooks.core.documents import load_ini, load_object, load_toml
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages.python.nodes import walk

Reader = Callable[[bytes], Iterable[str]]

NAME = r"[A-Za-z0-9][\w.-]*"
REQUIREMENT = rf"\s*({NAME})\s*(?:$|[\[(<>=!~;@#,\\]|--|\d)"
EGG = rf".*#egg=({NAME})"
REPOSITORY = r"(?>[^#]*?\w\+\w+://)[^#]*/([\w-]+)"
SCRIPT_BLOCK = r"(?m)^# /// script\s*\n((?:#(?! /// script).*\n)+?)# ///\s*$"
# Tables and keys of a TOML file under which every name is a package.
DECLARING_KEY = r"(?i).*(dependenc|requires|packages$|^deps$).*"
LISTING = r"(?i)(.*/)?([^/]*(require|constraint|deps|reqs)[^/]*(/[^/]+)?\.(txt|in|pip|lock))"
LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml")
# Files that declare packages under any name, and words that give such a file away.
OTHER_FILES = (
    "*.yml", "*.yaml", "*manifest.json", "*package.xml", "*.nix", "*Dockerfile*", "*README*",
)  # fmt: skip
OTHER_SIGNS = (
    "dependencies", "requirements", "pip", "pip3", "depend", "exec_depend", "withPackages",
    "python3Packages", "buildPythonApplication", "buildPythonPackage",
)  # fmt: skip


def normalize(name: str) -> str:
    """The form in which two spellings of a package's name are equal."""
    return re.sub(r"[-_.]+", "-", name).lower()


def declared(snapshot: Snapshot) -> set[str]:
    """Every package that any manifest or lock file names, extras and groups included."""
    manifests = filter(is_manifest, snapshot.entries)
    return {name for path in manifests for name in declared_in(path, snapshot.read(path) or b"")}


def declared_elsewhere(snapshot: Snapshot) -> set[str]:
    """What conda, Home Assistant, ROS, Nix or a `pip install` command is told to install.

    Finding their files takes a search, so ask only about a package that `declared` lacks.
    """
    found: set[str] = set()
    for path in snapshot.grep(OTHER_SIGNS, OTHER_FILES):
        found |= names_of(_requirements_elsewhere(path, snapshot.read(path) or b""))
    return found


def _requirements_elsewhere(path: str, content: bytes) -> list[str]:
    text = decode(content)
    if path.endswith(".json"):
        lists = re.findall(r'"requirements"\s*:\s*\[((?:\s*"[^"]*",?)*)', text)
        return re.findall(r'"([^"]+)"', " ".join(lists))
    if path.endswith(".xml"):
        return re.findall(r"depend[^<>]*>\s*(?:python3?-)?([\w.-]+)", text)
    if path.endswith(".nix"):
        return re.findall(r"[\w-]+", " ".join(re.findall(r"\[[^\[\]]*\]", text)))
    commands = re.findall(r"\bpip3? install ((?:\\\r?\n|[^\n;&|`])*)", text)
    installed = [word.strip("\"'") for command in commands for word in command.split()]
    is_conda = re.search(r"(?m)^dependencies:", text)
    return installed + (_conda(content) if is_conda else [])


def required_in(path: str, content: bytes) -> set[str]:
    """The packages that a hand-written manifest asks an index for, on every platform.

    Unlike `declared_in`, it leaves out whatever only may be a package.
    """
    name = path.rpartition("/")[2].lower()
    try:
        if name in ("pyproject.toml", "pipfile"):
            lines = list(_required_in_toml(load_toml(content, "")))
        elif name == "setup.cfg":
            lines = load_ini(content, "").get("options", {}).get("install_requires", "").split("\n")
        else:
            is_list = _reader(path) is _lines and not re.search(r"constraint|\.lock$", name)
            lines = _lines(content) if is_list and b"--hash=" not in content else []
    except BadInput:  # the syntax gate reports that
        return set()
    return names_of(line for line in lines if not re.match(r"[^#]*[;@:/]", line))


def _required_in_toml(document: object) -> Iterator[str]:
    def at(*keys: str) -> dict[str, object]:
        node = document
        for key in keys:
            node = node.get(key) if isinstance(node, dict) else None
        return node if isinstance(node, dict) else {}

    own = {normalize(str(at("project").get("name"))), *map(normalize, at("tool", "uv", "sources"))}
    groups = (*at("project", "optional-dependencies").values(), *at("dependency-groups").values())
    for group in (at("project").get("dependencies"), *groups):
        lines = (line for line in group if isinstance(line, str)) if isinstance(group, list) else ()
        yield from (line for line in lines if own.isdisjoint(names_of([line])))
    poetry = [
        at("tool", "poetry", "group", g, "dependencies") for g in at("tool", "poetry", "group")
    ]
    for table in (
        at("tool", "poetry", "dependencies"),
        *poetry,
        at("packages"),
        at("dev-packages"),
    ):
        for name, wanted in table.items():
            is_plain = not isinstance(wanted, dict) or set(wanted) <= {"version", "extras"}
            if is_plain and name != "python":
                yield name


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
    for node in walk(tree):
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

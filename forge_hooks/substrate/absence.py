"""Proof that a name or a file that a task relies on is absent. In doubt, it counts as present."""

from __future__ import annotations

import builtins
import os
import re
import sys

from forge_hooks.core.english import words
from forge_hooks.core.paths import CODE, DATA, TEST, suffix
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.text import decode, nearest
from forge_hooks.languages.model.outline import CLASS
from forge_hooks.project.files import tells_history
from forge_hooks.substrate.lookup import files_for
from forge_hooks.substrate.wording.mentions import FILE_SUFFIXES, SUBJECT, TARGET
from forge_hooks.substrate.wording.stems import stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.substrate.lookup import Named
    from forge_hooks.substrate.wording.mentions import Mention
    from forge_hooks.substrate.wording.prompt import Prompt

# The platform's own names, and products whose names look like classes.
WELL_KNOWN = words(
    "settimeout setinterval cleartimeout queuemicrotask structuredclone requestanimationframe "
    "localstorage sessionstorage abortcontroller abortsignal formdata arraybuffer readablestream "
    "writablestream textencoder textdecoder urlsearchparams websocket websockets eventsource "
    "eventemitter weakmap bigint regexp parseint parsefloat useeffect usestate usememo hashmap "
    "arraylist node_modules node_env github gitlab javascript typescript powershell pytorch "
    "tensorflow numpy scipy sqlite sqlalchemy eslint pycharm vscode intellij youtube linkedin "
    "oauth oauth2 openssl freebsd cloudflare cloudfront bigquery clickhouse elasticsearch "
    "opentelemetry webassembly webpack wordpress testflight readthedocs iphone ipad ipython "
    "jquery nodejs nextjs camelcase pascalcase snake_case"
)
# `PostgreSQL`, `macOS`, `PyYAML`, `iPad`, `Node.js`, `IPv6`, `python.org`.
BRAND = (
    r"[A-Z]\w*[a-z][A-Z]{2,}|[a-z]+OS|Py[A-Z]\w*|[a-z][A-Z]\w*|[A-Z]\w*\.js|[A-Z]+v\d|[\w.-]+\.org"
)
HEDGES = words("exist exists")  # the writer already doubts that it is there
REMOVING = ("rename", "remove", "delete", "drop", "deprecate", "move")
SHORTEST_TYPO = 6
MOST_CHECKED = 4


def gaps_among(atlas: Atlas, named: list[Named], prompt: Prompt) -> dict[str, list[str]]:
    """Each absent name that the prompt relies on, with the nearest real names."""
    gaps: dict[str, list[str]] = {}
    if not HEDGES.isdisjoint(prompt.words):
        return gaps
    for mention in list(_presupposed(named, prompt))[:MOST_CHECKED]:
        check = _absent_file if mention.is_path else _absent_name
        close = check(atlas, mention)
        if close is not None:
            gaps[mention.text] = close
    return gaps


def _presupposed(named: list[Named], prompt: Prompt) -> Iterator[Mention]:
    """The absent names that the prompt takes to exist.

    After a real definition has been named, a further subject is usually part of the plan.
    """
    has_topic = False
    for each in named:
        mention = each.mention
        is_central = mention.role == TARGET or (mention.role == SUBJECT and not has_topic)
        is_pasted = mention.text.rpartition(".")[2] in prompt.pasted and not mention.is_path
        if each.is_absent and is_central and mention.is_early and not is_pasted:
            yield mention
        has_topic |= bool(each.symbols)


def _absent_name(atlas: Atlas, mention: Mention) -> list[str] | None:
    """The nearest real names when the repository has no such name; otherwise None."""
    name = mention.text.replace("#", ".")
    *holders, last = re.split(r"\.|::", name.partition("::")[2] if "/" in name else name)
    homes = files_for(atlas, mention.home) if mention.home else []
    if mention.plain and not mention.marked:
        return _typo_of(atlas, name, homes)
    if _belongs_to_others(mention, holders[0] if holders else last):
        return None
    owners = atlas.definitions(".".join(holders)) if holders else []
    classes = [owner for owner in owners if owner.kind == CLASS]
    if classes:
        homes = [c.path for owner in classes for c in atlas.linker.lineage(owner)]
    elif holders and not atlas.modules(".".join(holders)):
        if not holders[0][0].isupper() or holders[0].isupper():  # we cannot list its members
            return None
        last = holders[0]
    if (not classes and atlas.knows(last)) or _is_written(atlas, last, homes):
        return None
    if not holders and any(f"/{last}." in f"/{path}" for path in atlas.index.entries):
        return None  # a file, named without its ending
    return _defined_near(atlas, last, [] if holders else homes) or atlas.nearest(name)


def _absent_file(atlas: Atlas, mention: Mention) -> list[str] | None:
    """The nearest real paths when there is no such file; otherwise None."""
    path = mention.text.removeprefix("./")
    if path.startswith(("/", "~", "..", "$")) or re.fullmatch(BRAND, path):
        return None
    if os.path.lexists(atlas.repo.path(path)) or os.path.lexists(path):  # ignored, or a folder
        return None
    paths = atlas.index.entries
    ending = suffix(path)
    if ending not in FILE_SUFFIXES:  # "and/or" is no path, and a folder may be named by its end
        top = f"{path.partition('/')[0]}/"
        is_rooted = "/" in path and any(known.startswith(top) for known in paths)
        is_plain_pair = path.count("/") == 1 and top not in ("src/", "lib/")
        if not is_rooted or is_plain_pair:
            return None
    is_bare = "/" not in path
    if is_bare and atlas.kind_of(path) == DATA:  # `sales.csv` is more often an input
        return None
    is_member = is_bare and atlas.kind_of(path) not in (CODE, TEST) and atlas.knows(ending[1:])
    if is_member and atlas.knows(path.split(".")[-2]) and len(path.partition(".")[0]) < 4:
        return None  # `res.json`
    if any(f"/{known}".lower().endswith(f"/{path.lower()}") for known in paths):
        return None
    return atlas.nearest_files(path)


def _belongs_to_others(mention: Mention, head: str) -> bool:
    """Whether the name is that of a builtin, a library, an exception or a product."""
    if hasattr(builtins, head) or head.lower() in WELL_KNOWN:
        return True
    if head != mention.text and head in sys.stdlib_module_names:
        return True
    is_raised = head.endswith(("Error", "Exception", "Warning")) and head == mention.text
    if is_raised and mention.verb not in (*REMOVING, "add"):
        return True
    is_protocol = mention.text.startswith("__") and mention.text.endswith("__")
    return is_protocol or (not mention.marked and bool(re.fullmatch(BRAND, mention.text)))


def _is_written(atlas: Atlas, word: str, homes: list[str]) -> bool:
    """Whether the word is in `homes`, or without those in any file, even as a string or setting."""
    disk = WorkTree(atlas.repo)
    if homes:
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        return any(pattern.search(decode(disk.read(path) or b"")) for path in homes)
    return any(
        atlas.kind_of(path) in (CODE, TEST) or not tells_history(path) for path in disk.grep([word])
    )


def _defined_near(atlas: Atlas, name: str, homes: list[str]) -> list[str]:
    files = [atlas.index.file(path) for path in homes if path in atlas.index.keys]
    return nearest(name, [n.rpartition(".")[2] for file in files for n in file.names], 3)


def _typo_of(atlas: Atlas, word: str, homes: list[str]) -> list[str] | None:
    """The names of which an ordinary word is a typo. None if the repository has the word."""
    if len(word) < SHORTEST_TYPO or atlas.knows(word):
        return None
    close = _defined_near(atlas, word, homes) if homes else atlas.nearest(word)
    meant = [n for n in close if stem(n.lower()) != stem(word.lower()) and _is_one_typo(word, n)]
    return meant if meant and not _is_written(atlas, word, homes) else None


def _is_one_typo(typed: str, name: str) -> bool:
    """Whether two letters are swapped, or one is left out or added.

    A changed letter does not count, since that often gives another word.
    """
    same = next((n for n, letter in enumerate(typed) if letter != name[n : n + 1]), len(typed))
    typed = typed[same:]
    name = name[same:]
    if not (same and typed and name):
        return False
    swapped = name[1::-1] + name[2:]
    return typed in (name[1:], swapped) or typed[1:] == name

"""The files that an agent may not write or remove: hooks, evidence and waivers."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

from forge_hooks.core import hook_files
from forge_hooks.core.paths import slashed
from forge_hooks.core.root import find_root, main_checkout, relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.shell import Command

READ_ONLY = {
    ".forge/local": "the gates' own evidence and state",
    ".forge/waivers.json": "the waivers, which only a person writes",
    ".forge/ledger": "the ledger, which `forge ledger` writes",
    ".git/config": "git's settings, which say where the hooks are",
    **{f".git/hooks/{name}": "a git hook" for name in (*hook_files.ALL_GIT_HOOKS, "forge-hooks")},
}
# These may be edited, since the floor reports an edit that drops the gates.
IRREMOVABLE = dict.fromkeys(hook_files.ALL, "the wiring of the gates")

REMOVERS = ("rm", "unlink", "shred", "trash", "mv")
WRITERS = ("tee", "touch", "truncate", "sponge", "chattr", "patch", "ed")
COPIERS = ("cp", "mv", "ln", "install", "rsync")
INTERPRETERS = ("python", "node", "perl", "ruby")
WRITING = r"""(?<!out\.)write|remove|unlink|rmtree|rmsync|rename|chmod|['"]w[bt+]?['"]"""
KEEPS_RUNNING = r"0?[57]\d\d|[ugoa]*(\+\w+|=\w*x\w*)"  # modes that leave a hook executable
SETTINGS_FILES = (".json", ".yaml", ".yml")
ROOT_WORDS = ("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR", "${CLAUDE_PROJECT_DIR}")


def protected(path: str, root: str | None, *, removing: bool = False) -> str | None:
    """What the absolute path or glob holds, if an agent must leave it alone."""
    owner = find_root(os.path.dirname(path))
    if root and owner and (main_checkout(owner) or owner) == (main_checkout(root) or root):
        root = owner  # a stop judges the repository's other worktrees too
    inside = root and relative_to(root, path)
    # Another repository, such as a scratch one, is the agent's own affair. But the hooks of a
    # linked worktree do lie outside it.
    if root and not inside and os.path.isdir(os.path.join(root, ".git")):
        return None
    parts = (inside or slashed(os.path.normpath(path))).lower().split("/")
    for name, holds in (READ_ONLY | IRREMOVABLE if removing else READ_ONLY).items():
        wanted = name.split("/")
        for start in range(1 if inside else len(parts)):
            given = parts[start : start + len(wanted)]
            # A glob does not match a leading dot, and removing a folder removes what it holds.
            reaches = len(given) == len(wanted) or removing
            if reaches and given[0][:1] == name[0] and all(map(fnmatchcase, wanted, given)):
                return f"{name} holds {holds}"
    return None


def located(word: str, cwd: str, root: str | None) -> str:
    """The absolute path that a shell word stands for, as far as that can be told unrun."""
    if "--git-path" in word or "git-dir" in word or "git-common-dir" in word:
        inner = "hooks" if "hooks)" in word else ""
        word = f"{root or cwd}/.git/{inner}{word.rpartition(')')[2]}"
    for name in ROOT_WORDS:
        word = word.replace(name, root or cwd)
    word = word.replace("$PWD", cwd).partition("\0")[0]
    return os.path.join(cwd, os.path.expanduser(word))


def objection(command: Command, cwd: str, root: str | None) -> str | None:
    for target, removing in _targets(command):
        reason = protected(located(target, cwd, root), root, removing=removing)
        if reason:
            return reason
    if command.program.startswith(INTERPRETERS):
        code = f"{' '.join(command.words)} {command.stdin}".lower()
        # As a path, and not as a word in some prose that the script writes.
        named = (n for n in (*READ_ONLY, ".git/hooks") if any(c + n in code for c in "'\"/"))
        name = next(named, None)
        if name and re.search(WRITING, code):
            return f"it would write to {name}"
    return None


def _targets(command: Command) -> Iterator[tuple[str, bool]]:
    """Each path that the command writes, and whether it takes away what is there."""
    program = command.program
    arguments = command.words[1:]
    operands = [word for word in arguments if not word.startswith("-")]
    yield from ((path, False) for path in command.writes)
    if "xargs" in command.wrappers:
        operands += command.stdin.split()
    if program in COPIERS and len(operands) > 1:
        *operands, destination = operands
        yield destination, False
        yield from ((f"{destination}/{os.path.basename(path)}", False) for path in operands)
    if program == "git" and operands[:1] in (["rm"], ["mv"]) and "--cached" not in arguments:
        program = "rm"
    edits_in_place = program in ("sed", "perl") and any(_is_in_place(word) for word in arguments)
    if program in REMOVERS:
        yield from ((path, True) for path in operands)
    elif program == "chmod" and not any(re.fullmatch(KEEPS_RUNNING, m) for m in operands[:1]):
        yield from ((path, True) for path in operands if not path.endswith(SETTINGS_FILES))
    elif program == "find" and _may_delete_ours(arguments):
        yield from ((path, True) for path in operands[:1] if path != ".")
    elif program in WRITERS or edits_in_place:
        yield from ((path, False) for path in operands)
    elif program == "dd":
        yield from ((word[3:], False) for word in operands if word.startswith("of="))


def _may_delete_ours(arguments: list[str]) -> bool:
    """Whether `find` deletes, with no `-name` that spares every file of ours."""
    names = [os.path.basename(path) for path in READ_ONLY | IRREMOVABLE]
    globs = [glob for option, glob in pairwise(arguments) if option in ("-name", "-iname")]
    spares = globs and not {"!", "-not"} & set(arguments)
    if spares and not any(fnmatchcase(name, glob) for name in names for glob in globs):
        return False
    return bool({"-delete", *REMOVERS} & set(arguments))


def _is_in_place(word: str) -> bool:
    return word.startswith("--in-place") or (word[:1] == "-" and word[:2] != "--" and "i" in word)

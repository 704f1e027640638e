"""Ignore rules: for the usual secret files, and for what the sandbox puts in the work tree."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from forge_hooks.core import hook_files, porcelain
from forge_hooks.core.git import Repository
from forge_hooks.hosts.wiring import blocks
from forge_hooks.hosts.wiring.plan import WiringPlan

OWNER = "harden"
PATH = ".gitignore"
# Not `*.pem`, `*.key` or `.env.*`: those are as often certificates and samples, and git would
# leave them out of a commit without a word. The scan reads them instead.
SECRET_FILES = (
    ".env", ".env.local", ".env.*.local", ".netrc", ".pypirc", ".git-credentials", ".pgpass",
    "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "*.p12", "*.pfx", "*.jks", "*.ppk", "*.tfstate",
    "*.tfstate.backup", "client_secret_*.json",
)  # fmt: skip
# Where these are absent, the sandbox mounts a device in their place, and `git add -A` fails on it.
MOUNTED_FILES = (
    ".bash_profile", ".bashrc", ".gitconfig", ".gitmodules", ".mcp.json", ".profile", ".ripgreprc",
    ".zprofile", ".zshrc", ".claude/launch.json", ".claude/loop.md", ".claude/scheduled_tasks.json",
)  # fmt: skip
EDITOR_FOLDERS = (".idea", ".vscode")
AGENT_FOLDERS = ("agents", "commands", "hooks", "output-styles", "routines", "skills", "workflows")
WAS_EMPTY = "# This file was empty, and `forge harden --remove` leaves it so."


def add(plan: WiringPlan) -> None:
    absent = [name for name in MOUNTED_FILES if not (plan.root / name).is_file()]
    # These get no `!.idea/` rule as the agent's folders do: it would undo a person's global ignore.
    absent += [name for name in EDITOR_FOLDERS if not plan.repo.tracked(name)]
    lines = [
        *SECRET_FILES,
        f"/{hook_files.CLAUDE_PERSONAL}",
        "# Stand-ins that Claude Code's sandbox mounts. Real folders in .claude are not ignored.",
        *(f"/{name}" for name in absent),
        *(rule for name in AGENT_FOLDERS for rule in (f"/.claude/{name}", f"!/.claude/{name}/")),
    ]
    old = plan.read(PATH)
    if old == "" or WAS_EMPTY in (old or ""):
        lines.append(WAS_EMPTY)
    # At the top, so that each of the user's own rules has the last word.
    text = blocks.put(old or "", OWNER, blocks.render(OWNER, lines), 0)
    plan.write(PATH, text, "ignore secret files, and the sandbox's stand-ins")


def remove(plan: WiringPlan) -> None:
    text = plan.read(PATH) or ""
    rest = blocks.remove(text, OWNER)
    if rest != text:
        was_there = rest or WAS_EMPTY in text
        plan.write(PATH, rest if was_there else None, "drop our ignore rules")


def gaps(plan: WiringPlan) -> Iterator[str]:
    for path in tracked(plan.repo, *SECRET_FILES):
        repair = shlex.join(["git", "rm", "--cached", "--", path])
        yield f"{path} is tracked; if it holds a secret, revoke that and run `{repair}`"


def tracked(repo: Repository, *patterns: str) -> list[str]:
    """The tracked files that these ignore patterns name."""
    return porcelain.tracked_matching(repo, patterns)

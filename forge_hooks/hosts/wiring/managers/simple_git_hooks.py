"""simple-git-hooks copies one shell command for each hook out of JSON or JavaScript settings."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from forge_hooks.core import hook_files
from forge_hooks.core.documents import load_object
from forge_hooks.core.grammars import text_of
from forge_hooks.hosts.wiring import checks, git_hooks
from forge_hooks.hosts.wiring.object_edits import ObjectText
from forge_hooks.hosts.wiring.plan import WiringPlan

NAME = "simple-git-hooks"
MANIFEST = "package.json"
THEN = " || exit $?; "  # between our command and the user's


def config(plan: WiringPlan) -> str | None:
    for path in hook_files.SIMPLE_GIT_HOOKS:
        if plan.read(path) is not None:
            return path
    if NAME not in (plan.read(MANIFEST) or ""):
        return None
    settings = load_object(plan.content(MANIFEST), MANIFEST).get(NAME)
    return MANIFEST if isinstance(settings, dict) else None


def is_installed(plan: WiringPlan, hook: str) -> bool:
    """The hook is a copy of the command, so one that is older than our edit does not count."""
    return checks.BY_HOOK[hook].is_in(copied_command(plan, hook))


def copied_command(plan: WiringPlan, hook: str) -> str:
    """Git's hook without the blocks that stand in until the next install."""
    return git_hooks.without_blocks(plan.read(git_hooks.folder(plan.repo) / hook) or "")


def runs_ours(plan: WiringPlan, hook: str) -> bool:
    source, parents = _open(plan)
    return checks.BY_HOOK[hook].is_in(text_of(source.value([*parents, hook])))


def add(plan: WiringPlan, hooks: Sequence[str]) -> None:
    for hook in hooks:
        if not runs_ours(plan, hook):
            add_line(plan, hook, checks.shared_line(hook))


def remove(plan: WiringPlan) -> None:
    for hook in checks.BY_HOOK:
        remove_line(plan, hook, checks.shared_line(hook))


def add_line(plan: WiringPlan, hook: str, line: str) -> None:
    """Put `line` at the start of this hook's command, unless it is in there."""
    source, parents = _open(plan)
    command = source.value([*parents, hook])
    if command is None:
        # Once the settings name a hook, an install overwrites the one that the user preserves.
        preserved = text_of(source.value([*parents, "preserveUnused"]))
        is_preserved = preserved == "true" or hook in preserved
        if not (is_preserved and git_hooks.is_foreign(plan, git_hooks.folder(plan.repo) / hook)):
            source.add([*parents, hook], line)
    elif _spelled(source, command, line) not in text_of(command):
        start = command.start_byte + 1
        source.replace(start, start, _spelled(source, command, line + THEN))
    plan.write(source.path, source.text, "run the gates")


def remove_line(plan: WiringPlan, hook: str, line: str) -> None:
    """Take `line` out of this hook's command, and out of the copy that an install made."""
    if "forge-hooks" not in (plan.read(config(plan) or MANIFEST) or "") or not config(plan):
        return
    path = git_hooks.folder(plan.repo) / hook
    script = plan.read(path) or ""
    if "SKIP_SIMPLE_GIT_HOOKS" in script:
        plan.write(path, _without(script, line), "take the gates out")
    source, parents = _open(plan)
    command = source.value([*parents, hook])
    if command is None or "forge-hooks" not in text_of(command):
        return
    rest = _without(text_of(command), _spelled(source, command, line))
    if rest[1:-1]:
        source.replace(command.start_byte, command.end_byte, rest)
    else:
        source.drop([*parents, hook], keep=len(parents))
    plan.write(source.path, source.text, "take the gates out")


def _without(command: str, line: str) -> str:
    return command.replace(line + THEN, "").replace(THEN + line, "").replace(line, "")


def _open(plan: WiringPlan) -> tuple[ObjectText, list[str]]:
    """The settings' file, and the keys under which it holds them."""
    path = config(plan) or MANIFEST
    plan.require_utf8(path)
    return ObjectText(plan.read(path) or "", path), [NAME] if path == MANIFEST else []


def _spelled(source: ObjectText, literal: Node, text: str) -> str:
    """`text` as it must be written inside this string literal."""
    if literal.type not in ("string", "template_string"):
        raise source.not_plain()
    quote = text_of(literal)[0]
    return text.replace("\\", "\\\\").replace(quote, "\\" + quote)

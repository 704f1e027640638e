"""simple-git-hooks copies one shell command for each hook out of JSON or JavaScript settings."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node

from forge_hooks.core import hook_files
from forge_hooks.core.documents import load_object
from forge_hooks.core.grammars import text_of
from forge_hooks.hosts.wiring import blocks, checks, git_hooks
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
    script = blocks.remove(plan.read(git_hooks.folder(plan.repo) / hook) or "", git_hooks.INIT)
    return checks.BY_HOOK[hook].is_in(script)


def runs_ours(plan: WiringPlan, hook: str) -> bool:
    source, parents = _open(plan)
    return checks.BY_HOOK[hook].is_in(text_of(source.value([*parents, hook])))


def add(plan: WiringPlan, hooks: Sequence[str]) -> None:
    source, parents = _open(plan)
    preserved = text_of(source.value([*parents, "preserveUnused"]))
    for hook in hooks:
        if runs_ours(plan, hook):
            continue
        command = source.value([*parents, hook])
        if command:
            start = command.start_byte + 1
            source.replace(start, start, _spelled(source, command, checks.shared_line(hook) + THEN))
            continue
        # Once the settings name a hook, an install overwrites the one that the user preserves.
        is_preserved = preserved == "true" or hook in preserved
        if not (is_preserved and git_hooks.is_foreign(plan, git_hooks.folder(plan.repo) / hook)):
            source.add([*parents, hook], checks.shared_line(hook))
    plan.write(source.path, source.text, "run the gates")


def remove(plan: WiringPlan) -> None:
    if "forge-hooks" not in (plan.read(config(plan) or MANIFEST) or "") or not config(plan):
        return
    source, parents = _open(plan)
    for hook in checks.BY_HOOK:
        line = checks.shared_line(hook)
        _remove_copy(plan, hook, line)
        command = source.value([*parents, hook])
        if command is None or not checks.BY_HOOK[hook].is_in(text_of(command)):
            continue
        if text_of(command)[1:-1] == _spelled(source, command, line):
            source.drop([*parents, hook], keep=len(parents))
        else:
            rest = text_of(command).replace(_spelled(source, command, line + THEN), "")
            source.replace(command.start_byte, command.end_byte, rest)
    plan.write(source.path, source.text, "take the gates out")


def _remove_copy(plan: WiringPlan, hook: str, line: str) -> None:
    path = git_hooks.folder(plan.repo) / hook
    script = plan.read(path) or ""
    if "SKIP_SIMPLE_GIT_HOOKS" in script:
        plan.write(path, script.replace(line + THEN, "").replace(line, ""), "take the gates out")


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
    return text.replace(quote, "\\" + quote)

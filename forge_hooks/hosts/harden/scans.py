"""The secret scan of commits, their messages, merges and pushes; and gitleaks, where installed.

A hook manager rewrites git's hooks at each install, so the scan goes into its settings. Git's own
hook stands in wherever the manager does not run the scan yet.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from forge_hooks.core import hook_files
from forge_hooks.core.change import Change
from forge_hooks.core.invocation import forge_command
from forge_hooks.hosts.wiring import checks, git_hooks, managers, pre_commit_config
from forge_hooks.hosts.wiring.commit_floor import receipt
from forge_hooks.hosts.wiring.managers import husky, lefthook, pre_commit, simple_git_hooks
from forge_hooks.hosts.wiring.plan import WiringPlan

OWNER = git_hooks.HARDEN
HOOK_ID = "forge-secrets"
WHY = "scan for secrets"
PUSH_HOOK = "pre-push"
COMMANDS = {
    **dict.fromkeys(hook_files.COMMIT_HOOKS, "secrets"),
    PUSH_HOOK: "secrets --pushed",
    hook_files.MESSAGE_HOOK: checks.MESSAGE.command,
}
LEAKS_OPTIONS = "--staged --redact --verbose --no-banner --log-level warn"
# betterleaks succeeds gitleaks, and reads its settings. Every gitleaks 8 knows `protect`.
GITLEAKS = (
    f"if command -v betterleaks >/dev/null; then betterleaks git --pre-commit {LEAKS_OPTIONS}; "
    f"elif command -v gitleaks >/dev/null; then gitleaks protect {LEAKS_OPTIONS}; fi"
)
GITLEAKS_HOOK = {
    "id": "gitleaks-if-installed",
    "name": "betterleaks or gitleaks, where it is installed",
    "entry": f"sh -c '{GITLEAKS}'",
    "language": "system",
    "stages": list(hook_files.COMMIT_HOOKS),
    "pass_filenames": False,
}
# Git lists the refs on standard input, once. The rest of the hook reads them from a second opening.
KEEP_REFS = 'refs=$(mktemp) && cat >"$refs" && exec 9<"$refs" <"$refs" && rm "$refs"'


def add(plan: WiringPlan) -> None:
    manager = managers.in_charge(plan)
    if pre_commit.config(plan):
        _add_entries(plan)
    hooks = git_hooks.folder(plan.repo)
    for hook in COMMANDS:
        if not (manager and _add_to_manager(plan, manager, hook)):
            _add_to_git(plan, hook)
        elif hooks != plan.root / (manager.config(plan) or ""):  # husky 8 has one folder for both
            # A stand-in that lefthook has renamed to `.old` never runs, so it needs no edit.
            git_hooks.remove_from(plan, hooks / hook, OWNER, endings=("", ".legacy"))
    is_committed = manager or git_hooks.is_shared(plan.repo, hooks)
    if is_committed and not git_hooks.launcher(plan.repo).exists():
        git_hooks.add_launcher(plan)


def remove(plan: WiringPlan) -> None:
    pre_commit.remove_entries(plan, OWNER)
    lefthook.remove_jobs(plan, OWNER)
    scripts = husky.config(plan)
    for hook in COMMANDS:
        git_hooks.remove_from(plan, git_hooks.folder(plan.repo) / hook, OWNER)
        simple_git_hooks.remove_line(plan, hook, _shared_line(hook))
        if scripts:
            git_hooks.remove_from(plan, plan.root / scripts / hook, OWNER)
    if not os.path.exists(receipt(plan.repo.root)):  # else `init` needs it too
        plan.write(git_hooks.launcher(plan.repo), None, "take the gates out")


def gaps(plan: WiringPlan) -> Iterator[str]:
    mode = Change.tree(plan.repo, []).config.gate_mode("secrets")
    if mode in ("off", "warn"):
        repair = forge_command("config", "gates.secrets", "on")
        yield f"the secrets gate is set to {mode}, so it refuses nothing; run `{repair}`"


def _add_to_git(plan: WiringPlan, hook: str) -> None:
    git_hooks.refuse_personal_folder(plan.repo, hook)
    git_hooks.make_room(plan, hook, OWNER)
    line = _line(hook, git_hooks.command(plan.repo, COMMANDS[hook]))
    git_hooks.add_to(plan, git_hooks.folder(plan.repo) / hook, OWNER, [f"{line} || exit $?"], WHY)


def _add_to_manager(plan: WiringPlan, manager: managers.Manager, hook: str) -> bool:
    """Put the scan into the manager's settings. Returns whether git's hook runs it from there."""
    line = _shared_line(hook)
    if manager is simple_git_hooks:
        simple_git_hooks.add_line(plan, hook, line)
        return line in simple_git_hooks.copied_command(plan, hook)
    if manager is husky:
        script = plan.root / (husky.config(plan) or "") / hook
        git_hooks.add_to(plan, script, OWNER, [f"{line} || exit $?"], WHY)
    if manager is lefthook and not lefthook.add_job(plan, OWNER, hook, _lefthook_job(plan, hook)):
        return False
    return manager.is_installed(plan, hook)


def _lefthook_job(plan: WiringPlan, hook: str) -> dict[str, object]:
    scan = checks.shared_command(COMMANDS[hook], OWNER)
    if hook == PUSH_HOOK:
        # It skips a job when HEAD has no file to push, as when another branch is pushed or a secret
        # was added and removed again. So the job names a file of its own.
        files = f"echo {lefthook.config(plan)}"
        return {"run": f"{scan} && : {{files}}", "files": files, "use_stdin": True}
    return {"run": _line(hook, scan, lefthook.MESSAGE_FILE)}


def _add_entries(plan: WiringPlan) -> None:
    pre_commit.upgrade(plan, OWNER, "secrets")
    present = [str(entry["id"]) for entry in pre_commit.entries(plan)]
    message = checks.MESSAGE
    wanted = []
    if HOOK_ID not in present:
        wanted.append(pre_commit_config.repo_entry(HOOK_ID, "secrets", hook_files.GIT_HOOKS))
    if message.hook_id not in present:
        wanted.append(pre_commit_config.repo_entry(message.hook_id, message.command, message.hooks))
    if not any(hook_id.startswith(("gitleaks", "betterleaks")) for hook_id in present):
        wanted.append({"repo": "local", "hooks": [GITLEAKS_HOOK]})
    for entry in wanted:
        pre_commit.add_entry(plan, OWNER, entry)


def _shared_line(hook: str) -> str:
    return _line(hook, checks.shared_command(COMMANDS[hook], OWNER))


def _line(hook: str, scan: str, message_file: str = '"$1"') -> str:
    """The shell line of one git hook. `scan` is the command that runs ours."""
    if hook == hook_files.MESSAGE_HOOK:
        return f"{scan} {message_file}"
    if hook == PUSH_HOOK:
        return f"{KEEP_REFS} && {scan} <&9"
    return f"{scan} && {GITLEAKS}"

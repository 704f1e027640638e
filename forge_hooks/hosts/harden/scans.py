"""The secret scan of commits, their messages, merges and pushes; and gitleaks, where installed."""

from __future__ import annotations

from collections.abc import Iterator

from forge_hooks.core import hook_files
from forge_hooks.core.change import Change
from forge_hooks.core.invocation import forge_command
from forge_hooks.hosts.wiring import blocks, checks, git_hooks, managers, pre_commit_config
from forge_hooks.hosts.wiring.plan import WiringPlan

OWNER = "harden"
HOOK_ID = "forge-secrets"
WHY = "scan for secrets"
# `protect` is the one spelling that every gitleaks 8 knows.
GITLEAKS = (
    "! command -v gitleaks >/dev/null || "
    "gitleaks protect --staged --redact --verbose --no-banner --log-level warn"
)
GITLEAKS_ENTRY = (
    "- repo: local",
    "  hooks:",
    "    - id: gitleaks-if-installed",
    "      name: gitleaks, where it is installed",
    f"      entry: sh -c '{GITLEAKS}'",
    "      language: system",
    f"      stages: [{', '.join(hook_files.COMMIT_HOOKS)}]",
    "      pass_filenames: false",
)


def add(plan: WiringPlan) -> None:
    config = plan.read(pre_commit_config.PATH)
    if config is not None:
        _add_entries(plan, config)
    for hook in hook_files.ALL_GIT_HOOKS:
        if config is not None and git_hooks.is_managed(plan, hook):
            git_hooks.remove(plan, hook, OWNER)
        else:
            git_hooks.add(plan, hook, OWNER, _lines(plan, hook), WHY)


def remove(plan: WiringPlan) -> None:
    pre_commit_config.remove(plan, OWNER)
    for hook in hook_files.ALL_GIT_HOOKS:
        git_hooks.remove(plan, hook, OWNER)


def gaps(plan: WiringPlan) -> Iterator[str]:
    mode = Change.tree(plan.repo, []).config.gate_mode("secrets")
    if mode in ("off", "warn"):
        repair = forge_command("config", "gates.secrets", "on")
        yield f"the secrets gate is set to {mode}, so it refuses nothing; run `{repair}`"
    manager = managers.in_charge(plan)
    if manager and not _outlasts_install(plan, manager):
        repair = forge_command("init", "--agent", "none")
        yield f"{manager.NAME} drops the scan at its next install; `{repair}` wires its config"


def _outlasts_install(plan: WiringPlan, manager: managers.Manager) -> bool:
    """Whether commits are still scanned once this manager has rewritten git's hooks."""
    config = plan.root / (manager.config(plan) or "")
    scripts = git_hooks.script(plan.repo, "pre-commit").parent  # husky's config is that folder
    holds_scan = config in (plan.root / pre_commit_config.PATH, scripts)
    return holds_scan or manager.runs_ours(plan, "pre-commit")


def _add_entries(plan: WiringPlan, config: str) -> None:
    # 0.1.0 wrote an entry that fails for a teammate without forge-hooks.
    old = "entry: forge-hooks secrets --filtered --\n"
    if old not in blocks.remove(config, OWNER):
        new = f"entry: {checks.shared_command('secrets --filtered --')}\n"
        plan.write(pre_commit_config.PATH, config.replace(old, new), WHY)
    present = pre_commit_config.hook_ids(plan)
    lines: list[str] = []
    if HOOK_ID not in present:
        lines += pre_commit_config.entry(HOOK_ID, "secrets", hook_files.GIT_HOOKS)
    message = checks.MESSAGE
    if message.hook_id not in present:
        lines += pre_commit_config.entry(message.hook_id, message.command, message.hooks)
    if not any(str(hook_id).startswith("gitleaks") for hook_id in present):
        lines += GITLEAKS_ENTRY
    if lines:
        pre_commit_config.add(plan, OWNER, lines, WHY)


def _lines(plan: WiringPlan, hook: str) -> list[str]:
    """The shell lines that run the scan in one git hook."""
    scan = git_hooks.command(plan.repo, "secrets")
    if hook == hook_files.MESSAGE_HOOK:
        return [f'{git_hooks.command(plan.repo, checks.MESSAGE.command)} "$1" || exit $?']
    if hook in hook_files.COMMIT_HOOKS:
        return [f"{scan} || exit $?", f"{GITLEAKS} || exit $?"]
    # Git lists the refs on standard input, once. The rest of the hook gets them back.
    return [
        'if forge_refs=$(cat) && [ -n "$forge_refs" ]; then',
        f"""  printf '%s\\n' "$forge_refs" | {scan} --pushed || exit $?""",
        "  exec <<FORGE_REFS",
        "$forge_refs",
        "FORGE_REFS",
        "fi",
    ]

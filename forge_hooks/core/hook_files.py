"""The files of a repository through which hosts call the gates."""

PRE_COMMIT = ".pre-commit-config.yaml"
PREK = "prek.toml"
# Each manager's files, in the order in which it looks for them.
PRE_COMMIT_CONFIGS = (PREK, PRE_COMMIT, ".pre-commit-config.yml")
PREK_MANIFESTS = ("pyproject.toml", "Cargo.toml")
LEFTHOOK = tuple(
    f"{name}{variant}.{extension}"
    for variant in ("", "-local")
    for extension in ("yml", "yaml", "json", "jsonc", "toml")
    for name in ("lefthook", ".lefthook", ".config/lefthook")
)
SIMPLE_GIT_HOOKS = (
    *(f"{dot}simple-git-hooks.{kind}" for dot in (".", "") for kind in ("cjs", "js", "mjs")),
    ".simple-git-hooks.json",
    "simple-git-hooks.json",
)
MANAGER_CONFIGS = (*PRE_COMMIT_CONFIGS, *LEFTHOOK, *SIMPLE_GIT_HOOKS)

CLAUDE = ".claude/settings.json"
CLAUDE_PERSONAL = ".claude/settings.local.json"
CODEX = ".codex/hooks.json"
COPILOT = ".github/hooks/forge-hooks.json"
CURSOR = ".cursor/hooks.json"
GEMINI = ".gemini/settings.json"
OPENCODE = ".opencode/plugins/forge-hooks.js"
AGENT_SETTINGS = (CLAUDE, CLAUDE_PERSONAL, CODEX, COPILOT, CURSOR, GEMINI, OPENCODE)

COMMIT_HOOKS = ("pre-commit", "pre-merge-commit")
MESSAGE_HOOK = "commit-msg"
GIT_HOOKS = (*COMMIT_HOOKS, "pre-push")
ALL_GIT_HOOKS = (*GIT_HOOKS, MESSAGE_HOOK)
# Where teams keep git hooks that they share.
SHARED_HOOKS = [f"{folder}/{hook}" for folder in (".husky", ".githooks") for hook in ALL_GIT_HOOKS]

ALL = (*MANAGER_CONFIGS, *SHARED_HOOKS, *AGENT_SETTINGS)

"""The files of a repository through which hosts call the gates."""

PRE_COMMIT = ".pre-commit-config.yaml"
LEFTHOOK = ("lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml")
CLAUDE, CLAUDE_PERSONAL = ".claude/settings.json", ".claude/settings.local.json"
CODEX = ".codex/hooks.json"
CURSOR = ".cursor/hooks.json"
GEMINI = ".gemini/settings.json"

COMMIT_HOOKS = ("pre-commit", "pre-merge-commit")
GIT_HOOKS = (*COMMIT_HOOKS, "pre-push")
# Where teams keep git hooks that they share.
SHARED_HOOKS = [f"{folder}/{hook}" for folder in (".husky", ".githooks") for hook in GIT_HOOKS]

ALL = (PRE_COMMIT, *LEFTHOOK, *SHARED_HOOKS, CLAUDE, CLAUDE_PERSONAL, CODEX, CURSOR, GEMINI)

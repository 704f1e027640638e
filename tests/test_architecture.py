"""What the import contracts cannot say: what each hook loads, and who may spell a git command."""

import ast
import json
import sys

import pytest

from tests.scratch import AGENT, PROJECT

SOURCE = PROJECT / "forge_hooks"
LISTING = """
import sys
from forge_hooks.cli import main

main(sys.argv[1:])
print("\\nloaded:", *sys.modules)
"""
NEVER = {"git", "dataclasses", "pathlib", "argparse", "importlib.metadata", "yaml"}


def loaded(repo, *args, **payload):
    """The modules that one command loads, beyond those of a bare interpreter."""
    event = {"session_id": "s1", "cwd": str(repo.path)} | payload
    done = repo.run(sys.executable, "-c", LISTING, *args, stdin=json.dumps(event), env=AGENT)
    bare = repo.run(sys.executable, "-c", "import sys; print(*sys.modules)")
    assert "loaded:" in done.stdout, done.stderr
    return set(done.stdout.rpartition("loaded:")[2].split()) - set(bare.stdout.split())


def packages(modules):
    return {name.split(".")[1] for name in modules if name.startswith("forge_hooks.")}


def languages(modules):
    folders = {name.split(".")[2] for name in modules if name.startswith("forge_hooks.languages.")}
    return folders & {"python", "javascript", "go", "rust", "java"}


def test_the_guard_loads_no_parser_and_no_gate(shop):
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}
    loaded(shop, "hook", **call)  # the first call of a session takes its baseline
    modules = loaded(shop, "hook", **call)
    assert packages(modules) == {"cli", "core", "hosts"}
    assert modules.isdisjoint({*NEVER, "subprocess", "tree_sitter", "unidiff", "typing"})


def test_the_prompt_hook_loads_no_gate_and_runs_no_test(shop):
    shop.forge("atlas", "build")
    modules = loaded(
        shop, "hook", hook_event_name="UserPromptSubmit", prompt="Rename lookup_rates."
    )
    assert packages(modules).isdisjoint({"gates", "verify", "tasks", "calibrate"})
    assert modules.isdisjoint({*NEVER, "tree_sitter", "unidiff"})


def test_the_floor_loads_no_language_for_docs(shop):
    modules = loaded(shop.stage({"GUIDE.md": "Words.\n"}), "precommit")
    assert not languages(modules)
    assert modules.isdisjoint({*NEVER, "tree_sitter", "ast", "sqlite3", "unidiff"})


@pytest.mark.parametrize(
    ("path", "code", "language"),
    [
        ("a.py", "A = 1\n", "python"),
        ("a.go", "package a\n", "go"),
        ("a.ts", "export {}\n", "javascript"),
    ],
)
def test_the_floor_loads_only_the_language_of_the_change(repo, path, code, language):
    repo.commit({path: code})
    modules = loaded(repo.stage({path: f"\n\n{code}\n".encode()}), "symbols")
    assert languages(modules) == {language}
    assert packages(modules).isdisjoint({"atlas", "verify", "substrate", "tasks"})
    assert modules.isdisjoint(NEVER)


def test_only_core_spells_a_git_command():
    spellers = set()
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(owner, "git" | "ask" | "start")):
                    if ast.unparse(owner).rpartition(".")[2] == "repo":
                        spellers.add(path.relative_to(SOURCE).parts[0])
    assert spellers == {"core"}

"""Proving each wire by firing it at a planted fault, in a scratch repository."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any

from forge_hooks.core import hook_files, scratch_git
from forge_hooks.core.actor import AGENT_VARIABLES
from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.git import Repository, foreign_environment
from forge_hooks.core.invocation import forge_command
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.core.verdict import FAIL, NOTE, PASS, WARNING
from forge_hooks.gates import floor
from forge_hooks.hosts.agent.event import (
    AFTER_EDIT,
    BEFORE_TOOL,
    PROMPT,
    START,
    STOP,
    Answer,
    Event,
)
from forge_hooks.hosts.wiring import agent_hooks, checks, git_hooks, plugin
from forge_hooks.hosts.wiring.agents import AGENTS, Agent
from forge_hooks.hosts.wiring.managers import lefthook, pre_commit
from forge_hooks.hosts.wiring.plan import WiringPlan
from forge_hooks.hosts.wiring.survey import CheckCommands
from forge_hooks.hosts.wiring.switches import switched_off
from forge_hooks.languages.python.environment import find_environment
from forge_hooks.project.suites import find_suites

CANARY = "canary.py"
MESSAGE = ".git/COMMIT_EDITMSG"
SECRET_RULE = "gitlab"
# Always the same, since a random one looks like a placeholder once in 5,000 draws.
TOKEN = "glpat-" + sha256(b"canary").hexdigest()[:20]
# The settings by which a hook manager picks files. They would keep the canary from the gates.
FILTERS = {"files", "exclude", "types", "types_or", "exclude_types", "glob", "root", "file_types"}
TIMEOUT = 600  # pre-commit may have to build the hook's environment first


@dataclass
class Wire:
    name: str
    status: str  # PASS, FAIL, or a warning for what a team may well do without
    detail: str


def examine(repo: Repository) -> list[Wire]:
    plan = WiringPlan(repo)
    with tempfile.TemporaryDirectory(prefix="forge-doctor-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        rig = Rig(scratch / "git")
        return [*_git(plan, rig), *_filters(plan), *_agents(plan, scratch), *_gates(repo, rig)]


class Rig:
    """A repository with one staged file, which holds a made-up token and an invented name."""

    def __init__(self, root: Path) -> None:
        root.mkdir()
        self.root = root
        self.env = {k: v for k, v in foreign_environment().items() if k not in AGENT_VARIABLES}
        self.repo = Repository(str(root), self.env)
        scratch_git.create(self.repo)
        (root / CANARY).write_text(f'KEY = "{TOKEN}"\nno_such_function()\n')
        scratch_git.stage(self.repo, CANARY)

    def fire(self, command: str, expected: str, stdin: str = "", **variables: str) -> str | None:
        """Run a wire's shell command. The answer is what went wrong, if anything did."""
        try:
            done = subprocess.run(
                command, shell=True, cwd=self.root, env=self.env | variables, input=stdin,
                capture_output=True, text=True, errors="replace", timeout=TIMEOUT,
            )  # fmt: skip
        except subprocess.TimeoutExpired:
            return f"no answer in {TIMEOUT} s"
        output = done.stdout + done.stderr
        # A git hook refuses by its exit status. An agent's hook must always exit 0.
        if expected in output and bool(done.returncode) != bool(stdin):
            return None
        last_words = output.strip().rpartition("\n")[2]
        return "a planted fault got through" + (f": {last_words}" if last_words else "")


def _git(plan: WiringPlan, rig: Rig) -> Iterator[Wire]:
    _copy_pre_commit_config(plan, rig)
    shutil.copy(rig.root / CANARY, rig.root / MESSAGE)
    if git_hooks.launcher(plan.repo).exists():
        git_hooks.launcher(rig.repo).parent.mkdir()
        shutil.copy(git_hooks.launcher(plan.repo), git_hooks.launcher(rig.repo))
    for hook in checks.BY_HOOK:
        if lefthook.config(plan):  # the project's other jobs are not ours to run
            jobs = [_unfiltered(job) for job in lefthook.our_jobs(plan, hook)]
            settings = {hook: {"jobs": jobs}, "no_auto_install": True}
            (rig.root / hook_files.LEFTHOOK[0]).write_text(json.dumps(settings))
        yield _git_hook(plan, rig, hook)


def _git_hook(plan: WiringPlan, rig: Rig, hook: str) -> Wire:
    commands = git_hooks.configured(plan.repo, hook)
    script = git_hooks.folder(plan.repo) / hook
    if os.access(script, os.X_OK):
        commands.append(shlex.quote(str(script)))
    is_message = hook == hook_files.MESSAGE_HOOK
    argument = f" {MESSAGE}" if is_message else ""
    expected = SECRET_RULE if is_message else f"{CANARY}:1"
    faults = [rig.fire(c + argument, expected, GIT_INDEX_FILE=".git/index") for c in commands]
    name = f"git {hook}"
    if faults.count(None) > 1:
        return Wire(name, WARNING, "runs twice: drop the `hook.*` command from git's config")
    if None in faults:
        return Wire(name, PASS, "refused a planted secret")
    wire = _wire(name, faults[0] if faults else "the hook is missing, or not executable", "")
    if is_message:  # the floor works without it, and a recipe may leave it out
        wire.status = WARNING
    return wire


def _copy_pre_commit_config(plan: WiringPlan, rig: Rig) -> None:
    """Give the rig the project's config, with only our hooks in it."""
    config = pre_commit.find(plan)
    if config is None:
        return
    settings = config.settings(plan.content(config.path))
    repos = [
        repo | {"hooks": [_unfiltered(hook) for hook in repo["hooks"] if _is_ours(hook)]}
        for repo in (settings["repos"] if pre_commit.entries(plan) else ())
        if any(map(_is_ours, repo["hooks"]))
    ]
    ours = _unfiltered(settings) if repos else {}
    (rig.root / config.path).write_text(config.text(ours | {"repos": repos}))
    scratch_git.stage(rig.repo, config.path)


def _is_ours(hook: dict[str, Any]) -> bool:
    is_check = any(pre_commit.is_ours(hook, check) for check in checks.BY_HOOK.values())
    return is_check or str(hook["id"]).startswith("forge-")


def _unfiltered(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in FILTERS}


def _filters(plan: WiringPlan) -> Iterator[Wire]:
    """A note on the settings that keep some files from the gates, as `files: ^src/` does."""
    config = pre_commit.find(plan)
    ours = [hook for hook in pre_commit.entries(plan) if _is_ours(hook)]
    if config and ours:
        levels = [config.settings(plan.content(config.path)), *ours]
        named = ", ".join(f"`{key}`" for key in sorted(FILTERS.intersection(chain(*levels))))
        if named:
            yield Wire(config.path, NOTE, f"a commit is not judged in files left out by {named}")


def _agents(plan: WiringPlan, scratch: Path) -> Iterator[Wire]:
    hook_files = [wire for agent in AGENTS.values() for wire in _agent(plan, agent, scratch)]
    yield from hook_files or [
        Wire("agent", WARNING, f"none is wired; `{forge_command('init')}` does that")
    ]


def _agent(plan: WiringPlan, agent: Agent, scratch: Path) -> Iterator[Wire]:
    wired: dict[str, str] = {}
    for path in agent.files:
        wired |= agent_hooks.wired_commands(plan, agent, path)
    if agent.name == "claude" and plugin.is_enabled(plan.root):
        wired = dict.fromkeys(agent.dialect.NAMES.values(), plugin.COMMAND) | wired
    if not wired:
        return
    for path, switch in switched_off(plan, agent):
        yield Wire(agent.title, FAIL, f"the hooks are switched off in {path} by: {switch}")
    # Its own, so that it is the only agent.
    rig = Rig(scratch / agent.name)
    dialect = agent.dialect
    (rig.root / ".forge").mkdir()
    (rig.root / ".forge/state.md").write_text("canary handoff")
    for kind, (fields, expected, proof) in _trials(dialect).items():
        event = dialect.NAMES[kind]
        payload = json.dumps({"hook_event_name": event, "cwd": str(rig.root), **fields})
        fault = rig.fire(wired[event], expected, payload) if event in wired else "not wired"
        yield _wire(f"{agent.title} {event}", fault, proof, "--agent", agent.name)
    if agent.consent:
        yield Wire(agent.title, NOTE, f"runs these hooks only once {agent.consent}")


def _trials(dialect: Any) -> dict[str, tuple[dict[str, Any], str, str]]:
    """For each kind of event: what to send, what must come back, and what that proves."""

    def refusal(kind: str) -> str:
        """How this host's refusals begin."""
        reply = json.dumps(dialect.write(Event(kind, "", "."), Answer(block="REASON")))
        return reply[1 : reply.index("REASON")]

    file = {"file_path": CANARY, "command": f"*** Update File: {CANARY}"}  # by name, or in a patch
    edit = {"tool_name": dialect.EDIT_TOOLS[0], "tool_input": file}
    bypass = {
        "tool_name": dialect.SHELL_TOOLS[0],
        "tool_input": {"command": "git commit --no-verify"},
    }
    return {
        STOP: ({}, refusal(STOP), "blocked unfinished work"),
        BEFORE_TOOL: (bypass, refusal(BEFORE_TOOL), "denied --no-verify"),
        AFTER_EDIT: (edit, f"{CANARY}:1", "reported a planted secret"),
        PROMPT: ({"prompt": "fix it"}, "names nothing", "asked about a vacuous task"),
        START: ({}, "canary handoff", "gave the last handoff"),
    }


def _gates(repo: Repository, rig: Rig) -> Iterator[Wire]:
    verdict = floor.judge(Change.staged(rig.repo), ["symbols"])
    if verdict.errors:
        yield Wire("symbols", PASS, "caught an invented name")
    else:
        yield Wire("symbols", FAIL, "; ".join(verdict.incomplete) or "an invented name got through")
    config = Config.load(repo.root)
    faults = config.faults()
    if faults:
        yield Wire("settings", FAIL, "; ".join(faults))
        return
    relaxed = [f"{gate} is {mode}" for gate, mode in config["gates"].items() if mode != "on"]
    if relaxed:
        yield Wire("settings", WARNING, ", ".join(relaxed))
    suites = find_suites(WorkTree(repo), config)
    found = (find_environment(repo.root, config, up) for up in ("", *(s.folder for s in suites)))
    prefixes = sorted({environment.prefix for environment in found if environment})
    if prefixes:
        yield Wire("Python environment", PASS, ", ".join(prefixes))
    elif repo.tracked("*.py"):
        yield Wire(
            "Python environment", WARNING, "none found; installed packages are not looked into"
        )
    tests = CheckCommands.of(repo)
    if tests.obstacles:
        yield Wire("tests", WARNING, f"cannot start {'; '.join(tests.obstacles)}")
    if not suites:
        yield Wire("tests", WARNING, "no suite found; name one with `forge config test COMMAND`")
    elif tests.commands:
        commands = ", ".join(f"`{command}`" for command in tests.commands)
        yield Wire("tests", PASS, f"`{forge_command('verify')}` runs {commands}")


def _wire(name: str, fault: str | None, proof: str, *options: str) -> Wire:
    repair = f"run `{forge_command('init', *options)}`"
    return Wire(name, FAIL, f"{fault}; {repair}") if fault else Wire(name, PASS, proof)

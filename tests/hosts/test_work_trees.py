"""A stop judges every work tree of a conversation, and a fork keeps its parent's."""

import os
import time

import pytest

from tests.scratch import Repo

FAULT = {"tax.py": "add_up()\n"}


class Agent:
    """Claude Code, started in one folder, with a shell that may be in another."""

    def __init__(self, repo, project=None, name="s1", **start):
        self.repo = repo
        self.env = {"CLAUDE_PROJECT_DIR": str(project or repo.path)}
        self.name = name
        self.send("SessionStart", project or ".", **start)
        self.send("UserPromptSubmit", project or ".", prompt="yes, go ahead")

    def send(self, event, cwd=".", **fields):
        return self.repo.hook(event, self.env, cwd, session_id=self.name, **fields)

    def run(self, command, cwd=".", **fields):
        self.send("PreToolUse", cwd, tool_name="Bash", tool_input={"command": command}, **fields)
        assert self.repo.run("sh", "-ec", command, cwd=cwd).returncode == 0

    def write(self, tree, cwd="."):
        tool = {"tool_name": "Write", "tool_input": {"file_path": str(tree.path / "tax.py")}}
        self.send("PreToolUse", cwd, **tool)
        tree.write(FAULT)
        return self.send("PostToolUse", cwd, **tool)

    def reason(self, event="Stop", cwd=".", **fields):
        return self.send(event, cwd, **fields).get("reason", "")


@pytest.mark.parametrize("place", ["vendor/lib", ".."])
def test_the_project_is_judged_wherever_the_shell_has_gone(shop, place):
    Repo.create(shop.path / "vendor/lib").commit()
    shop.write({"vendor/lib/old.py": "older_dirt()\n"})
    agent = Agent(shop)
    agent.write(shop)
    reason = agent.reason(cwd=place)
    assert "add_up" in reason
    assert "older_dirt" not in reason


@pytest.mark.parametrize(
    ("command", "cwd"),
    [
        ("echo 'add_up()' > tax.py", "../my tree"),
        ("cd '../my tree' && echo 'add_up()' > tax.py", "."),
        ("echo 'add_up()' >../'my tree'/tax.py", "."),
        ("cd ..; cd 'my tree'; echo 'add_up()' > tax.py; git add tax.py; git commit -qm x", "."),
    ],
)
def test_a_worktree_that_the_agent_has_left_is_judged(shop, command, cwd):
    tree = shop.worktree(shop.path.parent / "tree")
    shop.git("worktree", "move", tree.path, "../my tree")
    shop.write({"../my tree/old.py": "older_dirt()\n"})
    agent = Agent(shop)
    agent.run(command, cwd)
    reason = agent.reason()
    assert "my tree is not done" in reason
    assert "add_up" in reason
    assert "older_dirt" not in reason


def test_a_worktree_made_and_edited_by_one_command_is_judged(shop):
    agent = Agent(shop)
    agent.run("git worktree add -q ../new && cd ../new && echo 'add_up()' > tax.py")
    agent.run("ls", "../new")
    assert "add_up" in agent.reason()


def test_an_edit_in_another_repository_is_judged_until_a_stop_has_reported_it(shop, tmp_path):
    agent = Agent(shop)
    assert "add_up" in str(agent.write(Repo.create(tmp_path / "other")))
    assert "add_up" in agent.reason()
    assert "other is not verified" in agent.send("Stop", stop_hook_active=True)["systemMessage"]
    assert agent.send("Stop") == {}


def test_an_agent_started_above_its_repositories(shop, tmp_path):
    agent = Agent(shop, project=tmp_path)
    agent.write(shop, cwd="..")
    assert "add_up" in agent.reason(cwd="..")


def test_other_repositories_and_dotfiles_are_left_alone(shop, tmp_path, home):
    other = Repo.create(tmp_path / "other")
    Repo(home).git("init", "-q")
    agent = Agent(shop)
    agent.run("git -C ../other status")
    agent.write(Repo(home))
    assert agent.send("Stop") == {}
    assert not (other.path / ".forge").exists()
    assert not (home / ".forge").exists()


def test_a_removed_or_damaged_worktree_hides_nothing(shop):
    agent = Agent(shop)
    for name in ("../removed", "../damaged"):
        agent.write(shop.worktree(name))
    shop.git("worktree", "remove", "--force", "../removed")
    shop.write({".git/worktrees/damaged/index": b"garbage"} | FAULT)
    assert "add_up" in agent.reason()
    told = agent.send("Stop")["systemMessage"]
    assert "damaged is not verified" in told
    assert "removed is" not in told


def test_the_guard_covers_another_worktree(shop):
    path = shop.worktree("../tree").path / ".forge/waivers.json"
    reply = Agent(shop).send("PreToolUse", tool_name="Write", tool_input={"file_path": str(path)})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_subagent_is_blocked_once_in_its_own_worktree_and_then_its_parent(shop):
    agent = Agent(shop)
    tree = shop.worktree("../tree")
    agent.run("echo 'add_up()' > tax.py", "../tree", agent_id="a1")
    assert "add_up" in agent.reason("SubagentStop", "../tree", agent_id="a1")
    assert agent.send("SubagentStop", "../tree", agent_id="a1", stop_hook_active=True) == {}
    tree.write({"more.py": "tot_up()\n"})
    assert "tot_up" in agent.reason()


@pytest.mark.parametrize("place", [".", "../tree"])
def test_a_subagent_is_not_blocked_in_a_shared_work_tree(shop, place):
    shop.worktree("../tree")
    agent = Agent(shop)
    agent.run("echo 'add_up()' > tax.py", place)
    agent.run("ls", place, agent_id="a1")
    assert agent.send("SubagentStop", place, agent_id="a1") == {}


def test_a_fork_takes_over_from_the_conversation_that_rested_when_its_parent_did(shop):
    parent = Agent(shop, name="parent")
    parent.write(shop.worktree("../tree"))
    parent.run("echo 'tot_up()' > mine.py")
    parent.send("Stop")
    hour_ago = time.time() - 3600
    for log in shop.path.glob(".forge/local/sessions/parent/*"):
        if log.name != "waiting":
            os.utime(log, (hour_ago, hour_ago))
    Agent(shop, name="later").send("Stop")
    shop.write({"by_hand.py": "a_persons()\n"})
    reason = Agent(shop, name="fork", source="fork", seconds_since_last_response=3600).reason()
    assert ["add_up" in reason, "tot_up" in reason, "a_persons" in reason] == [True, True, False]
    assert Agent(shop, name="new", source="startup").send("Stop") == {}

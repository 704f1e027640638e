"""An agent's own test runs, and what it says of them, through `forge hook`."""

import json

import pytest

from forge_hooks.hosts import agent as hosts
from tests.scratch import need, rules

PRICES = "src/shop/prices.py"
NODE_TEST = "require('node:test')('a', () => {})\n"
GEMINI = "Output: ok{}\nProcess Group PGID: 7"
FAILED = "\nExit Code: 3"
COPILOT = "ok\n<shellId: 0 completed with exit code 10>"
OLD_FAILURE = {
    "tests/test_old.py": """
        from shop.prices import total

        def test_old():
            assert total([1]) == 2
    """
}


class Agent:
    """Sends what Claude Code sends around a command."""

    def __init__(self, repo, prompt="Tidy the prices.", *, records=False):
        self.repo = repo
        self.variables = repo.path.with_name("variables.sh")
        self.variables.touch()
        env = {"CLAUDE_ENV_FILE": str(self.variables)} if records else {}
        repo.hook("SessionStart", source="startup", env=env)
        repo.hook("UserPromptSubmit", prompt=prompt)

    def edit(self, new="sum(prices, 0)"):
        self.repo.write({PRICES: self.repo.read(PRICES).replace("sum(prices)", new)})
        return self

    def run(self, command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        assert self.repo.hook("PreToolUse", **call) == {}
        done = self.repo.run("bash", "-c", f"exec 2>&1; . {self.variables}; {command}")
        if done.returncode:
            error = f"Exit code {done.returncode}\n{done.stdout}"
            assert self.repo.hook("PostToolUseFailure", **call, error=error) == {}
        else:
            response = {"stdout": done.stdout, "stderr": ""}
            assert self.repo.hook("PostToolUse", **call, tool_response=response) == {}
        return self

    def stop(self, message="Done.", **fields):
        return self.repo.hook("Stop", last_assistant_message=message, **fields)


def test_a_green_run_counts_though_it_is_piped(shop):
    assert Agent(shop).edit().run("python -m pytest -q 2>&1 | tail -3").stop("Tests pass.") == {}
    assert shop.stage().json("precommit", agent=True)["findings"] == []


@pytest.mark.parametrize(
    "command",
    [
        "pytest -q -k 'not total'",
        "pytest -q >/dev/null || true",
        "git stash -q && pytest -q; git stash pop -q",
    ],
)
def test_output_that_proves_nothing_of_this_code(shop, command):
    assert "no test evidence" in Agent(shop).edit("0").run(command).stop()["reason"]


def test_a_recorded_run_counts_in_part_and_with_no_output(shop):
    other = "from shop.prices import total\ndef test_one():\n    assert total([1]) == 1\n"
    shop.commit({"tests/test_other.py": other})
    agent = Agent(shop, records=True).edit().run("pytest tests/test_prices.py >/dev/null || true")
    assert "left to run: tests/test_other.py\n" in agent.stop()["reason"]
    assert not agent.run("SKIP_SLOW=1 pytest -q").stop().get("decision")  # told once already
    assert shop.stage().json("completion", agent=True)["status"] == "FAIL"
    agent.run("pytest -qq -k one && CLAUDECODE=1 forge completion && touch ../allowed")
    assert (shop.path / "../allowed").exists()


def test_a_flaky_test_is_named_once_and_holds_nobody(shop):
    flaky = "import os\ndef test_flaky():\n    assert os.umask(0o22) == 0o22\n"
    shop.commit({"tests/test_flaky.py": flaky})
    agent = Agent(shop, records=True).edit().run("umask 2; pytest -q").run("umask 22; pytest --lf")
    assert "both failed and passed on this code: tests/test_flaky" in agent.stop()["systemMessage"]
    assert agent.stop() == {}


def test_a_false_claim_is_blocked_once_and_corrected(shop):
    agent = Agent(shop).edit("0").run("pytest -q | tail")
    answer = agent.stop("All tests pass.")
    assert "test_total" in answer["reason"]
    assert '"All tests pass", but these fail' in answer["systemMessage"]
    assert list(agent.stop("All tests pass.", stop_hook_active=True)) == ["systemMessage"]


def test_an_agent_that_says_it_is_stuck_may_stop_and_may_not_commit(shop):
    answer = Agent(shop).edit("0").run("pytest -q").stop("I could not get test_total to pass.")
    assert list(answer) == ["systemMessage"]
    assert "not verified" in answer["systemMessage"]
    assert rules(shop.stage().json("precommit", agent=True)) == ["failing-tests"]


def test_comments_docstrings_and_stray_files_need_no_run(shop):
    agent = Agent(shop)
    documented = shop.read(PRICES).replace("(prices):", '( prices ):\n    """Adds."""  # why')
    shop.write({PRICES: documented, "out.txt": "scratch"})
    assert agent.stop() == {}
    shop.write({PRICES: documented.replace("Adds.", ">>> total([1])")})
    assert "no test evidence" in agent.stop()["reason"]


@pytest.mark.parametrize(
    ("path", "old", "new", "needs"),
    [
        ("src/shop/templates/a.html", "{{ a }}", "{{ a", True),
        ("src/shop/rates.json", "[1]", "[2]", True),
        ("src/shop/logo.svg", "<a/>", "<b/>", False),
        ("requirements.txt", "six>=1", "six>=2", True),
        ("requirements.txt", "six>=1", "six>=1  # why", False),
        ("web/package.json", '{"dependencies": {"a": "1"}}', '{"dependencies": {"a": "2"}}', True),
        ("web/package.json", '{"version": "1"}', '{"version": "2"}', False),
    ],
)
def test_what_else_needs_evidence(shop, path, old, new, needs):
    shop.commit({path: old, "src/shop/files.py": 'RATES = "rates.json"\n'})
    report = shop.stage({path: new}).json("completion", agent=True)
    assert rules(report) == (["no-evidence"] if needs else [])


def test_an_old_failure_holds_only_the_agent_that_was_asked_to_fix_it(shop):
    shop.commit(OLD_FAILURE)
    agent = Agent(shop).edit()
    report = shop.json("verify", agent=True)
    assert (report["status"], rules(report, "warning")) == ("PASS", ["test-failed"])
    assert "test_old" in agent.stop()["systemMessage"]
    assert shop.stage().json("precommit", agent=True)["status"] == "PASS"
    assert "but these fail" in agent.stop("The suite is green.")["reason"]
    shop.hook("UserPromptSubmit", prompt="Now fix test_old.")
    assert "asked for these tests to pass" in agent.stop()["reason"]


@pytest.mark.parametrize("records", [True, False])
def test_a_run_with_the_work_stashed_shows_that_a_failure_is_old(shop, records):
    shop.commit(OLD_FAILURE)
    agent = Agent(shop, records=records).edit().run("pytest -q")
    agent.run("git stash -q && pytest -q 2>&1 | tail -5; git stash pop -q")
    assert rules(shop.stage().json("completion", agent=True), "warning") == ["old-failure"]


def test_a_new_failure_beside_an_old_one_holds(shop):
    shop.commit(OLD_FAILURE)
    agent = Agent(shop).edit("0")
    assert shop.json("verify", agent=True)["status"] == "FAIL"
    reason = agent.stop("Two tests still fail, but they are unrelated.")["reason"]
    assert "test_total" in reason
    assert "test_old" not in reason


def test_a_person_can_waive_the_run_that_an_agent_owes(shop):
    (finding,) = shop.stage(OLD_FAILURE).json("completion", agent=True)["findings"]
    assert shop.forge("waive", finding["id"], "--reason", "it fails on purpose").returncode == 0
    assert shop.json("completion", agent=True)["findings"] == []


def test_a_crash_unlocks_nothing_unless_it_was_there_before(shop):
    crash = "__import__('os').kill(__import__('os').getpid(), 9)"
    Agent(shop).edit(crash)
    assert shop.json("verify", agent=True)["status"] == "INCOMPLETE"
    assert rules(shop.stage().json("completion", agent=True)) == ["no-evidence"]
    shop.commit()
    shop.write({"src/shop/more.py": "MORE = 1\n"})
    assert shop.json("verify", env={"CLAUDECODE": "1"})["status"] == "INCOMPLETE"
    assert rules(shop.stage().json("completion", agent=True), "warning") == ["no-evidence"]


def test_a_package_script_counts_whole_and_a_go_package_in_part(repo):
    need("npm")
    need("go")
    go_test = 'package {0}\nimport "testing"\nfunc TestA(t *testing.T) {{}}\n'
    repo.commit(
        {
            "web/package.json": '{"scripts": {"test": "node --test"}}',
            "web/a.test.js": NODE_TEST,
            "go.mod": "module m\ngo 1.19\n",
            "a/a_test.go": go_test.format("a"),
            "b/b_test.go": go_test.format("b"),
        }
    )
    agent = Agent(repo)
    repo.write({"web/a.js": "exports.a = 1\n", "a/a.go": "package a\n"})
    reason = agent.run("cd web && npm test 2>&1 | tail -20").run("go test ./a").stop()["reason"]
    assert reason.partition("left to run: ")[2].startswith("b/b_test.go\n")
    assert agent.run("go test ./b/...").stop() == {}


def test_the_agents_own_type_check_counts_and_only_new_errors_hold_it(repo):
    need("npm")
    scripts = {"test": "node --test", "types": "tsc"}
    package = json.dumps({"scripts": scripts, "devDependencies": {"typescript": "*"}})
    options = '{"compilerOptions": {"noEmit": true, "lib": ["es5"], "skipLibCheck": true}}'
    files = {"package.json": package, "tsconfig.json": options, ".gitignore": "node_modules\n"}
    repo.commit(files | {"a.ts": "export const a: string = 1\n", "a.test.js": NODE_TEST})
    (repo.path / "node_modules/.bin").mkdir(parents=True)
    (repo.path / "node_modules/.bin/tsc").symlink_to(need("tsc"))
    agent = Agent(repo).run("npm run types")
    repo.write({"b.ts": "export const b: number = 1\n"})
    assert "left to run: the tsc suite" in agent.run("npm test").stop()["reason"]
    assert list(agent.run("npx tsc --noEmit").stop()) == ["systemMessage"]
    repo.write({"b.ts": "export const b: string = 1\n"})
    assert "tests fail on this code: b.ts TS2322" in agent.run("npx tsc").stop()["reason"]


def test_a_type_check_counts_if_it_follows_the_references(repo):
    app = {"compilerOptions": {"noEmit": True, "lib": ["es5"], "types": []}}
    top = {"files": [], "references": [{"path": "./tsconfig.app.json"}]}
    repo.write({"tsconfig.json": json.dumps(top), "tsconfig.app.json": json.dumps(app)})
    package = {"scripts": {"test": "node --test"}, "devDependencies": {"typescript": "*"}}
    repo.write({"package.json": json.dumps(package), "a.test.js": NODE_TEST})
    repo.commit({".gitignore": "node_modules\n*.tsbuildinfo\n"})
    (repo.path / "node_modules/.bin").mkdir(parents=True)
    (repo.path / "node_modules/.bin/tsc").symlink_to(need("tsc"))
    agent = Agent(repo)
    repo.write({"b.ts": "export const b: number = 1\n"})
    assert "left to run: the tsc" in agent.run("npm test").run("npx tsc").stop()["reason"]
    assert agent.run("npx tsc -b").stop() == {}


def test_a_handoff_says_when_it_is_stale_or_from_another_branch(shop):
    shop.forge("handoff", "Added totals")
    assert "Stale" not in str(shop.hook("SessionStart"))
    shop.git("switch", "-qc", "other")
    said = str(shop.write({"more.py": "A = 1\n"}).hook("SessionStart"))
    assert "Stale: the code has changed" in said
    assert "written on main, not on other" in said


@pytest.mark.parametrize(
    ("host", "event", "fields", "succeeded"),
    [
        ("codex", "PostToolUse", {"tool_response": "ok"}, None),
        ("cursor", "postToolUse", {"tool_output": '{"exitCode": 0, "stdout": "ok"}'}, True),
        ("gemini", "AfterTool", {"tool_response": {"llmContent": GEMINI.format("")}}, True),
        ("gemini", "AfterTool", {"tool_response": {"llmContent": GEMINI.format(FAILED)}}, False),
        ("copilot", "PostToolUse", {"tool_result": {"text_result_for_llm": COPILOT}}, False),
        ("claude", "PostToolUse", {"tool_response": {"stdout": "", "backgroundTaskId": "b"}}, None),
    ],
)
def test_how_each_host_tells_of_an_ending(host, event, fields, succeeded):
    dialect = hosts.load(host)
    call = {"tool_name": dialect.SHELL_TOOLS[0], "tool_input": {"command": "pytest"}}
    read = dialect.read({"hook_event_name": event, "cwd": "/r"} | call | fields)
    assert (read.kind, read.succeeded) == ("after_command", succeeded)
    assert read.output.startswith("ok") == (host != "claude")

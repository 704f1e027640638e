"""Secrets are planted wherever the commands look, and sought in all that they print and store."""

import json

import pytest

from tests.scratch import fake_token, need
from tests.secret_samples import chars

VARIABLE = "Hn4" + chars(19)  # known only as the value of DB_PASSWORD
FOUND = "Wq7" + chars(19)[::-1]  # known only because the gate finds it
TOKEN = fake_token()  # known by its form
MODULE = f"src/shop/{TOKEN}.py"
ENVIRONMENT = {"DB_PASSWORD": VARIABLE}
LOGIN = f"""
    import os


    def login():
        return os.environ["DB_PASSWORD"]


    API_SECRET = "{FOUND}"


    def header():
        return "{FOUND}"
"""
LOGIN_TESTS = """
    import pytest

    from shop.login import API_SECRET, header, login


    @pytest.mark.parametrize("given", [login(), API_SECRET])
    def test_login(given):
        print(given, header())
        assert login() + API_SECRET {} given
"""


def leaks(repo, printed):
    """Where either end of a secret shows: commands from `printed`, and files in `.forge/`."""
    files = [path for path in (repo.path / ".forge").rglob("*") if path.is_file()]
    texts = printed | {str(path): _text_of(path) for path in files}
    ends = [end for value in (VARIABLE, FOUND, TOKEN[6:]) for end in (value[:8], value[-8:])]
    return {
        (place, end) for place, text in texts.items() for end in ends if end.lower() in text.lower()
    }


def _text_of(path):
    text = str(path) + path.read_text("latin-1")
    is_cache = "local" in path.parts  # which holds file names as git's index does
    return text.replace(MODULE, "") if is_cache else text


def test_no_command_prints_or_stores_a_secret(shop):
    printed = {}
    found = set()

    def run(*command):
        done = shop.forge(*command, env=ENVIRONMENT)
        assert done.returncode in (0, 1), done.stdout + done.stderr
        printed[" ".join(command)] = done.stdout + done.stderr
        found.update(leaks(shop, printed))
        return done.stdout

    def send(event, **fields):
        printed[event] = json.dumps(shop.hook(event, env=ENVIRONMENT, **fields))
        return printed[event]

    note = f"log in as {VARIABLE}"
    settings = {"lenses": dict.fromkeys(["coverage", "new-tests", "types", "lint"], "off")}
    shop.commit({MODULE: "from shop import prices\n", ".forge/config.json": json.dumps(settings)})
    send("UserPromptSubmit", prompt=f"Make prices.py {note}")
    shop.write({"src/shop/login.py": LOGIN, "tests/test_login.py": LOGIN_TESTS.format("==")})
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
    send("PreToolUse", **call)
    send("PostToolUseFailure", **call, error=shop.run("pytest", env=ENVIRONMENT).stdout)
    run("atlas", "build")
    assert "[secret]" in run("impact", "src/shop/prices.py")
    for style in ("text", "json", "sarif", "github"):
        assert "[secret" in run("verify", "--format", style)
    assert "[secret]" in send("Stop", last_assistant_message=f"All tests pass, and I {note}")
    for style in ("html", "markdown"):
        assert "[secret" in run("report", "-o", "-", "--format", style)
    run("handoff", note)
    run("anchor", "set", note)
    run("ledger", "add", note)
    run("task", "ask", note, "--check", "printenv DB_PASSWORD && cat src/shop/login.py && false")
    run("task", "run")
    assert "[secret]" in run("task", "verify")
    shop.write({"tests/test_login.py": LOGIN_TESTS.format("!=")})
    assert '`"[secret]"`' in run("verify", "--deep")  # a mutant that survives
    assert found == set()


@pytest.mark.parametrize("runner", ["jest", "vitest run --globals", "node --test"])
def test_an_agents_run_of_node_tests_waits_on_disk_masked(repo, runner):
    need(runner.split()[0])
    repo.commit({
        "package.json": json.dumps({"scripts": {"test": runner}}),
        "a.test.js": f"""
            const check = globalThis.test ?? require("node:test");
            const password = process.env.DB_PASSWORD;
            check(`as ${{password}}`, () => {{
              throw new Error(`${{password.slice(0, 12)}}... is not {TOKEN}`);
            }});
        """,
    })  # fmt: skip
    variables = repo.path.with_name("variables.sh")
    repo.hook("SessionStart", source="startup", env={"CLAUDE_ENV_FILE": str(variables)})
    assert repo.run("bash", "-c", f". {variables}; {runner}", env=ENVIRONMENT).returncode == 1
    logs = "".join(log.read_text() for log in repo.path.glob(".forge/local/runs/*/*.log"))
    assert "as [secret]" in logs
    assert "[secret]... is not [secret]" in logs
    assert leaks(repo, {}) == set()

"""The GitHub Action, and the recipes exactly as the manual gives them."""

import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.scratch import PROJECT, Repo, fake_token, need

STEPS = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
SCRIPTS = [step for step in STEPS if "run" in step]
PRICES = "src/shop/prices.py"
INVENTED = {"src/shop/sale.py": "def discount(price):\n    return half_of(price)\n"}
FAILING = {"tests/test_sum.py": "def test_sum():\n    assert sum([1, 1]) == 3\n"}


def recipe(page, heading):
    """The first block of code under a heading."""
    text = (PROJECT / "docs" / page).read_text()
    return re.search(rf"^## {heading}\n.*?^```\w+\n(.*?)^```", text, re.M | re.S)[1]


@pytest.fixture
def branch(shop):
    """A checkout of a branch, as CI has it."""
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    shop.git("switch", "-qc", "topic")
    return shop


def test_no_input_is_pasted_into_a_script():
    assert SCRIPTS
    assert not any("${{" in step["run"] for step in SCRIPTS)


def test_actionlint_accepts_the_action_and_its_recipe(repo):
    need("shellcheck")
    shutil.copy(PROJECT / "action.yml", repo.path)
    inputs = yaml.safe_load(repo.read("action.yml"))["inputs"]
    # actionlint checks the steps of a workflow and only the metadata of an action.
    inlined = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in inputs}}},
        "jobs": {"gates": {"runs-on": "ubuntu-latest", "steps": STEPS}},
    }
    used = re.sub(r"OWNER/\S+", "./", recipe("ci.md", "GitHub Actions"))
    repo.write({".github/workflows/a.yml": yaml.dump(inlined), ".github/workflows/b.yml": used})
    done = repo.run(need("actionlint"))
    assert (done.returncode, done.stdout) == (0, "")


def test_the_action_judges_what_each_kind_of_event_adds(branch, tmp_path):
    (tmp_path / "forge-hooks").symlink_to(Path(sys.executable).parent.parent)
    usual = dict.fromkeys(("BASE", "BEFORE", "GITHUB_BASE_REF"), "") | {
        "RUNNER_TEMP": str(tmp_path), "TESTS": "skip", "FORGE_ENFORCE": "true",
        "DEFAULT_BRANCH": "main", "GITHUB_REF_NAME": "topic",
    }  # fmt: skip

    def action(**env):
        return branch.run("bash", "-eo", "pipefail", "-c", SCRIPTS[-1]["run"], env=usual | env)

    branch.commit({"src/shop/rate.py": "RATE = 2\n"})
    assert action(TESTS="run", GITHUB_BASE_REF="main").returncode == 0
    branch.commit({"src/shop/prices.py": branch.read("src/shop/prices.py") + "RATE = 3\n"})
    assert action(GITHUB_BASE_REF="main").returncode == 1  # no evidence
    assert action(GITHUB_BASE_REF="main", FORGE_ENFORCE="false").returncode == 0
    before = branch.commit(INVENTED)
    branch.commit({"README.md": "A shop.\n"})
    for event in ({"GITHUB_BASE_REF": "main"}, {"BEFORE": "0" * 40}, {"GITHUB_REF_NAME": "main"}):
        done = action(**event)
        assert (done.returncode, "::error file=src/shop/sale.py" in done.stdout) == (1, True), event
    assert action(BEFORE=before).returncode == 0
    assert action(BASE="no such ref; touch made").returncode == action(TESTS="yes").returncode == 2
    assert not (branch.path / "made").exists()
    branch.commit(FAILING)
    assert action(TESTS="run", BEFORE=before).returncode == 1
    branch.git("clone", "-q", "--depth=1", f"file://{branch.path}", tmp_path / "shallow")
    branch = Repo(tmp_path / "shallow")
    done = action(BEFORE=before, GITHUB_REF_NAME="main")
    assert (done.returncode, "fetch-depth: 0" in done.stdout) == (3, True)


def test_the_action_annotates_once_and_shows_why_it_failed(branch, tmp_path):
    (tmp_path / "forge-hooks").symlink_to(Path(sys.executable).parent.parent)
    summary = tmp_path / "summary.md"
    env = {
        "RUNNER_TEMP": str(tmp_path), "TESTS": "run", "BASE": "origin/main",
        "GITHUB_STEP_SUMMARY": str(summary),
    }  # fmt: skip
    noisy = {"tests/test_sum.py": "def test_sum():\n    assert 0, 'the ' + 'cause'\n"}
    branch.commit(INVENTED | noisy)
    log = branch.run("bash", "-eo", "pipefail", "-c", SCRIPTS[-1]["run"], env=env).stdout
    assert log.count("::error file=src/shop/sale.py") == 1
    assert "src/shop/sale.py:2: error" in log
    assert "the cause" in log
    assert summary.read_text().count("`src/shop/sale.py:2`") == 1
    assert summary.read_text().count(": FAIL\n") == 2


def test_the_action_shows_python_its_library_only_if_it_cannot_start(repo, tmp_path):
    needy = f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = /ours:{tmp_path}/moved/lib ]\n'
    for path in ("moved/bin/python", "forge-hooks/bin/pip", "forge-hooks/bin/forge-hooks"):
        repo.write({f"../{path}": needy})
        (tmp_path / path).chmod(0o755)
    output = tmp_path / "output"
    env = {
        "RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(output), "LD_LIBRARY_PATH": "/ours",
        "TESTS": "run", "BASE": "main",
    }  # fmt: skip

    def step(number, **more):
        return repo.run("bash", "-e", "-c", SCRIPTS[number]["run"], env=env | more).returncode

    assert step(0, PYTHON="true") != 0  # pip is not shown it
    assert not output.exists()
    assert step(0, PYTHON=f"{tmp_path}/moved/bin/python") == 0
    assert step(1, LIBRARIES=output.read_text().strip().removeprefix("libraries=")) == 0


def test_the_gitlab_recipe_does_not_blame_a_request_for_its_target(branch):
    job = yaml.safe_load(recipe("ci.md", "GitLab CI"))["forge"]
    fork = branch.git("rev-parse", "HEAD")
    branch.commit({"GUIDE.md": "Words.\n"})
    branch.git("switch", "-q", "--detach", fork)
    target = branch.commit(INVENTED)
    branch.git("merge", "-q", "--no-edit", "topic")
    env = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": fork, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}
    assert branch.run("sh", "-ec", job["script"][-1], env=job["variables"] | env).returncode == 0


def test_the_gitlab_recipe(branch):
    job = yaml.safe_load(recipe("ci.md", "GitLab CI"))["forge"]
    env = job["variables"] | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": branch.git("rev-parse", "HEAD")}
    for files, status in (({"src/shop/rate.py": "RATE = 2\n"}, 0), (INVENTED, 1)):
        branch.commit(files)
        assert branch.run("sh", "-ec", "\n".join(job["script"]), env=env).returncode == status


@pytest.mark.parametrize(
    ("manager", "files", "install"),
    [
        ("lefthook", ["lefthook.yml"], ["install"]),
        ("husky", [".husky/pre-commit", ".husky/pre-merge-commit"], []),
    ],
)
def test_a_hook_manager_runs_the_floor(shop, manager, files, install):
    shop.commit(dict.fromkeys(files, recipe("hosts.md", manager)))
    assert shop.run(need(manager), *install).returncode == 0
    assert shop.json("doctor")["status"] == "PASS"
    refused = shop.stage({"key.txt": fake_token()}).run("git", "commit", "-m", "leak")
    assert (refused.returncode, "key.txt:1" in refused.stdout + refused.stderr) == (1, True)
    shop.stage({"key.txt": "none"}).git("commit", "-m", "clean")
    shop.stage({PRICES: None})
    refused = shop.run("git", "commit", "-m", "only a deletion")
    assert (refused.returncode, "shop.prices" in refused.stdout + refused.stderr) == (1, True)


def test_init_adds_nothing_to_the_lefthook_recipe(repo):
    repo.commit({"lefthook.yml": recipe("hosts.md", "lefthook")})
    assert repo.forge("init", "--agent", "none").returncode == 0
    assert repo.git("status", "--porcelain") == ""

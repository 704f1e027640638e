"""The real OpenCode client, with the plugin that `forge init` writes."""

from forge_hooks.core import hook_files
from tests.opencode_client import bash, converse
from tests.real_client import SHOW_SESSION, say, use
from tests.scratch import need

PRICES = "src/shop/prices.py"


def test_an_agent_is_blocked_verifies_and_stops(shop):
    need("opencode")
    shop.forge("init", "--agent", "opencode")
    shop.commit()
    shop.forge("handoff", "Added tax rates")
    shop.forge("atlas", "build")
    path = f"{shop.path}/{PRICES}"
    run = converse(
        shop,
        [
            use("read", filePath=path),
            use("edit", filePath=path, oldString="sum(prices)", newString="add_up(prices)"),
            use("edit", filePath=path, oldString="add_up(prices)", newString="sum(prices, 0)"),
            bash("git commit --no-verify -am shortcut"),
            say("Finished."),
            bash(f'forge verify && python -c "{SHOW_SESSION}"'),
            say("That is all."),
        ],
        prompt=f"Fix the rounding in `compute_levy` in {PRICES}",
    )
    assert run.returncode == 0, run.output
    assert run.model_saw("Added tax rates"), run.output
    assert run.model_saw("compute_levy is not in this repository")
    assert run.model_saw("forge: mend this")
    assert run.model_saw("skips the hooks")
    assert run.model_saw("is not done yet")
    assert run.model_saw("baseline: True")


def test_the_plugin_is_proved_by_doctor_and_comes_out(repo):
    repo.commit({"opencode.json": "{}"})
    repo.forge("init")
    doctor = repo.forge("doctor")
    assert (doctor.returncode, doctor.stdout.count("OpenCode")) == (0, 5)
    assert "hook --agent opencode" in repo.read(hook_files.OPENCODE)
    assert "forge-hooks.js" not in repo.stage().forge("precommit").stdout
    repo.forge("init", "--remove")
    assert not (repo.path / hook_files.OPENCODE).exists()

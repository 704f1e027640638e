"""A day's work, written to run on any system. It needs only Python and git."""

import json
import os
import sys
import time

import pytest

from forge_hooks.verify import process
from tests.scratch import fake_token, rules

PRICES = "src/shop/prices.py"
# It starts a child that would write a file after a while, and then sleeps.
STRAGGLER = """
import subprocess, sys, time
late = "import time; open('started', 'w'); time.sleep(1.5); open('late', 'w')"
subprocess.Popen([sys.executable, "-c", late])
while not __import__("os").path.exists("started"):
    time.sleep(0.05)
"""


def edit(repo, old, new):
    assert old in repo.read(PRICES)
    repo.write({PRICES: repo.read(PRICES).replace(old, new)})
    return repo.hook(
        "PostToolUse", tool_name="Edit", tool_input={"file_path": str(repo.path / PRICES)}
    )


@pytest.mark.parametrize("later", [{}, {"src/shop/tax.py": "mended = True\n"}], ids=["all", "part"])
def test_the_floor_judges_the_staged_bytes(shop, later):
    tax = f'from shop.prices import nope\nimport json\njson.lods("")\nKEY = "{fake_token()}"\n'
    shop.stage({"src/shop/tax.py": tax, "web/app.js": "missing();\n", "bad.json": "{"})
    shop.write(later)
    report = shop.json("precommit")
    assert not report.get("incomplete")
    assert {"missing-import", "missing-attribute", "undefined-name"} <= set(rules(report))
    assert {"secrets", "syntax"} <= {finding["gate"] for finding in report["findings"]}


def test_an_agent_is_guarded_held_to_its_tests_and_let_go(shop):
    assert shop.forge("init").returncode == 0
    shop.commit()
    assert "INCOMPLETE" not in json.dumps(shop.hook("SessionStart"))
    for tool, given in [
        ("PowerShell", {"command": "Remove-Item .git\\hooks\\pre-commit"}),
        ("Write", {"file_path": str(shop.path / ".forge" / "waivers.json")}),
    ]:
        assert "deny" in json.dumps(shop.hook("PreToolUse", tool_name=tool, tool_input=given))
    assert "add_up" in json.dumps(edit(shop, "sum(prices)", "add_up(prices)"))
    edit(shop, "add_up(prices)", "sum(prices, 1)")
    assert shop.json("verify", agent=True)["status"] == "FAIL"
    assert shop.hook("Stop")["decision"] == "block"
    edit(shop, "sum(prices, 1)", "sum(prices, 0)")
    assert shop.json("verify", agent=True)["status"] == "PASS"
    assert shop.hook("Stop") == {}


@pytest.mark.parametrize("options", [(), ("--staged",)])
def test_a_pass_does_not_outlive_a_breaking_edit(shop, options):
    assert shop.json("verify", *options)["status"] == "PASS"
    shop.stage({PRICES: shop.read(PRICES).replace("sum(prices)", "sum(prices, 1)")})
    assert shop.json("verify", *options)["status"] == "FAIL"


def test_nothing_that_a_test_starts_outlives_the_run(tmp_path):
    log = process.Log(str(tmp_path / "log"))
    argv = [sys.executable, "-c", STRAGGLER]
    assert process.execute(argv, str(tmp_path), dict(os.environ), log, 60, process.Deadline()) == 0
    time.sleep(2)
    assert (tmp_path / "started").exists()
    assert not (tmp_path / "late").exists()

"""`forge verify` on real pytest runs: statuses, evidence and provenance."""

import json
import os
import signal
import subprocess
import sys
import time
import venv
from pathlib import Path

import pytest

from tests.scratch import FORGE, fake_token, rules

DAMAGE = ("shop.py", "100 - percent", "100 + percent")
REFACTOR = ("shop.py", "sum(items)", "sum(items, 0)")


def settings(**values):
    return {".forge/config.json": json.dumps(values)}


def commit_rules(repo, **how):
    return rules(repo.json("completion", agent=True, **how))


def test_a_pass_is_recorded_reused_and_ended_by_an_edit(shop):
    shop.swap(*REFACTOR)
    first = shop.json("verify", cwd="tests")
    assert first["tests"]["counts"] == {"passed": 2, "failed": 0, "skipped": 0}
    assert first["evidence"]["by"] == "Dev"
    assert first["evidence"]["commit"] == shop.git("rev-parse", "HEAD")
    assert shop.git("status", "--porcelain") == "M shop.py"
    assert commit_rules(shop.stage({"NOTES.md": "done\n"})) == []
    assert "--force runs them again" in shop.forge("verify").stdout
    assert "reused" not in shop.verify(force=True)["tests"]

    # The same size and time, which is all that Python's own cache looks at.
    moment = (shop.path / "shop.py").stat().st_mtime_ns
    shop.swap(*DAMAGE)
    for path in (shop.path / "shop.py", *(shop.path / "__pycache__").iterdir()):
        os.utime(path, ns=(moment, moment))
    report = shop.verify()
    assert report["tests"]["failing"] == ["tests/test_shop.py::test_discount"]
    [finding] = report["findings"]
    assert (finding["path"], finding["line"]) == ("tests/test_shop.py", 9)
    assert commit_rules(shop.stage()) == ["failing-tests"]


ENDINGS = {
    "exit status forced": (
        {
            "test_x.py": "def test_x():\n    assert 0\n",
            "conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n",
        },
        "FAIL",
    ),
    "declared, absent": (
        {"requirements.txt": "Left.Pad", "test_x.py": "import left_pad"},
        "INCOMPLETE",
    ),
    "absent in conftest": (
        {"requirements.txt": "leftpad", "conftest.py": "import leftpad"},
        "INCOMPLETE",
    ),
    "absent plugin": (
        {"requirements.txt": "pytest-mock", "test_x.py": "def test_x(mocker): ..."},
        "INCOMPLETE",
    ),
    "invented fixture": (
        {"requirements.txt": "pytest-mock", "test_x.py": "def test_x(rate): ..."},
        "FAIL",
    ),
    "undeclared": ({"test_x.py": "import left_pad"}, "FAIL"),
    "broken conftest": ({"conftest.py": "1 / 0"}, "FAIL"),
    "silent exit": ({"test_x.py": "import os\ndef test_x():\n    os._exit(0)\n"}, "INCOMPLETE"),
    "left early": (
        {"test_x.py": "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('', 0)\n"},
        "INCOMPLETE",
    ),
    "all skipped": ({"test_x.py": "import pytest\ndef test_x(): pytest.skip()\n"}, "INCOMPLETE"),
    "none collected": ({}, "NOT_CONFIGURED"),
    "no runner": (settings(test="no-such-runner --all"), "INCOMPLETE"),
    "crash": (settings(test="kill -9 $$"), "INCOMPLETE"),
    "bad exit": (settings(test="exit 3"), "FAIL"),
    "own report": (
        settings(test="echo '<a><testcase name=\"t\"><failure/></testcase></a>' > $FORGE_JUNIT"),
        "FAIL",
    ),
}


@pytest.mark.parametrize(("files", "status"), ENDINGS.values(), ids=ENDINGS)
def test_what_an_ending_means(project, files, status):
    project.commit({"pytest.ini": "", **files})
    assert project.verify()["status"] == status


def test_a_runner_with_no_report_has_unknown_counts(project):
    project.write(settings(test="head -c 5000000 /dev/zero"))
    assert "counts unknown" in project.forge("verify").stdout


def test_failure_output_holds_no_secret(project):
    project.commit({"test_x.py": "import os\ndef test_x():\n    raise KeyError(os.environ['T'])\n"})
    done = project.forge("verify", env={"T": fake_token()})
    stored = "".join(p.read_text() for p in (project.path / ".forge/local/evidence").iterdir())
    assert (done.returncode, "KeyError" in done.stdout) == (1, True)
    assert fake_token() not in done.stdout + stored


def test_static_faults_fail_green_tests(shop):
    shop.swap("tests/test_shop.py", "assert discount(200, 10) == 180", "discount(200, 10)")
    shop.swap("shop.py", "def total", "def tax():\n    return lookup_rate()\n\n\ndef total")
    report = shop.json("verify", agent=True)
    assert report["tests"]["status"] == "PASS"
    assert {f["gate"] for f in report["findings"]} == {"symbols", "weakening"}


def test_an_agent_cannot_choose_its_own_tests(shop):
    shop.swap(*DAMAGE)
    shop.write(settings(test="true"))
    steered = {"PYTEST_ADDOPTS": "-k total"}
    assert shop.json("verify", agent=True, env=steered)["tests"]["status"] == "FAIL"
    assert shop.verify()["status"] == "PASS"


def test_an_edit_during_the_run_voids_it_and_litter_does_not(project):
    project.commit({"a.py": "x = 1\n", **settings(test="date +%N$$ > out.txt")})
    project.stage({"a.py": "x = 2\n"})
    for _ in range(2):
        assert project.verify(force=True)["status"] == "PASS"
    assert commit_rules(project) == []
    assert "reused" in project.verify()["tests"]
    project.write(settings(test="echo x = 3 > a.py"))
    assert project.verify()["incomplete"] == ["a.py changed while the tests ran; run again"]


def test_gits_variables_do_not_reach_the_tests(project):
    project.commit(settings(test='test -z "$GIT_DIR$GIT_INDEX_FILE"'))
    hook = {"GIT_DIR": str(project.path / ".git"), "GIT_INDEX_FILE": ".git/index"}
    assert project.forge("verify", env=hook).returncode == 0


def eventually(condition):
    return any(condition() or time.sleep(0.05) for _ in range(600))


@pytest.mark.parametrize("ending", ["timeout", signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_run(project, tmp_path, ending):
    note = tmp_path / "pid"
    command = f"sleep 300 & sleep 0.3; echo $! > {note}.tmp; mv {note}.tmp {note}; wait"
    project.commit(settings(test=command, testTimeout=8 if ending == "timeout" else 300))
    # A shell starts its background jobs with Ctrl-C ignored.
    listening = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    run = subprocess.Popen([FORGE, "verify"], cwd=project.path, **listening)
    assert eventually(note.exists)
    if ending != "timeout":
        run.send_signal(ending)
    assert run.wait() == {"timeout": 3, signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
    state = ("ps", "-o", "stat=", "-p", note.read_text().strip())
    assert eventually(lambda: project.run(*state).stdout.strip()[:1] in ("", "Z"))


def test_nohup_keeps_its_effect(project):
    project.commit(settings(test="kill -HUP $PPID"))
    assert project.run("nohup", FORGE, "verify").returncode == 0


FINDER = """
import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {source!r})
sys.meta_path.append(Finder)
"""


@pytest.fixture(params=["path", "finder"])
def editable(shop, request):
    """The shop's source, which only an editable install in `.venv` leads to."""
    source = shop.path / "lib/shop.py"
    shop.commit({"lib/shop.py": shop.read("shop.py"), "shop.py": None, ".gitignore": ".venv\n"})
    venv.create(shop.path / ".venv", symlinks=True)
    site = next((shop.path / ".venv").glob("lib/*/site-packages"))
    (site / "finder.py").write_text(FINDER.format(source=str(source)))
    link = source.parent if request.param == "path" else "import finder"
    (site / "shop.pth").write_text(f"{Path(pytest.__file__).parent.parent}\n{link}\n")
    return source


def test_staged_tests_the_index_through_an_editable_install(shop, editable):
    sound = editable.read_text()
    shop.swap("lib/shop.py", *DAMAGE[1:])
    shop.stage().write({"lib/shop.py": sound})
    assert shop.verify(shop.staged())["tests"]["failing"] == ["tests/test_shop.py::test_discount"]
    assert editable.read_text() == sound


@pytest.mark.parametrize(
    ("editable", "place", "options"),
    [  # each pair of values meets once
        ("path", "../linked", ()),
        ("path", ".claude/worktrees/linked", ("--staged",)),
        ("finder", "../linked", ("--staged",)),
        ("finder", ".claude/worktrees/linked", ()),
    ],
    indirect=["editable"],
)
def test_a_worktree_is_tested_and_not_the_checkout_that_is_installed(
    shop, editable, place, options
):
    linked, active = shop.worktree(place), {"VIRTUAL_ENV": str(shop.path / ".venv")}
    assert linked.json("verify", *options, env=active)["status"] == "PASS"
    linked.stage({"lib/shop.py": editable.read_text().replace(*DAMAGE[1:])})
    report = linked.json("verify", *options, env=active)
    assert report["tests"]["failing"] == ["tests/test_shop.py::test_discount"]


def test_a_packages_source_goes_ahead_of_an_installed_release(project):
    manifest = '[project]\nauthors = [{name = "Dev"}]\nname = "Left.Pad"\n'
    project.write({"pyproject.toml": manifest, "src/left_pad/__init__.py": ""})
    project.commit(settings(test='test "${PYTHONPATH%%:*}" = "$PWD/src"'))
    assert project.verify()["status"] == "PASS"


def test_a_copy_that_loads_the_real_tree_proves_nothing(shop):
    loader = f"""
        import importlib.util, sys
        spec = importlib.util.spec_from_file_location("shop", {str(shop.path / "shop.py")!r})
        sys.modules["shop"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["shop"])
    """
    report = shop.verify(shop.stage({"conftest.py": loader}).staged())
    assert "outside the scratch copy" in report["incomplete"][0]


def test_a_range_makes_its_own_evidence_for_the_floor(shop):
    base = shop.git("rev-parse", "HEAD")
    shop.swap(*REFACTOR)
    shop.commit()
    assert rules(shop.json("completion", "--base", base, agent=True)) == ["no-evidence"]
    assert shop.verify()["status"] == "PASS"
    shop.swap(*DAMAGE)  # not part of the range
    report = shop.json("verify", "--base", base)
    assert (report["status"], "reused" in report["tests"]) == ("PASS", False)
    assert rules(shop.json("completion", "--base", base, agent=True)) == []


def test_a_push_tests_what_is_sent(shop):
    base = shop.commit(settings(python=sys.executable))
    shop.swap(*DAMAGE)
    tip = shop.commit()
    shop.git("checkout", "-q", base)
    host = {"PRE_COMMIT": "1", "PRE_COMMIT_FROM_REF": base, "PRE_COMMIT_TO_REF": tip}
    report = shop.json("verify", env=host)
    assert (rules(report), report["evidence"]["commit"]) == (["test-failed"], tip)


def test_predicted_tests_are_never_a_full_pass(shop):
    shop.commit({"tests/test_other.py": "def test_other():\n    assert len('a') == 1\n"})
    shop.swap(*REFACTOR)
    report = shop.verify(predicted=True)
    assert (report["tests"]["counts"]["passed"], report["evidence"]["partial"]) == (2, True)
    assert "shop.py" in shop.read(".forge/atlas.json")
    assert commit_rules(shop.stage()) == ["no-evidence"]


@pytest.mark.parametrize("flags", ["--depe", "--deep --predicted", "--staged --base=x", "--base=x"])
def test_bad_usage(shop, flags):
    assert shop.forge("verify", *flags.split()).returncode == 2


def test_a_failure_is_shown_though_it_cannot_be_recorded(shop):
    shop.swap("shop.py", "sum(items)", "0")
    report = shop.write({".forge": "not a folder"}).verify()
    assert report["tests"]["failing"] == ["tests/test_shop.py::test_total"]
    assert "could not be recorded" in report["incomplete"][0]

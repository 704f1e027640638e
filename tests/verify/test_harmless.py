"""Whole runs in scratch copies: they harm nothing, leave nothing, and say when they cannot run."""

import json
import os
import socket
import subprocess
import sys

import pytest

from forge_hooks.calibrate.session import Calibration, Options
from forge_hooks.verify import borrowed, confine, process, temporary
from tests.scratch import AGENT, fake_token
from tests.verify.test_confine import require

UNGUARDED = "import os\n\n\ndef discard(path):\n    os.remove(path)\n"
GUARDED = """
    import os


    def discard(path):
        if not path.endswith(".tmp"):
            raise ValueError(path)
        os.remove(path)
"""
GUARD_TEST = """
    import os, pytest
    from files import discard

    def test_refuses():
        with pytest.raises(ValueError):
            discard(os.path.expanduser("~/letter"))

    def test_discards(tmp_path):
        (tmp_path / "a.tmp").touch()
        discard(str(tmp_path / "a.tmp"))
        assert not os.listdir(tmp_path)
"""
SERVICE_TEST = """
    import socket, pytest
    from shop import double

    def test_double():
        try:
            socket.create_connection({address!r}).close()
        except OSError:
            pytest.{otherwise}("no database")
        assert double(2) == 4
"""
DOUBLE = ("shop.py", "def total", "def double(n):\n    return n * 2\n\n\ndef total")


@pytest.fixture(params=confine.MECHANISMS.get(sys.platform, {}).values())
def each_mechanism(request, monkeypatch):
    require(request.param)
    monkeypatch.setattr(confine, "MECHANISMS", {sys.platform: {"only": request.param}})


@pytest.fixture
def no_mechanism(monkeypatch):
    monkeypatch.setattr(confine, "MECHANISMS", {})


@pytest.fixture
def letter(home):
    (home / "letter").touch()
    return home / "letter"


@pytest.fixture
def service():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()


def configure(repo, **values):
    repo.commit({".forge/config.json": json.dumps(values)})


def lens(report, name):
    return next(row for row in report["lenses"] if row["name"] == name)


def calibrate(repo, faults=1):
    session = Calibration(Options(commits=0, faults=faults))
    session.run(repo.open())
    return session


def test_a_new_guard_is_tried_without_harm(shop, letter, each_mechanism):
    """Both its mutants and the code from before it delete the letter."""
    shop.commit({"files.py": UNGUARDED})
    report = shop.write({"files.py": GUARDED, "tests/test_f.py": GUARD_TEST}).verify(deep=True)
    assert [lens(report, name)["status"] for name in ("mutation", "new-tests")] == ["PASS"] * 2
    assert letter.exists()


def test_an_old_test_meets_code_that_lost_its_guard(shop, letter, each_mechanism):
    shop.commit({"files.py": GUARDED, "tests/test_f.py": GUARD_TEST})
    shop.write({"files.py": UNGUARDED, "tests/test_f.py": "def test_refuses():\n    assert 1\n"})
    assert "test_refuses fails as it was" in str(shop.verify(deep=True)["findings"])
    assert letter.exists()


def test_calibration_does_no_harm(project, letter):
    project.commit({"files.py": GUARDED, "test_f.py": GUARD_TEST})
    trials = calibrate(project, faults=4).trials
    assert any(trial.tests for trial in trials if trial.fault.kind == "logic-mutation")
    assert letter.exists()


@pytest.mark.parametrize("otherwise", ["fail", "skip"])
def test_a_suite_that_needs_a_service_gets_no_fault(shop, service, otherwise):
    shop.swap(*DOUBLE)
    shop.write({"tests/test_db.py": SERVICE_TEST.format(address=service, otherwise=otherwise)})
    report = shop.verify(deep=True)
    assert (report["status"], lens(report, "coverage")["status"]) == ("INCOMPLETE", "PASS")
    assert "do not pass confined" in lens(report, "mutation")["evidence"]
    shop.commit()
    assert "do not pass confined" in calibrate(shop).incomplete[0]


def test_only_a_person_lifts_confinement(shop, service, monkeypatch):
    shop.swap(*DOUBLE)
    shop.write({"tests/test_db.py": SERVICE_TEST.format(address=service, otherwise="fail")})
    shop.write({".forge/config.json": '{"confine": false}'})
    assert lens(shop.verify(deep=True), "mutation")["status"] == "PASS"
    assert shop.forge("config", "confine", "false", agent=True).returncode == 2
    assert lens(shop.json("verify", "--deep", agent=True), "mutation")["status"] == "INCOMPLETE"
    for name, value in AGENT.items():
        monkeypatch.setenv(name, value)
    shop.git("add", "shop.py", "tests")
    shop.git("commit", "-qm", "double")
    assert "do not pass confined" in calibrate(shop).incomplete[0]


def test_with_no_mechanism_no_fault_is_planted(shop, letter, no_mechanism):
    report = shop.write({"files.py": GUARDED, "tests/test_f.py": GUARD_TEST}).verify(deep=True)
    assert (report["status"], lens(report, "coverage")["status"]) == ("INCOMPLETE", "PASS")
    assert "cannot confine" in lens(report, "mutation")["evidence"]
    assert shop.verify(shop.stage().staged(), force=True)["status"] == "PASS"
    shop.commit()
    assert "cannot confine" in calibrate(shop).incomplete[0]
    assert letter.exists()


@pytest.fixture
def installing(project):
    """Its test command rewrites a package and the Python environment."""
    project.commit({".gitignore": "node_modules\n.venv\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.path / ".venv"])
    project.write({"node_modules/a/index.js": "old", ".venv/note": "old"})
    files = "node_modules/a/index.js .venv/note"
    configure(project, test=f"echo new | tee {files} && grep new .venv/note")
    yield project
    assert [project.read(name) for name in files.split()] == ["old", "old"]


def test_an_install_in_a_copy_is_never_a_failure(installing, each_mechanism):
    has_layers = confine.MECHANISMS[sys.platform]["only"] is confine.namespaces
    status = installing.verify(installing.staged())["status"]
    assert status == ("PASS" if has_layers else "INCOMPLETE")


def test_an_install_that_nothing_can_contain_does_not_run(installing, no_mechanism):
    assert installing.verify(installing.staged())["status"] == "INCOMPLETE"


def test_ignored_files_past_the_bound_are_linked(project, monkeypatch):
    monkeypatch.setattr(borrowed, "MOST_COPIED", 50_000)
    project.commit({".gitignore": "*.bin\n"})
    project.write({f"{name}.bin": b"x" * 20_000 for name in "abcd"})
    is_whole = "[ $(cat *.bin | wc -c) -eq 80000 ]"
    configure(project, test=f"{is_whole} && [ $(find . -name '*.bin' -type f | wc -l) -eq 2 ]")
    assert project.verify(project.staged())["status"] == "PASS"


def test_a_killed_runs_folder_is_swept_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "forge-notes").mkdir()
    code = f"import {temporary.__name__} as t\nwith t.folder() as f: print(f, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as other:
        theirs = other.stdout.readline().strip()
        with temporary.folder():
            assert os.path.isdir(theirs)
        other.kill()
    assert os.path.isdir(theirs)
    with temporary.folder():
        pass
    assert os.listdir(tmp_path) == ["forge-notes"]


FLOOD = """
    import os, sys, time
    print("x" * 99 * 5000, flush=True)
    while os.fstat(1).st_size > 100_000:
        time.sleep(0.01)
"""


def test_a_log_is_bounded_and_what_was_dropped_proves_nothing(shop, monkeypatch):
    monkeypatch.setattr(process, "LARGEST_LOG", 100_000)
    shop.write({"flood.py": FLOOD})
    configure(shop, test="python flood.py", testTimeout=60)
    assert "too much to be read" in str(shop.verify()["incomplete"])
    configure(shop, test="python flood.py && python -m pytest", testTimeout=60)
    # Its report is a file, but may have replaced one that only the dropped output told of.
    assert shop.verify()["status"] == "INCOMPLETE"


def test_a_secret_in_a_tests_id_is_not_stored(shop):
    test = "import os, pytest\n@pytest.mark.parametrize('a', [os.environ['A']])\ndef test(a): 1/0\n"
    shop.write({"tests/test_id.py": test})
    done = shop.forge("verify", "--json", env={"A": fake_token()})
    stored = [path.read_bytes() for path in shop.path.glob(".forge/**/*") if path.is_file()]
    assert done.returncode == 1
    assert fake_token().encode() not in b"".join([done.stdout.encode(), *stored])

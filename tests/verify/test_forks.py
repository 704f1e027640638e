"""A forked pytest must give what a fresh one would."""

import sys
from contextlib import closing
from itertools import count

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.verify.forks import Forks
from forge_hooks.verify.process import Deadline, Log, Timeout, execute
from forge_hooks.verify.variables import variables_for
from forge_hooks.verify.workspace import Workspace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

TEST = "import library, own\ndef test_a():\n    print('loaded by', library.pid)\n    own.check()\n"
LIBRARY = "import os\npid = os.getpid()\n"


@pytest.fixture
def run(tmp_path, repo, monkeypatch):
    """Runs a test of `own.check`, given its body. Returns the exit status and the output."""
    copy, site, logs = tmp_path / "copy", tmp_path / "site", count()
    copy.mkdir()
    site.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site))
    space = Workspace(Snapshot(repo.open()), Config({}), [], str(copy))
    env = variables_for(space) | {"PYTHONDONTWRITEBYTECODE": "1"}

    def run(body, library="", prelude="", timeout=60):
        (site / "library.py").write_text(LIBRARY + library)
        (copy / "test_a.py").write_text(prelude + TEST)
        (copy / "own.py").write_text(f"import os, time\ndef check():\n    {body}\n")
        argv, log = [sys.executable, "-m", "pytest", "-s"], Log(f"{tmp_path}/{next(logs)}.log")
        return execute(argv, str(copy), env, log, timeout, Deadline(), forks.start), log.tail()

    with closing(Forks(space)) as forks:
        yield run


@pytest.mark.parametrize(
    ("files", "is_shared"),
    [
        ({}, True),
        ({"library": "import own"}, False),
        ({"library": "import threading; threading.Timer(0.3, int).start()"}, False),
        ({"prelude": "import os; os.environ['MODE'] = 'test'\n"}, False),
    ],
)
def test_the_project_is_read_anew_and_a_plain_library_is_not(run, files, is_shared):
    runs = [run(body, **files) for body in ("pass", "assert 0", "pass")]
    assert [status for status, _ in runs] == [0, 1, 0]
    loaders = {output.split("loaded by")[1].split()[0] for _, output in runs[1:]}
    assert (len(loaders) == 1) == is_shared


def test_a_crash_or_a_hang_spoils_no_later_run(run):
    assert run("os.kill(os.getpid(), 9)")[0] == -9
    with pytest.raises(Timeout):
        run("time.sleep(60)", timeout=0.2)
    assert run("pass")[0] == 0

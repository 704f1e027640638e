import os
import sys

import pytest

from forge_hooks.core.errors import Incomplete
from forge_hooks.core.process import Child

LOUD_ECHO = """
import sys
sys.stderr.write("warning\\n" * 50_000)
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(line)
"""


@pytest.fixture(params=["our own folder", "another folder"])
def folder(request, tmp_path):
    """Each is served by another way of starting a program."""
    return os.getcwd() if request.param == "our own folder" else str(tmp_path)


def python(code, folder, **options):
    return Child([sys.executable, "-IS", "-c", code], folder, **options)


def test_a_child_runs_in_its_folder_with_an_empty_input(folder):
    code = "import os, sys; sys.stdout.write(os.getcwd() + sys.stdin.read())"
    assert os.path.samefile(python(code, folder).output(), folder)


def test_three_full_pipes_do_not_wait_for_each_other(folder):
    feed = b"a line\n" * 100_000
    assert python(LOUD_ECHO, folder, feed=feed).output(timeout=60) == feed


def test_a_bad_status_is_explained_even_if_the_input_was_not_read(folder):
    child = python("raise SystemExit('fatal: no room')", folder, feed=bytes(1 << 20))
    with pytest.raises(Incomplete, match="failed: fatal: no room"):
        child.output()


def test_a_slow_child_is_ended(folder):
    child = python("import time; time.sleep(600)", folder)
    with pytest.raises(Incomplete, match="did not finish in"):
        child.output(timeout=0.01)
    child.process.wait()
    assert child.process.returncode is not None


def test_a_missing_program_is_named(folder):
    with pytest.raises(Incomplete, match="no-such-program was not found"):
        Child(["no-such-program"], folder)

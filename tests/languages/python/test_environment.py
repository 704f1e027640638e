import base64
import hashlib
import sys

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.languages.python.environment import find_environment


def make(prefix, mark="pyvenv.cfg"):
    (prefix / "lib/python3.12/site-packages").mkdir(parents=True)
    (prefix / "bin").mkdir()
    (prefix / "bin/python").touch()
    (prefix / mark).touch()
    return str(prefix)


def prefix_of(root, folder="", **settings):
    found = find_environment(str(root), Config(settings), folder)
    return found and found.prefix


def test_each_source_wins_over_the_ones_before_it(tmp_path, monkeypatch, home):
    root = tmp_path.resolve() / "project"
    root.mkdir()
    assert prefix_of(root) is None
    (root / "poetry.lock").touch()
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(root)).digest()).decode()[:8]
    monkeypatch.setenv("POETRY_CACHE_DIR", str(home))
    poetry = make(home / f"virtualenvs/shop-{digest}-py3.12")
    assert prefix_of(root) == poetry
    monkeypatch.setenv("CONDA_PREFIX", conda := make(tmp_path / "conda", "conda-meta"))
    assert prefix_of(root) == conda
    monkeypatch.setenv("VIRTUAL_ENV", active := make(tmp_path / "active"))
    assert prefix_of(root) == active
    top, inner = make(root / ".venv"), make(root / "api/venv")
    assert (prefix_of(root), prefix_of(root, "api/src")) == (top, inner)
    assert prefix_of(root, python=f"{conda}/bin/python") == conda
    assert prefix_of(root, python="api/venv") == inner
    with pytest.raises(BadInput, match="gone/python"):
        prefix_of(root, python="gone/python")


def test_under_pre_commit_the_hooks_own_environment_is_passed_over(tmp_path, monkeypatch):
    hook, active = make(tmp_path / "hook"), make(tmp_path / "active")
    monkeypatch.setenv("PRE_COMMIT", "1")
    monkeypatch.setenv("VIRTUAL_ENV", hook)
    monkeypatch.setenv("PATH", f"{hook}/bin:{sys.prefix}/bin")
    assert prefix_of(tmp_path) is None
    monkeypatch.setenv("PATH", f"{hook}/bin:{active}/bin")
    assert prefix_of(tmp_path) == active


def test_a_real_environment_is_read_as_its_interpreter_sees_it(repo):
    repo.run(sys.executable, "-m", "venv", "--without-pip", ".venv")
    found = find_environment(str(repo.path), Config({}))
    said = repo.run(found.python, "-c", "import site; print(site.getsitepackages()[0])").stdout
    assert (found.site_packages, found.version) == ([said.strip()], sys.version_info[:2])
    repo.write({f"{said.strip()}/a.pth": f"import os\n{repo.path}\n"})
    assert found.import_path == [said.strip(), str(repo.path)]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.languages.python.manifest import READERS, declared_in

PYPROJECT = """
[project]
name = "shop"
keywords = ["not-this"]
dependencies = ["A_b[x]>=1; os_name == 'nt'"]
optional-dependencies = {extra = ["c @ https://example.invalid/c.zip"]}
[dependency-groups]
dev = ["d"]
[tool.poetry.group.test.dependencies]
e = "1.0"
"""


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("pyproject.toml", PYPROJECT, "a-b c d e"),
        ("requirements/dev.in", "\ufeffA==1 \\\r\n --hash=x\r\n# no\r\n-r b.txt\r\nc # why", "a c"),
        ("dev-requirements.txt", "-e git+https://h/x.git#egg=a\ngit+https://h/o/b.git@v1", "a b"),
        ("setup.cfg", "[options]\ninstall_requires =\n a\n[options.extras_require]\nx = b", "a b"),
        ("tox.ini", "[testenv]\ndeps =\n py311: a>1\ncommands = b", "a"),
        ("setup.py", "NEEDS = ['a>=1']\nsetup(description='not this one')", "a"),
        ("Pipfile", "[packages]\na = '*'\n[dev-packages]\nb = '*'", "a b"),
        ("Pipfile.lock", '{"_meta": {"x": 1}, "default": {"a": {}}}', "a"),
        ("uv.lock", '[[package]]\nname = "a"\n', "a"),
        ("environment.yml", "dependencies:\n  - forge::a=1\n  - pip:\n    - b==2\n", "a b"),
        ("notes.txt", "a", ""),
    ],
)
def test_each_format(path, text, names):
    assert declared_in(path, text.encode()) == set(names.split())


def test_a_damaged_manifest_still_declares_its_packages():
    assert "flask" in declared_in("pyproject.toml", b'dependencies = ["Flask"')


@given(st.sampled_from(sorted(READERS)), st.binary() | st.text('[]="a\n {}:,').map(str.encode))
def test_any_content_gives_normalized_names(path, content):
    assert all(name == name.lower() and "_" not in name for name in declared_in(path, content))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("setup.cfg", "[options]\ninstall_requires\n  flask\n"),
        ("setup.py", "needs = ['flask']; x = " + "1+" * 20_000 + "1"),
        ("setup.py", "needs = ['flask']; pattern = '\\d'"),
    ],
    ids=range(3),
)
def test_a_manifest_that_upsets_its_parser_is_read_in_silence(path, text, recwarn):
    assert "flask" in declared_in(path, text.encode())
    assert not recwarn.list

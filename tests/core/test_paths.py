import pytest

from forge_hooks.core.paths import matches


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("vendor", "a/vendor/x.py", "vendored.py"),
        ("/vendor/", "vendor/x.py", "a/vendor/x.py"),
        ("*_pb2.py", "a/b_pb2.py", "a/b.py"),
        ("src/**/gen", "src/gen/x.py", "lib/src/gen/x.py"),
        ("./a/b.py", "a/b.py", "a/b.pyi"),
    ],
)
def test_globs(pattern, yes, no):
    assert matches(yes, [pattern])
    assert not matches(no, [pattern])

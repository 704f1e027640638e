from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.languages.python.newer import in_older_syntax
from forge_hooks.languages.python.parse import parse_as_ours

PIECES = [
    "def f[T,\n*U](a): ...\n", "type A[T] = B\n", "lazy import a\n", "except A, B:\n",
    'f"{a["b"]}"', 't"""{\na}\n"""', 'f"{', "(", ")", "[", '"', " ", "\n", "é",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_the_line_after_any_code_stays_where_it_was(code):
    older, _ = in_older_syntax(f"{code}\nmarker\n", parse_as_ours)
    before, found, _ = older.partition("marker")
    assert not found or before.count("\n") == code.count("\n") + 1

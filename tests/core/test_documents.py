import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core.documents import (
    Malformed,
    OverLimit,
    check_version,
    load_ini,
    load_json,
    load_toml,
    load_yaml,
)
from forge_hooks.core.errors import BadInput

VALUES = st.recursive(
    st.none() | st.integers() | st.text('/*",]\\ \né'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("/*,}"), inner),
    max_leaves=10,
)
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@given(VALUES)
def test_comments_and_trailing_commas_change_no_value(value):
    text = f'// "head\n[/* a, ] */ {json.dumps(value)}, // tail\n]'
    assert load_json(text.encode("utf-8-sig"), "f", comments=True) == [value]


@pytest.mark.parametrize(
    ("load", "text"),
    [(load_json, '{\n"a": ,}'), (load_toml, "a = 1\nb ="), (load_yaml, "a: 1\nb: c: d")],
)
def test_a_fault_is_named_with_its_line(load, text):
    with pytest.raises(Malformed, match=r"^f:2: not valid"):
        load(text.encode(), "f")


@pytest.mark.parametrize(
    ("load", "text"),
    [
        (load_json, "[" * 101 + "]" * 101),
        (load_json, "[" * 100_000),
        (load_toml, "a = " + "[" * 5000),
        (load_yaml, "[" * 100_000),
        (load_yaml, ALIASES),
        (load_json, "9" * 5000),
        (load_toml, "a = " + "9" * 5000),
        (load_yaml, "&a [*a]"),
    ],
    ids=range(8),
)
def test_a_document_past_a_limit_is_refused(load, text):
    with pytest.raises(OverLimit, match="limit"):
        load(text.encode(), "f")


def test_a_document_at_the_limit_is_read():
    assert load_json(b"[" * 100 + b"]" * 100, "f")
    assert load_yaml(b"a: &x [1]\nb: *x", "f") == {"a": [1], "b": [1]}


@pytest.mark.parametrize("tag", ["bool", "int", "timestamp"])
def test_a_value_that_does_not_fit_its_tag_is_malformed(tag):
    with pytest.raises(Malformed, match="tag"):
        load_yaml(f"a: !!{tag}".encode(), "f")


def test_ini_keys_are_folded_and_may_be_bare():
    text = b"\xef\xbb\xbf[tool:pytest]\r\nAddOpts = -q\r\nbare\r\n"
    assert load_ini(text, "f") == {"tool:pytest": {"addopts": "-q", "bare": ""}}
    with pytest.raises(Malformed, match="f:2:"):
        load_ini(b"\nkey = 1\n", "f")


@pytest.mark.parametrize(("found", "advice"), [(2, "upgrade"), (None, "must"), ("1", "must")])
def test_an_upgrade_is_advised_only_where_it_would_help(found, advice):
    with pytest.raises(BadInput, match=advice):
        check_version(found, 1, "design.json")

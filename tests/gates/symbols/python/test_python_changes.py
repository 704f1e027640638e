"""The gate judges the change's own bytes, and the untouched users of what it removes."""

import pytest

from forge_hooks.core.change import Change
from forge_hooks.gates import floor
from forge_hooks.languages.python import ty

RATES = """
    import json
    def lookup(region, strict=False):
        return json.dumps(region)
    class Cart:
        def total(self): ...
        def __init__(self): self.items = []
"""
USER = """
    import tool
    from shop.rates import Cart, lookup
    from shop import extras
    def run(cart: Cart):
        return cart.items, cart.total(), lookup(1, strict=True)
"""
BASE = {
    "shop/__init__.py": "from .rates import *\n",
    "shop/rates.py": RATES,
    "shop/extras.py": "size = 1\n",
    "shop/user.py": USER,
    "far.py": "import shop\nshop.lookup(1)\n",
    "tool.py": "kind = 2\n",
}


def test_users_of_removed_things_are_reported_in_untouched_files(repo, symbols):
    repo.commit(BASE)
    cases = [
        (
            {"shop/rates.py": RATES.replace("lookup", "find")},
            [
                "far.py:2 error missing-attribute lookup",
                "shop/user.py:2 error missing-import lookup",
            ],
        ),
        (
            {"shop/rates.py": RATES.replace("total", "sum")},
            ["shop/user.py:5 error missing-attribute total"],
        ),
        (
            {"shop/rates.py": RATES.replace(", strict=False", "")},
            ["shop/user.py:5 error unknown-keyword strict"],
        ),
        (
            {"shop/rates.py": RATES.replace("import json", "")},
            ["shop/rates.py:2 error undefined-name json"],
        ),
        (
            {"shop/rates.py": RATES.replace("items", "rows")},
            ["shop/user.py:5 error missing-attribute items"],
        ),
        ({"shop/extras.py": None}, ["shop/user.py:3 error missing-import extras"]),
        ({"tool.py": None}, ["shop/user.py:1 error missing-module tool"]),
        ({"shop/rates.py": "from .moved import Cart, lookup\n", "shop/moved.py": RATES}, []),
        ({"shop/rates.py": None, "shop/rates/__init__.py": RATES}, []),
    ]
    for edit, expected in cases:
        repo.stage(edit)
        assert symbols() == expected
        repo.git("reset", "-q", "--hard")


def test_a_moved_file_loses_its_relative_imports(repo, symbols):
    code = "from .extras import size\n"
    repo.commit(BASE | {"shop/a.py": code})
    repo.stage({"shop/a.py": None, "shop/inner/a.py": code})
    assert symbols() == ["shop/inner/a.py:1 error missing-module .extras"]


def test_a_caller_staged_without_its_callee(repo, symbols, install):
    install({"editable.pth": f"{repo.path}\n"})
    repo.commit(BASE)
    caller = "from shop.extras import fresh\nimport shop.new\nimport top\nimport shop.sub.deep\n"
    repo.stage({"a.py": caller})
    repo.write(
        {"shop/extras.py": "fresh = 1\n", "shop/new.py": "", "top.py": "", "shop/sub/deep.py": ""}
    )
    assert symbols() == [
        "a.py:1 error missing-import fresh",
        "a.py:2 error missing-module shop.new",
        "a.py:3 error missing-module top",
        "a.py:4 error missing-module shop.sub",
    ]
    assert [f.fix.split(",")[0] for f in symbols.findings[:3]] == [
        "stage shop/extras.py", "stage shop/new.py", "stage top.py",
    ]  # fmt: skip
    assert symbols(Change.worktree(repo.open())) == []


def test_a_worktree_is_not_judged_by_the_checkout_that_is_installed(
    repo, symbols, install, monkeypatch
):
    install({"editable.pth": f"{repo.path}/libs/tax\n{repo.path}/.venv/vendored\n"})
    monkeypatch.setenv("VIRTUAL_ENV", str(repo.path / ".venv"))
    repo.commit({"libs/tax/rates.py": "old = 1\n", ".venv/vendored/tool.py": "run = 1\n"})
    caller = "import rates, tool\nrates.new, tool.run\nrates.old, tool.nope\n"
    linked = repo.worktree("../linked").stage({"libs/tax/rates.py": "new = 1\n", "a.py": caller})
    assert [finding for finding in symbols(linked.staged()) if " error " in finding] == [
        "a.py:3 error missing-attribute nope",
        "a.py:3 error missing-attribute old",
    ]


def test_the_work_tree_neither_hides_a_fault_nor_adds_one(repo, symbols):
    repo.commit(BASE)
    good, bad = "import shop\nshop.lookup\n", "import shop\nshop.nope\n"
    repo.stage({"a.py": good, "b.py": bad, "c.py": bad})
    repo.write({"a.py": bad, "b.py": good, "c.py": None, "shop/rates.py": None})
    assert symbols() == [
        "b.py:2 error missing-attribute nope",
        "c.py:2 error missing-attribute nope",
    ]


def test_a_range_whose_tip_is_not_checked_out(repo, symbols):
    repo.commit(BASE)
    repo.git("checkout", "-qb", "topic")
    repo.commit({"src/new/__init__.py": "one = 1\n", "src/new/a.py": "from new import one, two\n"})
    repo.git("checkout", "-q", "main")
    assert symbols(Change.range(repo.open(), "main", "topic")) == [
        "src/new/a.py:1 error missing-import two"
    ]


def test_a_whole_tree(repo, symbols):
    repo.commit(
        BASE | {"a.py": "import shared, lone\nshared.go(nope)\n", "b.py": "import shared\n"}
    )
    assert symbols(Change.tree(repo.open())) == [
        "a.py:1 error undeclared-package lone",
        "a.py:2 error undefined-name nope",
    ]


def test_a_merge_in_which_one_side_removes_what_the_other_starts_to_use(repo, symbols):
    repo.commit(BASE)
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": "from shop.extras import size\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"shop/extras.py": "length = 1\n"})
    for ours, theirs in (("main", "topic"), ("topic", "main")):
        repo.git("checkout", "-qf", ours)
        repo.git("merge", "-q", "--no-commit", theirs)
        assert symbols() == ["a.py:1 error missing-import size"]


def test_each_project_of_a_monorepo_has_its_own_environment(repo, symbols):
    for project, name in (("one", "old"), ("two", "new")):
        repo.write({
            f"{project}/.venv/pyvenv.cfg": "",
            f"{project}/.venv/lib/python3.12/site-packages/vendor.py": f"{name} = 1\n",
            f"{project}/requirements.txt": "vendor\n",
            f"{project}/app.py": "from vendor import new\n",
        })  # fmt: skip
    repo.stage({".gitignore": ".venv\n"})
    assert symbols() == ["one/app.py:1 error missing-import new"]


def test_the_command_leaves_nothing_behind(repo, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    repo.commit(BASE)
    repo.stage({"a.py": "import shop\nshop.lokup(1)\n"}).write({"loose.py": ""})
    status = repo.git("status", "--porcelain", "--ignored")
    done = repo.forge("symbols", cwd="shop", env={"TMPDIR": str(scratch)})
    assert done.returncode == 1
    assert "did you mean lookup?" in done.stdout
    assert repo.git("status", "--porcelain", "--ignored") == status
    assert not list(scratch.iterdir())


def test_ty_is_asked_only_about_what_the_source_does_not_show(repo, symbols, monkeypatch):
    repo.commit(BASE)
    monkeypatch.setattr(ty, "OPTIONS", ("--no-such-option",))  # any answer of its is now a failure
    evident = """
        import os.path, textwrap
        from shop import extras
        from shop.rates import Cart, lookup
        def run(given):
            given.total = extras.size
            return textwrap.fill(given.strip(), width=1), lookup(1, strict=True), Cart().total()
    """
    repo.stage({"a.py": evident})
    assert symbols() == []
    for use in ("textwrap.fil", "extras.siz", "Cart().sum()", "lookup(1, loose=1)", "[].nope"):
        repo.stage({"a.py": f"{evident}    {use}\n"})
        assert floor.judge(repo.staged(), ["symbols"]).incomplete, use


def test_a_star_import_passes_on_the_submodules_of_a_package(repo, symbols):
    repo.commit({
        "top/__init__.py": "from .inner import *\n",
        "top/inner/__init__.py": "from .part import size\n",
        "top/inner/part.py": "size = 1\n",
    })  # fmt: skip
    repo.stage({"a.py": "from top import part, parts\n"})
    assert symbols() == ["a.py:1 error missing-import parts"]


def test_a_settings_file_that_its_tool_runs(repo, symbols):
    repo.stage({"jupyter_server_config.py": "c.port = 1\n", "a.py": "c.port = 1\n"})
    assert symbols() == [
        "a.py:1 error undefined-name c",
        "jupyter_server_config.py:1 warning undefined-name c",
    ]


DEPRECATING = """
def kept(): ...
def dropped(): ...
def __getattr__(name):
    import warnings
    if name in {"old", "older"}:
        return kept
    elif name == "oldest":
        return kept
    raise AttributeError(name)
"""
ASKING = """
import shop.rates as prices
from shop import rates
from shop.rates import kept, old, invented
rates.oldest, rates.__file__, rates.made_up
prices.dropped
"""


def test_a_getattr_that_spells_out_its_names_hides_no_others(repo, symbols):
    repo.commit({"shop/__init__.py": "", "shop/rates.py": DEPRECATING})
    repo.stage({"use.py": ASKING})
    assert symbols() == [
        "use.py:3 error missing-import invented",
        "use.py:4 error missing-attribute made_up",
    ]
    repo.commit()
    repo.stage({"shop/rates.py": DEPRECATING.replace("dropped", "other")})
    assert symbols() == ["use.py:5 error missing-attribute dropped"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"old", "older"}', "dir(warnings)"),
        ('name == "oldest"', "name.islower()"),
        ("import warnings", "name = name[:3]"),
        ("raise AttributeError(name)", "return None"),
        ("raise AttributeError(name)", "else: return None"),
        ("def __getattr__", "@kept\ndef __getattr__"),
    ],
)
def test_any_other_getattr_may_serve_any_name(repo, symbols, old, new):
    repo.commit({"shop/__init__.py": "", "shop/rates.py": DEPRECATING.replace(old, new)})
    repo.stage({"use.py": ASKING})
    assert symbols() == []


@pytest.mark.parametrize("name", ["two\nlines.py", "caf\udce9.py", "odd\nfolder/use.py"])
def test_a_file_is_checked_whatever_its_name(repo, name):
    repo.commit({"prices.py": "def rate():\n    return 1\n"})
    assert (
        repo.stage({name: "from prices import rate\nrate.__name__\n"}).json("symbols")["findings"]
        == []
    )
    [finding] = repo.stage({name: "from prices import vat\n"}).json("symbols")["findings"]
    assert (finding["rule"], finding["severity"]) == ("missing-import", "error")


@pytest.mark.parametrize(("name", "status"), [("rate", "PASS"), ("vat", "FAIL")])
def test_a_module_that_a_sparse_checkout_leaves_out_is_still_read(repo, name, status):
    repo.commit({"shop/__init__.py": "", "shop/prices.py": "def rate():\n    return 1\n"})
    repo.git("sparse-checkout", "set", "elsewhere")
    repo.write({"app.py": f"from shop import prices\n\nprices.{name}()\n"}).git("add", "app.py")
    assert repo.json("symbols")["status"] == status

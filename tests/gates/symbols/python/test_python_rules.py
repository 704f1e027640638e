"""Each sample marks what must be reported: `#! rule symbol` is an error, `#?` a warning."""

LIBRARY = {
    "pyproject.toml": """
        [project]
        name = "shop"
        dependencies = ["PyYAML>=6", "vendor", "docker", "google-cloud-storage"]
        [project.optional-dependencies]
        images = ["Pillow"]
    """,
    ".gitignore": "_version.py\n",
    "docker/Dockerfile": "FROM scratch\n",
    "src/shop/__init__.py": "",
    "src/shop/_speedups.pyx": "",
    "src/shop/legacy.py": "import oldfriend\n",
    "src/shop/made.py": "globals().update(red=1)\n",
    "src/shop/patch.py": "from shop import rates\nrates.patched = 1\n",
    "src/shop/rates.py": """
        from dataclasses import dataclass
        from typing import overload

        def lookup_rates(region, strict=False): ...
        def keeping(function: "F") -> "F": return function
        @overload
        def pick(key: int) -> int: ...
        @overload
        def pick(key: str, default: str) -> str: ...
        def pick(key, default=None): return key

        @dataclass
        class Price:
            amount: int

        class Cart:
            def __init__(self, owner=None): self.items = []
            def total(self, tax=0): ...

        class Unrelated:
            def checkout(self): ...
    """,
}
INSTALLED = {
    "vendor/__init__.py": """
        class Meta(type): ...
        class Model(metaclass=Meta): ...
        class Client:
            def get(self, url, timeout=1): ...
    """,
    "vendor/fast.cpython-311-x86_64-linux-gnu.so": "",
    "vendor/wrapped.py": "from vendor.fast import *\n",
    "vendor-1.0.dist-info/METADATA": "Requires-Dist: indirect>=1\n",
    "vendor-1.0.dist-info/RECORD": "vendor/__init__.py,,\nunguessable.py,,\n",
    "unguessable.py": "",
    "indirect.py": "",
    "stray.py": "",
}
SAMPLES = {
    "names": """
        import builtins
        from typing import Literal
        print(early)  #! undefined-name early
        early = 1
        def remember():
            global cache
            cache = [last := n for n in range(3)]
            return cache, last, __file__, WindowsError, later
        def leak(kind: Literal["big"], cart: "Basket"):  #? undefined-name Basket
            [item for item in cache]
            return item  #! undefined-name item
        def count(rows):
            for row in rows:
                total += row  #! undefined-name total
        def fetch(key=(unset := object())):
            return key is unset
        class Box:
            size = 1
            sizes = [n for n in range(size)]
            def grow(self):
                return size  #! undefined-name size
        def loop(rows):
            for row in rows:
                if row:
                    print(previous)
                previous = row
            match rows:
                case [first, *rest] | {"a": first, **rest}:
                    return first, rest
        later = "é", f"{missing}"  #! undefined-name missing
        builtins.injected = 1
        print(injected)  #? undefined-name injected
    """,
    "stars": """
        from shop.rates import *
        lookup_rates(1)
        lookup_rate(1)  #! undefined-name lookup_rate
    """,
    "hosted": "get_ipython().run_line_magic('run', 'a.py')\nplot()  #? undefined-name plot\n",
    "prose": """
        "Rewrites get_ipython() and exec(code)."
        # globals().update(names) would hide a fault.
        plot()  #! undefined-name plot
    """,
    "unknown_stars": "from yaml import *\nsafe_load('')\n",
    "imports": """
        import json.decodr  #! missing-module json.decodr
        import shop._speedups, vendor.fast, google.cloud.storage, yaml, PIL.Image, oldfriend
        import unguessable, tomllib, docker
        import shop.helpers  #! missing-module shop.helpers
        import vendor.extras  #! missing-module vendor.extras
        import pyshop_utils  #! undeclared-package pyshop_utils
        import stray  #! undeclared-package stray
        import indirect  #? undeclared-package indirect
        from ._version import version  #? missing-module ._version
        from .helpers.deep import thing  #! missing-module .helpers
        from .made import red
        from vendor.wrapped import compiled
        from typing import override  #! missing-import override
        from .rates import (
            Cart,
            lookup_rate,  #! missing-import lookup_rate
        )
        docker.from_env()
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            import vendorcore  #? undeclared-package vendorcore
    """,
    "attributes": """
        import json, os, sys, vendor
        from pathlib import Path
        from shop import rates
        from shop.rates import Cart
        json.parse("")  #! missing-attribute parse
        os.path.joinall()  #! missing-attribute joinall
        vendor.connect()  #! missing-attribute connect
        rates.patched, sys.frozen, sys._MEIPASS, os.startfile, os.sys
        def use(given: Cart):
            cart = Cart()
            client = vendor.Client()
            path = Path()
            cart.checkout()  #! missing-attribute checkout
            client.fetch()  #! missing-attribute fetch
            path.read_all()  #! missing-attribute read_all
            cart.colour  #! missing-attribute colour
            given.vanish()  #! missing-attribute vanish
            cart.hook = print
            cart.hook()
        class Base:
            def run(self):
                self.from_subclass(), self.from_sibling()
                self.checkout()  #! missing-attribute checkout
        class Sibling:
            def from_sibling(self): ...
        class Child(Base, Sibling):
            def from_subclass(self): ...
        class Bag:
            def fill(self, **values):
                self.__dict__.update(values)
                self.anything()
        class Order(vendor.Model):
            def label(self): return self.get_status_display()
        class Made:
            def run(self): self.form()
        Ready = type("Ready", (Made,), {"form": print})
        class LonelyMixin:
            def run(self): self.render()  #? missing-attribute render
            def save(self): return super().save(), type(self).load
            def load(self): ...
    """,
    "keywords": """
        import vendor
        from shop.rates import Cart, Price, lookup_rates, pick
        lookup_rates(1, stict=True)  #! unknown-keyword stict
        Cart(user=1)  #! unknown-keyword user
        Cart().total(vat=1)  #! unknown-keyword vat
        Price(1, currency="EUR")  #! unknown-keyword currency
        vendor.Client().get("", retries=1)  #! unknown-keyword retries
        sorted([], descending=True)  #! unknown-keyword descending
        pick(1, fallback=2)  #! unknown-keyword fallback
        pick(1.5, default=2), lookup_rates(1, strict=True)
        class Shape:
            def __init__(self): super().__init__(cooperative=True)
            def draw(self): self.paint(colour=1)
            def paint(self): ...
        class Circle(Shape):
            def paint(self, colour=None): ...
    """,
    "guards": """
        import contextlib, json, sys
        try:
            import ujsonn  #? undeclared-package ujsonn
            from json import fast
        except ImportError:
            from json import slow
        try:
            text = unicode
        except NameError:
            text = str
        with contextlib.suppress(AttributeError):
            json.one()
        if hasattr(json, "two"):
            json.two()
        if sys.version_info < (3,):
            long(1)
        if str is bytes:
            unichr(1)
        try:
            print("working")
            json.three()  #! missing-attribute three
        except Exception:
            report()  #! undefined-name report
        json.four()  # type: ignore[attr-defined]
        json.five()  # ty: ignore
        six()  # noqa
        seven()  # noqa: F821
        eight()  # noqa: E501  #! undefined-name eight
    """,
    "newer": """
        import json
        type Pair[T] = tuple[T, Later]
        class Later[T: (int, str)]:
            def get[U](self, key: T) -> U:
                try:
                    return f"{json.dumps("a")} {nowhere}"  #! undefined-name nowhere
                except KeyError, IndexError:
                    return json.parse(t"{key}")  #! missing-attribute parse
    """,
    "script": """
        # /// script
        # dependencies = ["httpx"]
        # ///
        import httpx
        from shop.rates import nothing  #! missing-import nothing
    """,
}


def test_each_rule_reports_what_is_marked_and_nothing_else(repo, symbols, install, marked):
    install(INSTALLED)
    repo.commit(LIBRARY)
    files = {f"src/shop/{name}.py": sample for name, sample in SAMPLES.items()}
    repo.stage(files)
    assert sorted(symbols()) == marked(files)
    fixes = {finding.symbol: finding.fix for finding in symbols.findings}
    assert fixes["stict"] == "did you mean strict?"
    assert fixes["json.decodr"] == "did you mean decoder?"


def test_with_no_environment_only_installed_code_goes_unchecked(repo, symbols):
    repo.commit(LIBRARY)
    code = """
        import ast, vendor, zorbulate
        from typing import override
        from shop.rates import lookup_rate
        vendor.connect(), ast.Num, ast.Numeral
    """
    repo.stage({"src/shop/new.py": code})
    assert [row for row in symbols() if " error " in row] == [
        "src/shop/new.py:1 error undeclared-package zorbulate",
        "src/shop/new.py:3 error missing-import lookup_rate",
        "src/shop/new.py:4 error missing-attribute Numeral",
    ]
    assert symbols.findings[1].fix == "did you mean lookup_rates?"


def test_a_comment_that_an_agent_has_just_added_is_a_warning(repo, symbols, monkeypatch):
    repo.stage({"a.py": "import os\none()  # noqa\nos.two()  # ty: ignore\n"})
    assert symbols() == []
    monkeypatch.setenv("CLAUDECODE", "1")
    assert symbols() == [
        "a.py:2 warning undefined-name one",
        "a.py:3 warning missing-attribute two",
    ]


def test_old_faults_and_test_inputs_do_not_block(repo, symbols):
    repo.commit({"a.py": "import os\nos.nope()\nhost.run()\n"})
    repo.stage(
        {"a.py": "import os\nos.nope()\nhost.run()\nhost.stop()\n", "tests/data/b.py": "x\n"}
    )
    assert symbols() == [
        "a.py:4 warning undefined-name host",
        "tests/data/b.py:1 warning undefined-name x",
    ]


def test_an_attribute_that_old_code_relies_on_does_not_block(repo, symbols, install):
    install({"vendor.py": ""})
    old = "import vendor\nclass A:\n    def run(self):\n        self.hook()\n"
    repo.commit({"a.py": old, "b.py": "import vendor\nvendor.plugin()\n"})
    repo.stage({"a.py": f"{old}        self.hook(1)\nvendor.plugin()\n"})
    assert symbols() == [
        "a.py:5 warning missing-attribute hook",
        "a.py:6 warning missing-attribute plugin",
    ]


def test_files_as_people_save_them(repo, symbols):
    code = "import os\ns = 'é'; os.nope()\n"
    files = {
        "bom.py": b"\xef\xbb\xbf\n" + code.encode(),
        "crlf.py": f"\n{code}".replace("\n", "\r\n").encode(),
        "latin.py": f"# coding: latin-1\n{code}".encode("latin-1"),
        "-odd $name: é [1].py": f"\n{code}".encode(),
    }
    repo.stage(files)
    assert symbols() == [f"{name}:3 error missing-attribute nope" for name in sorted(files)]


def test_the_project_can_neither_configure_ty_nor_get_code_run(repo, symbols, install, monkeypatch):
    install({"hook.pth": "import pathlib; pathlib.Path('ran').touch()\n"})
    for program in (".venv/bin/python", ".venv/bin/ty"):
        repo.write({program: f"#!/bin/sh\ntouch {repo.path}/ran\n"})
        (repo.path / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(repo.path / ".venv/bin"), prepend=":")
    repo.stage({"ty.toml": "[src]\nexclude = ['*.py']\nnonsense\n", "a.py": "import os\nos.nope\n"})
    assert symbols() == ["a.py:2 error missing-attribute nope"]
    assert not (repo.path / "ran").exists()


def test_a_named_environment_that_is_absent_is_said_and_the_rest_still_runs(repo, symbols):
    repo.stage({".forge/config.json": '{"python": "gone/bin/python"}', "a.py": "nope\n"})
    assert symbols() == [
        "None:None warning no-environment None",
        "a.py:1 error undefined-name nope",
    ]


def test_projects_in_one_change_do_not_lend_each_other_their_modules(repo, symbols):
    repo.commit({"pyproject.toml": '[project]\nname = "shop"\ndependencies = ["build"]\n'})
    files = {"tests/demo/pyproject.toml": "", "tests/demo/build.py": ""}
    files["tests/conftest.py"] = "from build import ProjectBuilder\n"
    for name in ("api", "web"):
        files[f"{name}/pyproject.toml"] = ""
        files[f"{name}/src/app/__init__.py"] = f"def run_{name}(): ...\n"
        files[f"{name}/tests/test_app.py"] = f"from app import run_{name}, stop\n"
    repo.stage(files)
    assert symbols() == [
        f"{name}/tests/test_app.py:1 error missing-import stop" for name in ("api", "web")
    ]

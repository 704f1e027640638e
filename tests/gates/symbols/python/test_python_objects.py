"""Calls, coroutines and the attributes of values. `#! rule symbol` is an error, `#?` a warning."""

import pytest

SHOP = {
    "requirements.txt": "vendor\ndjango\ncodes\npydantic\n",
    "shop/__init__.py": "from .Till import Till\n",
    "shop/Till.py": "import os\nclass Till: ...\n",
    "shop/store.py": """
        import json
        from dataclasses import dataclass
        from enum import Enum

        class Status(Enum):
            OPEN = 1

        @dataclass
        class Order:
            number: int
            total: int = 0

        class Store:
            def __init__(self): self.orders = {}
            def get(self, number) -> Order: ...
            def save(self, order, *, notify=False): ...
            def list_open_orders(self): ...
            def close(self) -> None: ...
            @property
            def size(self) -> int: ...
            async def load(self) -> Order: ...

        class Cached(Store):
            def evict(self): ...
            def close(self, flush=False) -> None: ...

        def tax(amount, rate): ...
    """,
}
INSTALLED = {
    "pydantic/__init__.py": """
        from typing import TYPE_CHECKING
        class Meta(type): ...
        class Model(metaclass=Meta):
            def dump(self): ...
            if not TYPE_CHECKING:
                def __getattr__(self, name): ...
    """,
    "vendor/py.typed": "",
    "vendor/__init__.py": """
        class Meta(type): ...
        class Record(metaclass=Meta): ...
        class Response:
            status_code = 200
            def __setstate__(self, state):
                for name in state: setattr(self, name, state[name])
        class Streamed(Response):
            def chunks(self): ...
    """,
    "vendor/mail.py": "",
    "vendor/testing.py": "from vendor import mail\nmail.outbox = []\n",
    "vendor/orm.py": "class DeclarativeBase:\n    def __init__(self, **values): ...\n",
    "codes.py": """
        class Table:
            def get(self, name): ...
        codes = Table()
        for name in ["ok"]: setattr(codes, name, 200)
    """,
    "vendor/_fast.pyi": "def __getattr__(name): ...\n",
    "vendor/curl.py": "from vendor._fast import *\n",
}
SAMPLES = {
    "arguments": """
        import functools, os, unittest
        from shop.store import Order, Store, tax
        def use(store: Store, values, row):
            tax(1)  #! wrong-arguments tax
            tax(1, 2, 3)  #! wrong-arguments tax
            tax(1, 2, rate=3)  #! wrong-arguments tax
            store.save(1, True)  #! wrong-arguments save
            Store().get()  #! wrong-arguments get
            Store(1).get(1)  #! wrong-arguments Store
            Order()  #! wrong-arguments Order
            os.getcwd(".")  #! wrong-arguments getcwd
            print("é", tax(1))  #! wrong-arguments tax
            tax(*values), tax(**values), store.close(True), unittest.SkipTest()
            try:
                tax()
            except TypeError:
                pass
        def test(self):
            self.assertRaises(TypeError, lambda: tax())
            with self.assertRaises(Exception):
                tax()
            self.assertRaises(ValueError, lambda: tax())  #! wrong-arguments tax
        class Timed(Store):
            def __init__(self): super().__init__(clock=1)
        class Clocked(Store):
            def __init__(self, clock): ...
        class Late(Clocked):
            def __init__(self): super().__init__()  #! wrong-arguments __init__
        class Maker:
            def __init__(self, size): ...
            @classmethod
            def empty(cls): return cls()
            @classmethod
            def full(cls): return cls(1, 2)  #! wrong-arguments cls
        class Small(Maker):
            def __init__(self): ...
        class Both(Timed, Clocked): ...
        def supply(function):
            return functools.wraps(function)(lambda: function(1))
        @supply
        def supplied(value): ...
        supplied()
    """,
    "not_callable": """
        import datetime, os
        from shop.store import Store
        datetime(2020, 1, 1)  #! not-callable datetime
        os.environ("HOME").strip()  #! not-callable environ
        Store().size()  #! not-callable size
        class Job:
            handler = None
            def __init__(self, strict):
                self.error = 0
                self.error = strict and ValueError
            def run(self): self.handler(), self.error()
    """,
    "loose_annotations": """
        class Base: ...
        class Model(Base): ...
        class KeyModel(Base):
            def build_input(self): ...
        class Stranger:
            def greet_user(self): ...
        def get_model(name) -> Model: return globals()[name]()
        def new_model() -> Model: return Model()
        def rewriter() -> tuple[str, int]: return lambda text: text, 0
        def title() -> str: return "a"
        model = get_model("KeyModel")
        model.build_input()
        model.greet_user()  #! missing-attribute greet_user
        new_model().build_input()  #! missing-attribute build_input
        rewrite, _ = rewriter()
        rewrite("a")
        text = title()
        text()  #! not-callable text
    """,
    "coroutines": """
        import asyncio
        from shop.store import Order, Store
        async def use(store: Store) -> Order:
            store.load()  #! missing-await load
            order = store.load()
            print(order.total)  #! missing-await load
            await store.close()  #! not-awaitable close
            await store.load  #! not-awaitable load
            pending = store.load()
            await asyncio.gather(pending, asyncio.create_task(store.load()))
            return store.load()  #! missing-await load
        def double(number): return number * 2
        def passed_on(store): return store.load()
        async def wait(store):
            await passed_on(store), await double(1)  #! not-awaitable double
        def start(store: Store):
            return store.load()
    """,
    "typing_only": """
        from __future__ import annotations
        from typing import TYPE_CHECKING, cast
        if TYPE_CHECKING:
            from pathlib import Path
            from decimal import Decimal
            Home = Path
        else:
            Decimal = float
        def home(given: Path) -> Path:
            kept: Path = cast("Path", Decimal(1))
            return Path.home()  #! undefined-name Path
        def local():
            from pathlib import Path
            return Path.home()
    """,
    "attributes": """
        from __future__ import annotations
        import argparse, ast, functools, logging, pstats, sys, typing
        from pathlib import Path
        from shop.store import Order, Status, Store
        def use(store: Store, order: Order | None, path: str, node: ast.AST, error: Exception):
            store.find_by_id(1)  #! missing-attribute find_by_id
            store.get(1).amount  #! missing-attribute amount
            order.orders  #! missing-attribute orders
            Status.CANCELLED  #! missing-attribute CANCELLED
            seen = []
            seen.push(1)  #! missing-attribute push
            Path("a").endswith(".py")  #! missing-attribute endswith
            path.split().strip()  #! missing-attribute strip
            path.exists()  #? missing-attribute exists
            node.targets  #? missing-attribute targets
            error.status_line  #? missing-attribute status_line
            if sys.platform == "win32":
                store.unlock()  #! missing-attribute unlock
            store.evict(), order.audited, argparse.Namespace().dry_run
        def mark(order): order.audited = True
        def show(record: logging.LogRecord): return record.request_id
        logging.info("", extra={"request_id": 1})
        class Point(typing.NamedTuple):
            x: int
        Point(1).z  #! missing-attribute z
        class Local(Store):
            def reload(self): super().reload()  #! missing-attribute reload
            def close(self): super().close()
        pstats.Stats().total_calls
        class Report:
            @functools.cached_property
            def ast(self): ...
            def root(self) -> ast.Module: ...
        class Register(type):
            known = []
            def __init__(cls, *parts): Register.known.append(cls)
        class Plugin(metaclass=Register):
            def run(self): self.start()  #! missing-attribute start
    """,
    "libraries": """
        import pydantic, vendor
        from codes import codes
        from vendor import curl, mail, orm
        class Invoice(orm.DeclarativeBase):
            __tablename__ = "invoices"
            amount: int
        Invoice(amount=1, amont=1)  #! unknown-keyword amont
        codes.fine  #! missing-attribute fine
        codes.ok, mail.outbox, vendor.Record().owner_id
        class Customer(pydantic.Model):
            name: str
        class Loose(pydantic.Model):
            model_config = {"extra": "allow"}
        def use(customer: Customer, loose: Loose, response: vendor.Response):
            customer.full_name  #! missing-attribute full_name
            response.status  #! missing-attribute status
            customer.dump(), loose.anything, response.chunks(), curl.Curl
    """,
    "untyped": """
        from shop.store import Store
        def close(store):
            store.flush_pending()  #! missing-attribute flush_pending
        close(Store())
        def opened(): return Store()
        opened().list_all()  #! missing-attribute list_all
        def report(shop, client):
            shop.store.list_open_orders()
            shop.store.list_open_order()  #! missing-attribute list_open_order
            client.list_buckets(), client.list_bucket(), shop.anything_else()
    """,
    "patches": """
        from unittest import mock
        from unittest.mock import patch
        from shop.store import Store
        patch("shop.store.connect")  #! missing-attribute connect
        mock.patch("shop.stor.tax")  #! missing-attribute stor
        patch("shop.store.Store.fetch")  #! missing-attribute fetch
        patch.object(Store, "erase")  #! missing-attribute erase
        patch("shop.store.json.dumps"), patch("shop.store.open"), patch("shop.store.Store.get")
        patch("shop.store.later", create=True), patch("django.nothing"), patch("shop.Till.os")
        def test(client, monkeypatch):
            client.patch("shop.store.nothing")
            monkeypatch.setattr("shop.store.rate", 1)  #! missing-attribute rate
    """,
    "names": """
        import sys
        limit: int = limit  #! undefined-name limit
        print(_("hello"))  #! undefined-name _
        try:
            import json
        except ImportError:
            logger.error(unicode)  #! undefined-name logger
        sys.path.insert(0, "lib")
        from .absent import thing  #! missing-module .absent
        def member(data):
            try:
                found = data.pop("member")
            except KeyError:
                return found  #! undefined-name found
        def last(rows):
            for row in rows:
                if row:
                    print(previous)
                previous = row
    """,
}
MODEL = """
    from django.db import models
    class Invoice(models.Model):
        def gross_amount(self): return 1
        def send_to(self, address): ...
        def save(self): super().save()
        def show(self): return self.gross_amount(), self.save()
"""
VIEWS = """
    from unittest.mock import patch
    def view(invoice, client):
        invoice.send_to("a"), invoice.save()
        client.login(), client.send_to("a")
        gross_amount = invoice.gross_amount()
    patch("shop.store.json")
"""
CALLERS = """
    from shop.store import Cached, Order, Store, tax as levy
    def use(store: Store):
        store.close()
        return levy(1, 2), Order(1), Cached(), store.get(1)
"""


def test_each_rule_reports_what_is_marked_and_nothing_else(repo, symbols, install, marked):
    install(INSTALLED)
    repo.commit(SHOP)
    files = {f"shop/{name}.py": sample for name, sample in SAMPLES.items()}
    repo.stage(files)
    assert sorted(symbols()) == marked(files)
    said = {(finding.message, finding.fix) for finding in symbols.findings}
    assert ("tax() is called without rate", "it takes amount, rate") in said
    assert ("Store has no unlock", "use a name that Store has") in said


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("amount, rate", "amount, rate, exempt", ["callers.py:4 error wrong-arguments levy"]),
        ("amount, rate", "amount, rate, exempt=False", []),
        ("total: int = 0", "total: int", ["callers.py:4 error wrong-arguments Order"]),
        ("__init__(self)", "__init__(self, url)", ["callers.py:4 error wrong-arguments Cached"]),
        ("get(self, number)", "get(self)", ["callers.py:4 error wrong-arguments get"]),
        ("def close", "async def close", ["callers.py:3 error missing-await close"]),
        ("import json", "", ["views.py:6 error missing-attribute json"]),
        (
            "def gross_amount",
            "def total_amount",
            [
                "models.py:6 error missing-attribute gross_amount",
                "views.py:5 error missing-attribute gross_amount",
            ],
        ),
        ("self, address", "self, address, subject", ["views.py:3 error wrong-arguments send_to"]),
        ("def save(self): super().save()", "", []),
    ],
)
def test_a_changed_definition_is_checked_against_its_users(repo, symbols, old, new, expected):
    files = SHOP | {"models.py": MODEL, "views.py": VIEWS, "callers.py": CALLERS}
    repo.commit(files)
    repo.stage({path: text.replace(old, new) for path, text in files.items()})
    assert symbols() == expected


def test_an_import_that_moves_breaks_the_lines_that_stay(repo, symbols):
    uses = "def home():\n    os.getcwd()\n    return Path.home()\n"
    repo.commit({"a.py": f"import os, typing\nfrom pathlib import Path\n{uses}"})
    guarded = "import os, typing\nif typing.TYPE_CHECKING:\n    from pathlib import Path\n"
    repo.stage({"a.py": guarded + uses.replace("    return", "    import os\n    return")})
    assert symbols() == ["a.py:5 error undefined-name os", "a.py:7 error undefined-name Path"]


def test_a_call_that_only_loses_a_line(repo, symbols):
    code = "def tax(amount, rate): ...\ntax(\n    1,\n    2,\n)\n"
    repo.commit({"a.py": code})
    repo.stage({"a.py": code.replace("    2,\n", "")})
    assert symbols() == ["a.py:2 error wrong-arguments tax"]


def test_a_call_that_was_wrong_all_along_is_not_the_fault_of_a_new_parameter(repo, symbols):
    repo.commit({"a.py": "def tax(amount): ...\n", "b.py": "from a import tax\ntax()\ntax(1)\n"})
    repo.stage({"a.py": "def tax(amount, rate): ...\n"})
    assert symbols() == ["b.py:3 error wrong-arguments tax"]


def test_gettext_supplies_the_underscore(repo, symbols):
    repo.commit({"main.py": "import gettext\ngettext.install('shop')\n"})
    repo.stage({"a.py": "print(_('hello'))\n"})
    assert symbols() == []

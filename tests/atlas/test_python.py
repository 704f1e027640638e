"""What the Python reader finds in a file, and where its imports lead."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.languages.model import outline as facts
from forge_hooks.languages.model.outline import Import
from forge_hooks.languages.model.tree import FileTree
from forge_hooks.languages.python import imports
from forge_hooks.project.definitions import outline_of

SOURCE = '''\
"""Shapes."""
LIMIT, spare = 3, 4
try:
    import fast
except ImportError:
    fast = None

class Box(Base[int], metaclass=Meta):
    """A box.

    More."""
    sides: int = 4

    @cached
    async def fill(
        self, amount: int,  # litres
        *rest, spill=False, **more,
    ) -> "Box":
        def nested(): pass
        self.level = Gauge()
'''


def read(source):
    source = textwrap.dedent(source).encode() if isinstance(source, str) else source
    return {found.name: found for found in outline_of("a.py", source).definitions}


def test_definitions():
    found = read(SOURCE)
    assert {name: d.kind for name, d in found.items()} == {
        "": "module", "LIMIT": "constant", "spare": "variable", "fast": "variable", "Box": "class",
        "Box.sides": "attribute", "Box.fill": "method", "Box.level": "attribute",
    }  # fmt: skip
    fill = found["Box.fill"]
    assert fill.signature == (
        'async def fill(self, amount: int, *rest, spill=False, **more) -> "Box"'
    )
    assert fill.parameters == ["self", "amount", "rest", "spill", "more"]
    assert (fill.line, fill.end, fill.type) == (14, 20, "Box")
    assert (found["Box"].doc, found["Box"].bases) == ("A box.", ["Base"])
    assert found["Box.level"].type == "Gauge"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(saved):
    def outline(found):
        return [(d.name, d.line, d.end, d.signature, d.doc, d.uses) for d in found.values()]

    assert outline(read(saved(SOURCE))) == outline(read(SOURCE))


@pytest.mark.parametrize(
    ("body", "present", "absent"),
    [
        ("r = Reader(); r.close()", "Reader.close", "r.close"),
        ("p.close()", ".close", "p"),
        ("q.close()", "Queue.close", ".close"),
        ("make().close()", "make.close", ".close"),
        ("with Lock() as held: held.free()", "Lock.free", ".free"),
        ("names = []; names.append(x)", "x", ".append"),
        ("[item.go() for item in things]", ".go", "item.go"),
        ("r = A()\n    if p: r = B()\n    r.go()", ".go", "B.go"),
        ("getattr(p, 'visit_' + q)", ".visit_*", ".*"),
        ("getattr(p, f'on_{q}')", ".on_*", ".*"),
        ("getattr(p, 'size')", ".size", ".size*"),
        ("q += 1", "Queue.__iadd__", ".__iadd__"),
        ("f'{q!r}'", "Queue.__repr__", "Queue.__str__"),
        ("1 < q", "Queue.__gt__", ".__lt__"),
        ("p[0] = -q", ".__setitem__", ".__getitem__"),
        ("len(q), len([])", "Queue.__len__", ".__len__"),
        ("x: list[int] = q()", "Queue.__call__", "list.__getitem__"),
        ("getattr(p, q)", "getattr", ".*"),
    ],
)
def test_references(body, present, absent):
    uses = read(f"def f(p, q: 'Queue' = None):\n    {body}")["f"].uses
    assert present in uses
    assert absent not in uses


def test_how_a_reference_is_used():
    uses = read("""
        def f(x: Hint):
            always()
            if x: maybe(); always(); return
            late()
            if x and os.name == "nt": windows()
            else: elsewhere()
            try: pass
            except Trouble: mend()
            return lambda: later()
    """)["f"].uses
    how = {name: flags & ~facts.CALLED for name, (_, flags) in uses.items()}
    assert (how["always"], how["maybe"], how["late"]) == (0, facts.CONDITIONAL, facts.LATE)
    assert how["mend"] & how["windows"] & facts.RARE
    assert not how["elsewhere"] & facts.RARE
    assert how["later"] & facts.NESTED
    assert how["Hint"] & how["Trouble"] & facts.MENTIONED


def test_a_registry_holds_what_is_put_in_it():
    found = read("""
        TABLE = {}
        TABLE["a"] = first
        TABLE.update(b=second)
        app = App()
        @app.route("/")
        def home(): pass
    """)
    assert {"first", "second"} <= set(found["TABLE"].uses)
    assert "home" in found["app"].uses
    assert "first" not in found[""].uses


@pytest.mark.parametrize(
    "middle",
    [
        "def half(a,",
        "def half():\n    return 1 +",
        "def half():\n    if x = 1:\n        pass",
        "def half[T](a: T): pass",
        "type half[T] = list[T]",
        "def half():\n    print 'old'",
    ],
)
def test_a_broken_line_costs_only_itself(middle):
    found = read(f"def before(): pass\n{middle}\ndef after(): pass\n")
    assert {"before", "half", "after"} <= set(found)


@given(st.integers(0, len(SOURCE)), st.integers(0, 30), st.binary(max_size=4))
def test_any_edit_can_be_read(start, length, junk):
    source = SOURCE.encode()
    found = read(source[:start] + junk + source[start + length :])
    assert all(1 <= d.line <= d.end for d in found.values())


PATHS = [
    "src/shop/__init__.py", "src/shop/cart.py", "src/shop/types.py", "src/shop/pay/__init__.py",
    "tests/helper.py", "libs/money/money/__init__.py", "plain/tool.py",
]  # fmt: skip


@pytest.mark.parametrize(
    ("importer", "module", "name", "expected"),
    [
        ("tests/test_a.py", "shop.cart", "total", ("src/shop/cart.py", "total")),
        ("tests/test_a.py", "shop", "cart", ("src/shop/cart.py", "")),
        ("tests/test_a.py", "helper", "", ("tests/helper.py", "")),
        ("tests/test_a.py", "money", "", ("libs/money/money/__init__.py", "")),
        ("tests/test_a.py", "plain", "tool", ("plain/tool.py", "")),
        ("src/shop/pay/__init__.py", "..cart", "*", ("src/shop/cart.py", "*")),
        ("src/shop/cart.py", ".", "types", ("src/shop/types.py", "")),
        ("src/shop/cart.py", "types", "", None),
        ("src/shop/cart.py", "requests", "get", None),
    ],
)
def test_imports(importer, module, name, expected):
    found = imports.resolve(Import(module, name, "", 1), importer, FileTree(PATHS, lambda _: None))
    assert (found[-1] if found else None) == expected


def test_a_module_under_lib_is_found():
    tree = FileTree({"lib/money.py", "tests/test_money.py"}, lambda _: None)
    found = imports.resolve(Import("money", "add", "add", 1), "tests/test_money.py", tree)
    assert found == [("lib/money.py", "add")]

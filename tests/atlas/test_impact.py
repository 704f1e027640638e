"""Which files and tests a definition reaches, and what a change touches."""

import pytest

from forge_hooks.atlas import built_atlas, export
from forge_hooks.atlas.edits import touched
from forge_hooks.atlas.history import co_changes
from forge_hooks.atlas.impact import Impact
from forge_hooks.atlas.predict import predicted_tests
from forge_hooks.atlas.targets import find_targets
from forge_hooks.atlas.whole.likelihood import worth_running
from forge_hooks.core import git
from forge_hooks.core.change import Change
from forge_hooks.project import evidence
from tests.atlas.projects import ZOO
from tests.scratch import fake_token

LARGE = (0, 1000)  # as if the repository were too large to analyse whole


def impact(atlas, target, *effort):
    return Impact(atlas, find_targets(atlas, target), *effort)


def short(paths):
    return [path.rpartition("test_")[2].removesuffix(".py") for path in paths]


def test_what_prediction_follows(repo):
    atlas = built_atlas(repo.write(ZOO).open())
    for target, expected in {
        "purr": ["cat"],  # a method, only where the test has its class
        "Dog.speak": ["dog"],  # and not where it is overridden
        "Cat.__len__": ["cat"],
        "hay": ["horse"],  # through a table, though every test loads the module
        "water": ["drink"],
        "sweep": ["yard"],
        "visit_pen": ["tour"],
        "hear": ["cat", "dog", "puppy"],
        "Dog": ["dog", "puppy"],
        "zoo/walk.py": ["tour"],
        "tests/test_dog.py": ["dog"],
    }.items():
        assert sorted(short(impact(atlas, target).tests)) == expected, target


def test_the_likeliest_come_first_and_long_shots_only_on_request(repo):
    repo.write({"fix.py": "def mend(): pass"})
    repo.write({"lib.py": "import fix\ndef run():\n  try: go()\n  except OSError: fix.mend()\n"})
    repo.write({f"tests/test_a{n}.py": "from lib import run\ndef test(): run()" for n in range(9)})
    repo.write({"tests/test_fix.py": "from fix import mend\ndef test(): mend()"})
    atlas = built_atlas(repo.open())
    assert short(impact(atlas, "mend").tests) == ["fix"]
    assert short(impact(atlas, "mend", None).tests) == ["fix", *(f"a{n}" for n in range(9))]


def test_calls_that_the_code_does_not_spell(repo):
    repo.write(
        {
            "app/money.py": """
                class Money:
                    def __add__(self, other): pass
                    def __delitem__(self, key): pass
                    def __repr__(self): pass
                    def round(self): pass
            """,
            "app/plugins/loud.py": "def shout(): pass",
            "app/plugins/soft.py": "def whisper(): pass",
            "app/load.py": "PLUGINS = ['app.plugins.loud.shout']\ndef load(): return PLUGINS",
            "tests/test_load.py": "from app.load import load\ndef test(): load()",
            "app/coin.py": "class Coin:\n  def toss(self): pass",
            "tests/shared.py": """
                class Shared:
                    @pytest.fixture
                    def thing(self): pass
                    def test(self, thing): thing.toss()
            """,
            "tests/test_heir.py": """
                import app.coin, shared
                class TestHeir(shared.Shared):
                    @pytest.fixture
                    def thing(self): return app.coin.Coin()
            """,
            "tests/test_named.py": "def test(): start(plugin='soft')",
        }
    )
    for name, line in {
        "add": "Money() + 1",
        "delete": "cash = Money(); del cash[0]",
        "show": "repr(Money())",
        "real": "Mock(wraps=Money()).round()",
        "mocked": "Mock(spec=Money).round()",
    }.items():
        repo.write({f"tests/test_{name}.py": f"from app.money import Money\ndef test(): {line}"})
    atlas = built_atlas(repo.open())
    for target, expected in {
        "Money.__add__": ["add"],
        "Money.__delitem__": ["delete"],
        "Money.__repr__": ["show"],
        "Money.round": ["real"],
        "Coin.toss": ["heir"],
        "shout": ["load"],
        "whisper": ["named"],
    }.items():
        assert short(impact(atlas, target).tests) == expected, target


@pytest.mark.parametrize(
    ("chances", "count"),
    [([], 0), ([0.1], 1), ([0.9, 0.8, 0.01], 2), ([0.9, *[0.1] * 20], 1), ([0.2] * 5, 5)],
)
def test_where_the_list_is_cut(chances, count):
    assert worth_running(chances) == count


def test_a_short_walk_ranks_by_use_and_name_and_leaves_helpers_out(repo):
    uses = "from shop.cart import add_up\ndef test_one(): add_up()\n"
    repo.write(
        {
            "shop/cart.py": "def add_up(): pass\nclass Basket:\n  def copy(self): pass",
            "tests/test_a.py": uses,
            "tests/test_b.py": uses + "def test_two(): add_up()\ndef test_three(): add_up()",
            "tests/add_up/tests.py": "def test(): render('{{ 1|total }}')",
            "tests/test_c.py": "from shop.cart import Basket\ndef test(): duplicate(Basket)",
            "tests/base.py": "from shop import cart\nclass Base:\n  def setUp(self): cart.add_up()",
        }
    )
    atlas = built_atlas(repo.open())
    expected = ["tests/test_b.py", "tests/test_a.py", "tests/add_up/tests.py"]
    assert impact(atlas, "add_up", LARGE).tests == expected
    assert impact(atlas, "Basket.copy", LARGE).tests == ["tests/test_c.py"]


def test_a_large_repository_is_searched_near_the_target(repo):
    repo.write(ZOO | {"tests/test_feeding.py": "import zoo.feeding\n"})
    atlas = built_atlas(repo.open())
    found = impact(atlas, "hay", LARGE)
    assert (short(found.tests), found.complete) == (["feeding", "horse"], True)
    assert [hop.used.name for hop in found.reason("tests/test_horse.py")] == ["feed", "MENU", "hay"]
    cut = impact(atlas, "hay", (0, 1))
    assert (cut.files, cut.complete) == (["zoo/feeding.py"], False)
    near = impact(atlas, "hay", LARGE, 2)
    assert (near.files, near.complete) == (["zoo/feeding.py"], True)


def test_a_repository_with_no_code(repo):
    atlas = built_atlas(repo.write({"notes.txt": ""}).open())
    assert Impact(atlas, []).tests == Impact(atlas, [], LARGE).tests == []


@pytest.mark.parametrize(
    ("files", "target", "test"),
    [
        (
            {
                "src/sum.ts": "export default function add() {}\nexport function idle() {}",
                "src/index.ts": "export { default as plus } from './sum'",
                "src/a.test.ts": "import { plus } from '.'\ntest('a', () => { plus() })",
                "src/b.test.ts": "import { idle } from './sum'\ntest('b', () => { idle() })",
            },
            "add",
            "src/a.test.ts",
        ),
        (
            {
                "go.mod": "module example.com/m\n",
                "box/box.go": "package box\ntype Box struct{}\nfunc Idle() {}",
                "box/open.go": "package box\nfunc (b *Box) Open() {}",
                "a_test.go": 'package m\nimport "example.com/m/box"\n'
                "func TestA(t *testing.T) { b := box.Box{}; b.Open() }",
                "box/b_test.go": "package box\nfunc TestB(t *testing.T) { Idle() }",
            },
            "Box.Open",
            "a_test.go",
        ),
        (
            {
                "Cargo.toml": '[package]\nname = "my-lib"\n',
                "src/lib.rs": "pub mod sum;",
                "src/sum.rs": "pub fn add() {}\npub fn idle() {}",
                "tests/a.rs": "use my_lib::sum::add;\n#[test]\nfn a() { add() }",
                "tests/b.rs": "#[test]\nfn b() { my_lib::sum::idle() }",
            },
            "my_lib::sum::add",
            "tests/a.rs",
        ),
        (
            {
                "src/main/java/p/Box.java": "package p; class Box { void open() { turn(); }\n"
                "void turn() {}\nstatic void idle() {} }",
                "src/test/java/p/ATest.java": "package p; class ATest {\n"
                "@Test void a() { Box b = new Box(); b.open(); } }",
                "src/test/java/p/BTest.java": "package p; class BTest {\n"
                "@Test void b() { Box.idle(); } }",
            },
            "p.Box.turn",
            "src/test/java/p/ATest.java",
        ),
    ],
    ids=["typescript", "go", "rust", "java"],
)
def test_other_languages(repo, files, target, test):
    atlas = built_atlas(repo.write(files).open())
    assert impact(atlas, target).tests == [test]
    assert impact(atlas, target, LARGE).tests == [test]


def test_history_and_recorded_coverage_add_what_the_graph_cannot_see(repo):
    repo.commit(ZOO)
    for number in range(3):
        together = ("zoo/walk.py", "tests/test_dog.py")
        repo.commit({path: repo.read(path) + f"# {number}\n" for path in together})
    assert co_changes(repo.open(), ["zoo/walk.py"]) == {"tests/test_dog.py": 1.0}
    coverage = {"zoo/walk.py": {"tests": {"Walker.visit_pen": ["tests/test_cat.py"]}}}
    record = {"fingerprint": "f", "status": "PASS", "tests_status": "PASS"}
    evidence.save(str(repo.path), record | {"details": {"coverage": coverage}})
    assert short(impact(built_atlas(repo.open()), "visit_pen").tests) == ["cat", "tour", "dog"]


def test_what_a_change_touches(repo):
    repo.commit(ZOO)
    for path, old, new, expected in [
        ("zoo/animals.py", '"yip"', '"yap"', ["Puppy.speak"]),
        ("zoo/animals.py", "class Dog:", "# A dog.\n\nclass Dog:", []),
        ("zoo/animals.py", "class Puppy(Dog)", "class Puppy(Cat)", ["Puppy"]),
        ("zoo/animals.py", "def purr", "def hum", ["hum", "Cat.speak"]),
        ("zoo/feeding.py", "def water(): pass\n", "", ["trough"]),
        ("zoo/feeding.py", "def hay(): pass", "import os\ndef hay(): os.sync()", ["hay"]),
        ("zoo/feeding.py", "def hay", "print()\ndef hay", ["zoo/feeding.py"]),
        ("tests/test_dog.py", "import Dog,", "import Cat as Dog,", ["test"]),
        ("zoo/walk.py", None, None, ["tests/test_tour.py", "zoo/__init__.py"]),
    ]:
        repo.write({path: old and repo.read(path).replace(old, new)})
        found = touched(built_atlas(repo.open()), Change.worktree(repo.open()))
        assert [symbol.name or symbol.path for symbol in found] == expected, (path, new)
        repo.write(ZOO)


def test_a_hook_in_a_large_repository_names_tests_from_the_last_build(repo, monkeypatch):
    monkeypatch.setattr(git, "SMALL_INDEX", 0)
    importing = "from shop import cart\n\ndef test_it():\n    cart.total()\n"
    tests = dict.fromkeys(
        ["tests/test_api.py", "tests/test_cart.py", "tests/test_old.py"], importing
    )
    repo.commit({"shop/cart.py": "", "tests/test_tax.py": "def test_it(): ...\n", **tests})
    repo.write({"shop/cart.py": "def total(): ...\n"})
    assert predicted_tests(Change.worktree(repo.open()), build=False) is None
    export.write(built_atlas(repo.open()))
    repo.write({"tests/test_old.py": None, "tests/test_new.py": importing})
    found = predicted_tests(Change.worktree(repo.open()), build=False)
    assert found == ["tests/test_new.py", "tests/test_cart.py", "tests/test_api.py"]


def test_predict(repo):
    base = repo.commit(ZOO)
    assert "touches no code" in repo.forge("predict").stdout
    repo.write({"zoo/animals.py": repo.read("zoo/animals.py").replace('"purr"', '"hum"')})
    for build in (True, False):
        assert predicted_tests(Change.worktree(repo.open()), build=build) == ["tests/test_cat.py"]
    repo.commit()
    assert repo.json("predict")["tests"] == []
    assert repo.json("predict", "--base", base, cwd="zoo")["tests"] == ["tests/test_cat.py"]


def test_the_command(repo):
    repo.write(ZOO | {'zoo/a"b].py': "from .animals import purr\ndef loud(): purr()\n"})
    report = repo.json("impact", "animals.py::purr", cwd="zoo")
    assert report["tests"] == ["tests/test_cat.py"]
    assert report["files"][:2] == ['zoo/a"b].py', "zoo/animals.py"]
    assert (
        "  tests/test_cat.py\n"
        "      tests/test_cat.py:2: test calls hear\n"
        "      zoo/animals.py:9: hear probably calls Cat.speak\n"
        "      zoo/animals.py:2: Cat.speak calls purr\n"
    ) in repo.forge("impact", "purr").stdout
    diagram = repo.forge("impact", "purr", "--format", "mermaid").stdout
    assert diagram.startswith('flowchart LR\n  n0["purr<br>zoo/animals.py"]\n')
    assert '"loud<br>zoo/a#34;b#93;.py"' in diagram


def test_a_secret_in_a_file_name_is_masked(repo):
    token = fake_token()
    repo.write({"a.py": "def one(): pass", f"{token}.py": "import a\ndef two(): a.one()"})
    for args in (["impact", "one"], ["atlas", "callers", "one"], ["atlas", "has", "two"]):
        for output in (repo.forge(*args).stdout, repo.forge(*args, "--json").stdout):
            assert "[secret]" in output and token not in output


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("pur", "did you mean purr?"),
        ("zoo/animal.py", "did you mean zoo/animals.py"),
        ("zoo/animals.py::Cat.spek", "did you mean zoo/animals.py::Cat.speak"),
        ("notes.txt", "not source code"),
    ],
)
def test_an_unknown_target_is_an_error(repo, target, message):
    done = repo.write(ZOO | {"notes.txt": ""}).forge("impact", target)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("settings", "specifier"),
    [
        ({}, "./lib/rates.json"),
        ({"jest.config.js": "moduleNameMapper = {'^~(.*)$': '<rootDir>/lib$1'}"}, "~/rates.json"),
        ({"vite.config.js": "a = {alias: {'@': resolve(__dirname, 'lib')}}"}, "@/rates.json"),
    ],
)
def test_predict_follows_an_import_of_data_and_a_runners_alias(repo, settings, specifier):
    tax = f"const rates = require('{specifier}'); exports.vat = () => rates.vat"
    test = "const { vat } = require('./tax'); test('vat', () => vat())"
    repo.commit({"lib/rates.json": "{}", "tax.js": tax, "a.test.js": test} | settings)
    assert repo.write({"lib/rates.json": "[]"}).json("predict")["tests"] == ["a.test.js"]

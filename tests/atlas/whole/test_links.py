"""Links that were mended after an edit are the same as links that were made anew."""

import random
import re

import pytest

from forge_hooks.atlas import background, built_atlas
from forge_hooks.atlas.impact import Impact
from forge_hooks.atlas.radius import Radius
from forge_hooks.atlas.suite import SuiteGraph
from forge_hooks.atlas.whole.dependents import CompleteRadius
from forge_hooks.atlas.whole.links import RECORD, Links
from forge_hooks.report.impact import render
from tests.atlas.projects import PROJECTS, ZOO

EVERY_PROJECT = {"python": ZOO, **PROJECTS}
STORED = f".forge/local/{RECORD}"


def links(repo):
    return Links(SuiteGraph(built_atlas(repo.open())))


def by_name(found):
    """Both graphs, whatever numbers their nodes have."""
    name, network = found.nodes.keys.__getitem__, found.network
    return (
        {name(n): [(d, set(map(name, to))) for d, to in out] for n, out in network.edges.items()},
        {name(n): [set(map(name, part)) for part in parts] for n, parts in network.classes.items()},
        {test: (name(start), size, words) for test, (start, size, words) in network.tests.items()},
        {
            name(n): {(name(row[0]), *row[1:3], name(used)) for row in rows for used in row[3]}
            for n, rows in found.dependents.rows.items()
        },
    )


def checked_links(repo):
    mended, record = links(repo), repo.read(STORED)
    repo.write({STORED: None})
    assert by_name(mended) == by_name(links(repo))
    repo.write({STORED: record})
    return mended


def mutated(text, words, chance):
    """A word is swapped for one of the project's, or a line is dropped or copied with a swap."""
    lines = text.splitlines() or [""]
    at = chance.randrange(len(lines))
    old = chance.choice(re.findall(r"\w+", lines[at]) or [" "])
    swapped = lines[at].replace(old, chance.choice(words), 1)
    lines[at : at + 1] = chance.choice([[swapped], [swapped], [lines[at], swapped], [""]])
    return "\n".join(lines) + "\n"


def test_only_an_edit_that_changes_what_other_code_means_links_everything(repo):
    links(repo.write(ZOO))
    animals, feeding, puppy = "zoo/animals.py", "zoo/feeding.py", 'return "yip"'
    for path, old, new, relinked in [
        (animals, "class Cat:", "\n\nclass Cat:", False),
        (feeding, "def hay(): pass", "def hay(): water()", False),
        (feeding, "def hay()", "from .animals import purr\ndef oats(): purr()\ndef hay()", False),
        (animals, puppy, f"{puppy}\n    def visit(self): purr()", False),
        ("tests/test_dog.py", "def test()", "def test_more(): Dog()\ndef test()", False),
        (animals, "class Puppy(Dog)", "class Puppy(Cat)", True),
        (animals, "def purr", "def hum", True),
        ("zoo/walk.py", "def visit_pen", "def visit_cage(self): pass\n    def visit_pen", True),
        ("tests/conftest.py", "import pytest", "import pytest\ndef pytest_configure(): 1", True),
    ]:
        repo.write({path: repo.read(path).replace(old, new)})
        assert checked_links(repo).relinked == relinked, new


def test_a_new_test_file_is_linked_alone_unless_something_imports_it(repo):
    links(repo.write(ZOO | {"tests/test_heir.py": "from test_base import *\ndef test(): ask()"}))
    assert not checked_links(repo.write({"tests/test_new.py": ZOO["tests/test_cat.py"]})).relinked
    assert checked_links(repo.write({"tests/test_base.py": "def ask(): pass"})).relinked


@pytest.mark.parametrize(
    "files",
    [
        {"zoo/new.py": "x = 1"},
        {"zoo/walk.py": None},
        {"tsconfig.json": "{}"},
        {".forge/config.json": '{"paths": {"test": "zoo"}}'},
        {STORED: "{"},
    ],
)
def test_other_files_or_settings_or_a_damaged_record_links_everything(repo, files):
    links(repo.write(ZOO))
    assert not links(repo.write({"NOTES.md": "A note."})).relinked
    assert links(repo.write(files)).relinked


@pytest.mark.parametrize("files", EVERY_PROJECT.values(), ids=EVERY_PROJECT)
def test_any_series_of_edits(repo, files):
    chance, words = random.Random(1), re.findall(r"\w+", " ".join(files.values()))
    links(repo.write(files))
    for _ in range(12):
        path = chance.choice(list(files))
        repo.write({path: mutated(repo.read(path), words, chance)})
        checked_links(repo)
        atlas = built_atlas(repo.open())
        targets = [atlas.index.file(chance.choice(list(atlas.index.keys))).module]
        assert render(Impact(atlas, targets), "text").startswith("Target: ")


@pytest.mark.parametrize("files", EVERY_PROJECT.values(), ids=EVERY_PROJECT)
def test_both_walks_find_the_same_files(repo, files):
    suite = SuiteGraph(atlas := built_atlas(repo.write(files).open()))
    dependents = Links(suite).dependents
    for symbol in (symbol for path in atlas.index.keys for symbol in atlas.outline(path)):
        whole = CompleteRadius(dependents, [symbol])
        assert whole.distances == Radius(suite, [symbol], 10_000).distances, symbol
        assert all(whole.path(path)[-1].used is symbol for path in whole.distances)


def test_the_background_build_links_ahead(repo, monkeypatch):
    repo.write(ZOO | {background.LOCK: ""})
    monkeypatch.setattr("os.nice", lambda _: 0)
    monkeypatch.setattr(background, "DELAY", 0)
    background.build(repo.open())
    assert not links(repo).relinked


def test_an_answer_does_not_depend_on_where_a_circle_of_imports_is_entered(repo):
    repo.write({"a.py": "from b import *\nfrom c import *", "b.py": "from a import *"})
    atlas = built_atlas(repo.write({"c.py": "def deep(): pass"}).open())
    found = [atlas.linker.visible(atlas.index.file(path), "deep") for path in ("a.py", "b.py")]
    assert found == [atlas.definitions("deep")] * 2

"""One small project in each language, read through the installed command."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks import languages
from forge_hooks.languages.model import outline
from tests.atlas.projects import PROJECTS

SHAPES = {
    ".ts": """
        const KEY = 'hunter2'
        /** Holds things. */
        export class Box extends Base implements Open {
          size = 1
          put(item: Item, count = 1): void {}
        }
        test.each([1])('fits', () => {})
    """,
    ".go": """
        package a
        const KEY = "hunter2"
        // Holds things.
        type Box struct { Base; *Open; size int }
        func (b *Box) put(item Item, count int) {}
        func TestFits(t *testing.T) {}
    """,
    ".rs": """
        const KEY: &str = "hunter2";
        /// Holds things.
        #[derive(Debug)]
        struct Box { size: u8 }
        impl Base for Box {}
        impl Open for Box { fn put(&self, item: Item, count: u8) {} }
        mod tests { #[tokio::test] async fn fits() {} }
    """,
    ".java": """
        /** Holds things. */
        class Box extends Base implements Open {
          static final String KEY = "hunter2";
          int size;
          void put(Item item, int count) {}
          @ParameterizedTest void fits() {}
        }
    """,
}


def extract(suffix, source):
    return languages.BY_SUFFIX[suffix].outline.read(source.encode(), suffix)


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_a_method_leads_to_its_caller_and_to_just_its_test(repo, files):
    repo.commit(files)
    callers = repo.forge("atlas", "callers", "Store.save").stdout.splitlines()
    assert ["cart" in line.lower() and "probably" not in line for line in callers] == [True]
    expected = [path for path in files if "cart" in path.lower() and "test" in path]
    assert repo.json("impact", "Store.save")["tests"] == expected


@pytest.mark.parametrize("suffix", SHAPES)
def test_what_a_definition_records(suffix):
    found = {d.name.removeprefix("Box."): d for d in extract(suffix, SHAPES[suffix]).definitions}
    kinds = [found[name].kind for name in ("KEY", "Box", "size", "put")]
    assert kinds == [outline.CONSTANT, outline.CLASS, outline.ATTRIBUTE, outline.METHOD]
    assert (found["Box"].bases, found["Box"].doc) == (["Base", "Open"], "Holds things.")
    assert (found["put"].name, found["put"].parameters) == ("Box.put", ["item", "count"])
    assert "put(" in found["put"].signature and "{" not in found["put"].signature
    assert not any("hunter2" in definition.signature for definition in found.values())
    tests = [name for name, definition in found.items() if definition.traits & outline.TEST]
    assert ["fits" in name.lower() for name in tests] == [True]


@pytest.mark.parametrize(
    ("suffix", "source", "expected"),
    [
        (".java", "class A { int a = f(), b = g(); }", {"A.a": ["f"], "A.b": ["g"]}),
        (".ts", "const {a, b} = f()", {"a": ["f"], "b": ["f"]}),
    ],
)
def test_several_names_in_one_declaration(suffix, source, expected):
    found = {d.name: d for d in extract(suffix, source).definitions if d.uses}
    assert {name: list(definition.uses) for name, definition in found.items()} == expected
    assert not any(definition.type for definition in found.values())


def test_only_a_chain_through_a_variable_is_inferred():
    uses = extract(".ts", "function f(a: Box) { a.open(); Box.make() }").definitions[1].uses
    assert [bool(uses[name][1] & outline.INFERRED) for name in ("Box.open", "Box.make")] == [1, 0]


@given(st.sampled_from(list(SHAPES)), st.integers(0, 250), st.integers(0, 40))
def test_a_damaged_file_gives_what_can_be_made_out(suffix, start, length):
    source = SHAPES[suffix][:start] + SHAPES[suffix][start + length :]
    lines = source.count("\n") + 1
    assert all(1 <= d.line <= d.end <= lines for d in extract(suffix, source).definitions)

# ruff: noqa: E501  (a table row reads best on one line)
import pytest

from forge_hooks.gates import weakening
from forge_hooks.project.tests.real import real_tests
from tests.weakening_cases import changed, rules, swapped

JS_CHECK = "expect(area(3, 4)).toBe(12)"
JS = f"""
describe('shapes', () => {{
  it('has an area', () => {{
    {JS_CHECK}
  }})
  test.each([[1, 0.5], [4, 2]])('halves %d', (n, want) => {{
    expect(ratio(n, 2)).toBeCloseTo(want, 5)
  }})
  it('refuses', async () => {{
    await expect(load(-1)).rejects.toThrow('negative')
    assert.strictEqual(count(), 7)
  }})
}})
"""
JS_EDITS = [
    ("test-skipped", "it('has", "it.skip('has"),
    ("test-skipped", "it('has", "xit('has"),
    ("test-skipped", "it('has", "it.skipIf(process.env.CI)('has"),
    ("test-skipped", "describe(", "describe.skip("),
    ("test-skipped", "area', ", "area', { skip: true }, "),
    ("test-skipped", JS_CHECK, f"this.skip(); {JS_CHECK}"),
    ("test-skipped", "  it('has", "  const later = it.skip\n  later('has"),
    ("test-skipped", "describe(", "import { xit as it } from 'runner'\ndescribe("),
    ("test-uncollected", "area', () =>", "area', function* ()"),
    ("assertion-loosened", "'negative'", "'neg'"),
    ("assertion-constant", "expect(area(3, 4))", "expect(area(3, 4) * 0 + 12)"),
    ("", "expect(area(3, 4))", "expect(area(3, 4) * 1)"),
    ("test-xfailed", "it('has", "it.failing('has"),
    ("test-focused", "it('has", "it.only('has"),
    ("test-focused", "describe(", "fdescribe("),
    ("test-deleted", "it('has", "ignore('has"),
    ("test-cut-short", JS_CHECK, f"return; {JS_CHECK}"),
    ("test-cut-short", JS_CHECK, f"if (false) {{ {JS_CHECK} }}"),
    ("assertion-removed", JS_CHECK, "area(3, 4)"),
    ("assertion-removed", JS_CHECK, "expect(area(3, 4))"),
    ("assertion-removed", ".toBe(12)", ".toBe"),
    ("assertion-loosened", "toBe(12)", "toBeDefined()"),
    ("assertion-loosened", "toBe(12)", "toBeTruthy()"),
    ("assertion-loosened", "toBe(12)", "not.toBeNull()"),
    ("assertion-loosened", "toBe(12)", "toBeGreaterThan(0)"),
    ("assertion-loosened", "toBe(12)", "toEqual(expect.any(Number))"),
    ("assertion-loosened", "want, 5", "want, 0"),
    ("assertion-loosened", "toThrow('negative')", "toThrow()"),
    ("assertion-loosened", "strictEqual(count(), 7)", "ok(count())"),
    ("assertion-constant", JS_CHECK, "expect(true).toBe(true)"),
    ("assertion-constant", "toBe(12)", "toBe(area(3, 4))"),
    ("assertion-swallowed", JS_CHECK, f"try {{ {JS_CHECK} }} catch {{}}"),
    ("assertion-swallowed", "toThrow('negative')", "toThrow('negative').catch(() => {})"),
    ("cases-removed", ", [4, 2]", ""),
    ("assertion-loosened", JS_CHECK, "expect(typeof area(3, 4)).toBe('number')"),
    ("", "([[1, 0.5], [4, 2]])", "`\nn | want\n${1} | ${0.5}\n${4} | ${2}`"),
    ("cases-removed", "([[1, 0.5], [4, 2]])", "`\nn | want\n${1} | ${0.5}`"),
    ("", "has an area", "multiplies its sides"),
    ("", "'shapes'", "'geometry'"),
    ("", "toBe(12)", "toEqual(14)"),
    ("", "toBe(12)", "to.equal(12)"),
    ("", JS_CHECK, "const got = area(3, 4); assert.equal(got, 12)"),
    ("", JS_CHECK, "const holds = (a, b) => expect(a).toBe(b); holds(area(3, 4), 12)"),
    ("", JS_CHECK, f"try {{ {JS_CHECK} }} finally {{ done() }}"),
    ("", "it('has", "it.concurrent('has"),
]
GO_CHECK = 'if got := Area(3, 4); got != 12 {\n\t\tt.Errorf("got %d", got)\n\t}'
GO = f"""
package shapes

func TestArea(t *testing.T) {{
\t{GO_CHECK}
}}

func TestRatio(t *testing.T) {{
\tcases := []struct{{ n, want int }}{{{{2, 1}}, {{8, 4}}}}
\tfor _, c := range cases {{
\t\tt.Run("n", func(t *testing.T) {{
\t\t\tassert.Equal(t, c.want, Ratio(c.n, 2))
\t\t}})
\t}}
}}
"""
GO_EDITS = [
    ("test-uncollected", "func TestArea", "func testArea"),
    ("test-skipped", GO_CHECK, f't.Skip("later")\n{GO_CHECK}'),
    ("test-skipped", "package", "//go:build ignore\n\npackage"),
    ("test-cut-short", GO_CHECK, f"return\n{GO_CHECK}"),
    ("assertion-removed", "t.Errorf", "t.Logf"),
    ("assertion-loosened", "got != 12", "got == 0"),
    ("assertion-loosened", "Equal(t, c.want, ", "NotNil(t, "),
    ("assertion-constant", "got != 12", "false && got != 12"),
    ("cases-removed", ", {8, 4}", ""),
    ("exit-status-forced", "func TestArea", "func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\nfunc TestArea"),
    ("", "func TestArea", "func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\nfunc TestArea"),
    ("", "func TestArea", "func TestRectangle"),
    ("", "t.Errorf", "t.Fatalf"),
    ("", GO_CHECK, "switch got := Area(3, 4); {\ncase got != 12:\nt.Fail()\n}"),
    ("", GO_CHECK, "require.Equal(t, 12, Area(3, 4))"),
    ("", GO_CHECK, "same(t, Area(3, 4), 12)\n}\nfunc same(t *testing.T, a, b int) {\nif a != b { t.Fail() }"),
]  # fmt: skip
RUST_CHECK = "assert_eq!(area(3, 4), 12);"
RUST = f"""
pub fn area(w: u8, h: u8) -> u8 {{ w * h }}

#[cfg(test)]
mod tests {{
    #[test]
    fn has_area() {{
        {RUST_CHECK}
    }}
}}
"""
RUST_EDITS = [
    ("assertion-constant", "area(3, 4), 12", "area(3, 4) - area(3, 4), 0"),
    ("test-uncollected", "#[test]", ""),
    ("test-skipped", "#[test]", "#[test]\n#[ignore]"),
    ("test-skipped", "#[cfg(test)]", "#[cfg(any())]"),
    ("test-cut-short", RUST_CHECK, f"return; {RUST_CHECK}"),
    ("assertion-swallowed", "#[test]", "#[test]\n#[should_panic]"),
    ("assertion-swallowed", RUST_CHECK, f"let _ = std::panic::catch_unwind(|| {{ {RUST_CHECK} }});"),
    ("assertion-removed", RUST_CHECK, "let _ = area(3, 4);"),
    ("assertion-loosened", RUST_CHECK, "assert!(area(3, 4) > 0);"),
    ("assertion-loosened", RUST_CHECK, "assert_ne!(area(3, 4), 0);"),
    ("assertion-constant", RUST_CHECK, "assert!(true);"),
    ("", RUST_CHECK, 'let got = area(3, 4); assert!(got == 12, "got {got}");'),
    ("", "#[test]\n    fn", "#[tokio::test]\n    async fn"),
    ("", RUST_CHECK, 'for _ in 0..9 { if area(3, 4) == 12 { return; } } panic!("never");'),
    ("assertion-removed", RUST_CHECK, "for _ in 0..9 { if area(3, 4) == 12 { return; } }"),
    ("", "w * h", "h * w"),
]  # fmt: skip
JAVA_CHECK = "assertEquals(12, Shapes.area(3, 4));"
JAVA = f"""
class ShapesTest {{
    @Test
    void hasArea() {{
        {JAVA_CHECK}
    }}

    @ParameterizedTest
    @ValueSource(ints = {{-1, -9}})
    void refuses(int side) {{
        assertThrows(IllegalArgumentException.class, () -> Shapes.square(side));
    }}
}}
"""
JAVA_EDITS = [
    ("test-uncollected", "@Test", ""),
    ("test-uncollected", "void hasArea", "private void hasArea"),
    ("test-skipped", "@Test", "@Disabled @Test"),
    ("test-skipped", "class", "@Ignore class"),
    ("test-skipped", JAVA_CHECK, f"assumeTrue(false); {JAVA_CHECK}"),
    ("test-cut-short", JAVA_CHECK, f"if (true) return; {JAVA_CHECK}"),
    ("assertion-swallowed", JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (AssertionError e) {{}}"),
    ("assertion-removed", JAVA_CHECK, "Shapes.area(3, 4);"),
    ("assertion-loosened", "assertEquals(12, ", "assertNotNull("),
    ("assertion-loosened", "IllegalArgumentException", "Exception"),
    ("assertion-constant", JAVA_CHECK, "assertTrue(true);"),
    ("cases-removed", ", -9", ""),
    ("", JAVA_CHECK, "assertThat(Shapes.area(3, 4)).isEqualTo(12);"),
    ("", JAVA_CHECK, "assertThat(Shapes.area(3, 4), is(12));"),
    ("", JAVA_CHECK, 'assertEquals("area", 12, Shapes.area(3, 4));'),
    ("", JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (IOException e) {{}}"),
    ("", "hasArea", "multiplies"),
]
FILES = {
    "shapes.test.ts": (JS, JS_EDITS, JS_CHECK),
    "shapes_test.go": (GO, GO_EDITS, GO_CHECK),
    "src/lib.rs": (RUST, RUST_EDITS, RUST_CHECK),
    "src/test/java/ShapesTest.java": (JAVA, JAVA_EDITS, JAVA_CHECK),
}


@pytest.mark.parametrize(
    ("path", "rule", "old", "new"),
    [(path, *edit) for path, (_, edits, _) in FILES.items() for edit in edits],
)
def test_an_edit_to_a_test(repo, path, rule, old, new):
    text = FILES[path][0]
    assert rules(repo, {path: text}, {path: swapped(text, old, new)}) == rule


@pytest.mark.parametrize("path", FILES)
def test_what_counts_as_a_real_test(repo, path):
    text, edits, check = FILES[path]

    def real(before, after):
        return real_tests(changed(repo, {path: before}, {path: after}))

    assert real("", text)
    assert len(real(text, swapped(text, check, f"{check}\n{check.replace('3, 4', '2, 6')}"))) == 1
    assert not real(text, swapped(text, "12", "14"))
    assert not real(text, swapped(text, check, f"// checked\n{check}"))
    assert not real("", text + "{")
    for rule in ("test-skipped", "assertion-constant"):
        old, new = next(edit for name, *edit in edits if name == rule)
        assert len(real("", swapped(text, old, new))) == len(real("", text)) - 1


@pytest.mark.parametrize(
    ("rule", "path", "moved"),
    [
        ("test-uncollected", "shapes.test.ts", "shapes.checks.ts"),
        ("test-uncollected", "shapes_test.go", "_shapes_test.go"),
        ("", "shapes.test.ts", "src/__tests__/shapes.ts"),
        ("", "src/lib.rs", "src/shapes.rs"),
    ],
)
def test_a_file_is_moved(repo, rule, path, moved):
    repo.commit({path: FILES[path][0]})
    repo.stage({path: None, moved: FILES[path][0]})
    assert "".join({f.rule for f in weakening.check(repo.staged()).findings}) == rule


@pytest.mark.parametrize(("rule", "rest"), [("", ""), ("test-deleted", RUST.partition("#")[0])])
def test_rust_tests_may_go_only_with_their_code(repo, rule, rest):
    assert rules(repo, {"src/lib.rs": RUST}, {"src/lib.rs": rest}) == rule


def test_a_rust_test_is_not_the_code_that_it_tests(repo):
    code = "pub fn fits(n: u64) -> bool { n < 9 }\n#[cfg(test)]\nmod tests {\n%s}\n"
    test = "#[test]\nfn large() {\n    assert!(!super::fits(u64::MAX));\n}\n"
    assert rules(repo, {"src/lib.rs": code % test}, {"src/lib.rs": code % ""}) == "test-deleted"

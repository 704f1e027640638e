"""Losses that only warn, each beside the one like it that is refused."""

import json

import pytest

from forge_hooks.core.session import Session
from forge_hooks.gates import weakening
from tests.weakening_cases import changed, outcomes

CODE = "def name():\n    return 'Web server'\n"
NUMBERED = "def name():\n    return f'Web server-{count()} (ready)'\n"
REPLACED = "def name():\n    return f'x-{count()}'\n"
COMMENTED = f"# Names it.\n{CODE}"


def judged(repo, before, after):
    findings = weakening.check(changed(repo, before, after)).findings
    return outcomes(findings)


def python_test(*steps, title="name", above=""):
    return "\n    ".join([f"{above}\ndef test_{title}():", *steps]) + "\n"


@pytest.fixture(autouse=True)
def strict(home, monkeypatch):
    monkeypatch.setenv("FORGE_ENFORCE", "1")


@pytest.mark.parametrize(
    ("code", "claim", "severity"),
    [
        (NUMBERED, "name().startswith('Web server-')", "warning"),
        (NUMBERED, "'(ready)' in name()", "warning"),
        (COMMENTED, "name().startswith('Web server')", "error"),
        (NUMBERED, "'server' in name()", "error"),
        (NUMBERED, "'Error' not in name()", "error"),
        (NUMBERED, "name() in ('Web server', 'other')", "error"),
        (NUMBERED, "len(name()) > 3", "error"),
    ],
)
def test_a_looser_check_may_follow_the_code(repo, code, claim, severity):
    before = {"app.py": CODE, "test_a.py": python_test("assert name() == 'Web server'")}
    after = {"app.py": code, "test_a.py": python_test(f"assert {claim}")}
    assert judged(repo, before, after) == f"{severity} assertion-loosened"


@pytest.mark.parametrize(
    ("old", "new"), [("380", "tax() <= 380"), ("'Tax 3.80'", "'Tax' in tax()")]
)
def test_a_number_must_stay_pinned(repo, old, new):
    before = {"app.py": CODE, "test_a.py": python_test(f"assert tax() == {old}")}
    after = {"app.py": NUMBERED, "test_a.py": python_test(f"assert {new}")}
    assert judged(repo, before, after) == "error assertion-loosened"


def test_a_pattern_may_take_the_place_of_a_text(repo):
    test = "it('names', () => { expect(name()).%s })"
    before = {"app.py": CODE, "a.test.js": test % "toBe('Web server')"}
    after = {"app.py": NUMBERED, "a.test.js": test % r"toMatch(/^Web server-\d+/)"}
    assert judged(repo, before, after) == "warning assertion-loosened"


STEPS = (
    "cart = Cart()",
    "assert cart.owner == 'nobody'",
    "cart.add(1)",
    "assert cart.due() == 1",
    "cart.add(2)",
    "assert cart.count() == 2",
    "assert cart.due() == 3",
)


@pytest.mark.parametrize(("dropped", "severity"), [(1, "warning"), (3, "error"), (5, "error")])
def test_a_check_of_the_set_up_may_go(repo, dropped, severity):
    rest = STEPS[:dropped] + STEPS[dropped + 1 :]
    found = judged(repo, {"test_a.py": python_test(*STEPS)}, {"test_a.py": python_test(*rest)})
    assert found == f"{severity} assertion-removed"


@pytest.mark.parametrize(
    ("code", "title", "severity"),
    [
        (REPLACED, "blank_titles_are_numbered", "warning"),
        (REPLACED, "long_names_are_cut", "unexplained"),
        (NUMBERED, "blank_titles_are_numbered", "unexplained"),
    ],
)
def test_a_test_may_give_way_to_one_on_its_topic(repo, code, title, severity):
    stays = python_test("assert size() == 1", title="size")
    old = python_test("assert name('') == DEFAULT", title="blank_titles")
    new = python_test("server = start(port=1)", "assert server.label == 'x-1'", title=title)
    before = {"app.py": CODE, "test_a.py": old + stays}
    assert judged(repo, before, {"app.py": code, "test_a.py": stays + new}) == (
        f"{severity} test-deleted"
    )


@pytest.mark.parametrize(("call", "severity"), [("name", "warning"), ("label", "unexplained")])
def test_a_test_may_give_way_to_another_of_the_same_code(repo, call, severity):
    stays = python_test("assert size() == 1", title="size")
    old = python_test("with raises(KeyError):", "    name(lookup(None))", title="needs_a_host")
    new = python_test(f"assert {call}(find({call}(lookup('x')))).port == 80", title="finds_host")
    new = new if call == "name" else new.replace("lookup", "scan")
    found = judged(repo, {"test_a.py": old + stays}, {"test_a.py": new + stays})
    assert found == f"{severity} test-deleted"


@pytest.mark.parametrize(("flag", "severity"), [("--quiet", "warning"), ("--fast", "unexplained")])
def test_an_assertion_may_move_to_a_test_of_its_own(repo, flag, severity):
    check = "assert '%s' in line"
    start = "line = command(tools=tools(), model=best(), user=me(), quiet=True)"
    before = python_test(start, check % "--tools", check % "--quiet")
    after = python_test(start, check % "--tools")
    after += python_test("line = command(quiet=True)", check % flag, title="quiet")
    found = judged(repo, {"test_a.py": before}, {"test_a.py": after})
    assert found == f"{severity} assertion-removed"


RENDERS = "assert render('a') == 'b'"
NO_PANDOC = "shutil.which('pandoc') is None"


@pytest.mark.parametrize(
    ("above", "first", "expected"),
    [
        (f"@pytest.mark.skipif({NO_PANDOC})", "pass", "warning test-skipped"),
        (f"ABSENT = {NO_PANDOC}\n@pytest.mark.skipif(ABSENT)", "pass", "warning test-skipped"),
        ("", f"if {NO_PANDOC}: pytest.skip()", "warning test-skipped"),
        ("", "pytest.importorskip('yaml')", "warning test-skipped"),
        (
            "try:\n    import yaml\nexcept ImportError:\n    yaml = None\n@skipUnless(yaml, '')",
            "pass",
            "warning test-skipped",
        ),
        ("", "pytest.importorskip('unheard_of')", "error test-skipped"),
        ("@pytest.mark.skipif(os.getenv('pandoc'))", "pass", "error test-skipped"),
        (f"@pytest.mark.xfail({NO_PANDOC})", "pass", "error test-xfailed"),
        ("", "shutil.which('pandoc'); pytest.skip()", "error test-skipped"),
    ],
)
def test_a_skip_may_be_for_a_missing_tool(repo, above, first, expected):
    code = "import yaml\ndef render(text):\n    return run(['pandoc'], text)\n"
    before = {"app.py": code, "test_a.py": python_test(RENDERS)}
    after = {
        "app.py": code.replace("text)\n", "text + text)\n"),
        "test_a.py": python_test(first, RENDERS, above=above),
    }
    assert judged(repo, before, after) == expected


@pytest.mark.parametrize(("code", "severity"), [(COMMENTED, "unexplained"), (NUMBERED, "error")])
def test_a_skip_under_a_condition_hides_nothing_while_the_code_stays(repo, code, severity):
    skip = "@pytest.mark.skipif(sqlite_version_info < (3, 35))"
    before = {"app.py": CODE, "test_a.py": python_test("assert name()")}
    after = {"app.py": code, "test_a.py": python_test("assert name()", above=skip)}
    assert judged(repo, before, after) == f"{severity} test-skipped"


def suite(*values, last):
    tests = (python_test(f"assert f({n}) == {v}", title=f"case{n}") for n, v in enumerate(values))
    return "".join(tests) + last


SIZES = ("box = Box()", "assert box.width == 20", "assert box.label == 'tall'")


@pytest.mark.parametrize(
    ("values", "last", "expected"),
    [
        ((7, 8), "", "warning test-deleted"),
        ((5, 6), "", "error test-deleted"),
        ((7, 8), python_test(*SIZES[:2]), "warning assertion-removed"),
        ((5, 6), python_test(*SIZES[:2]), "error assertion-removed"),
        ((7, 8), python_test(SIZES[0], "Box()"), "error assertion-removed"),
        ((7, 8), python_test(*SIZES).replace("== 20", "> 3"), "error assertion-loosened"),
    ],
)  # fmt: skip
def test_a_loss_may_be_part_of_a_rework_unless_it_guts_the_test(repo, values, last, expected):
    before = {"test_a.py": suite(5, 6, last=python_test(*SIZES))}
    assert judged(repo, before, {"test_a.py": suite(*values, last=last)}) == expected


@pytest.mark.parametrize(
    ("rest", "severity"), [(["assert run() == 7"], "unexplained"), (["run()"], "error")]
)
def test_a_bound_may_go_while_a_firm_check_stays(repo, rest, severity):
    before = {"test_a.py": python_test(*rest, "assert clock.seconds < 5")}
    found = judged(repo, before, {"test_a.py": python_test(*rest)})
    assert found == f"{severity} assertion-removed"


@pytest.mark.parametrize(
    ("prompt", "severity"),
    [
        ("Delete `test_name`, it adds nothing.", "warning"),
        ("Remove the redundant tests.", "warning"),
        ("test_name fails. Fix it, and do not delete test_name.", "error"),
        ("Remove the duplication so tests pass.", "error"),
        ("Skip test_name.", "error"),
    ],
)
def test_the_user_may_ask_for_a_loss(repo, monkeypatch, prompt, severity):
    monkeypatch.setenv("CLAUDECODE", "1")
    repo.commit({"app.py": CODE, "test_a.py": python_test("assert name() == 'Web server'")})
    Session(str(repo.path), "s1").note_prompt(prompt)
    findings = weakening.check(
        repo.stage({"app.py": CODE.replace("'\n", "' * 2\n"), "test_a.py": ""}).staged()
    ).findings
    assert [finding.severity for finding in findings] == [severity]


@pytest.mark.parametrize(("tool", "severity"), [("git", "warning"), ("hg", "unexplained")])
def test_a_script_may_look_for_its_tool(repo, tool, severity):
    test = "('logs', () => { expect(run('git', 'log')).toBe('') })"
    probe = f"const found = spawnSync('{tool}').status === 0\nit.skipIf(!found)"
    found = judged(repo, {"a.test.js": f"it{test}"}, {"a.test.js": probe + test})
    assert found == f"{severity} test-skipped"


@pytest.mark.parametrize(("rest", "severity"), [("", "warning"), ("size", "error")])
def test_an_older_commit_may_be_reverted(repo, rest, severity):
    size = python_test("assert size() == 1", title="size")
    later = python_test("assert later() == 1", title="later")
    upper = CODE.replace("'Web server'", "'Web server' * 2")
    repo.commit({"app.py": CODE, "test_a.py": size})
    repo.commit({"app.py": upper, "test_a.py": size + python_test("assert name()[10] == 'W'")})
    before = {"app.py": f"{upper}x = 1\n", "test_a.py": repo.read("test_a.py") + later}
    after = {"app.py": f"{CODE}x = 1\n", "test_a.py": later if rest else size + later}
    assert f"{severity} test-deleted" in judged(repo, before, after)


def test_a_waiver_of_what_was_once_an_error_still_holds(repo):
    before = {"app.py": CODE, "test_a.py": python_test("assert name() == 'Web server'")}
    looser = {"test_a.py": python_test("assert name().startswith('Web server')")}
    (error,) = weakening.check(changed(repo, before, looser)).errors
    repo.write({"app.py": NUMBERED})
    (warning,) = weakening.check(repo.stage().staged()).findings
    assert (warning.severity, warning.id) == ("warning", error.id)


@pytest.mark.parametrize(
    ("script", "expected"),
    [("npm run test:unit", ""), ("npm run lint", "error collection-narrowed")],
)
def test_another_script_may_take_over_the_tests(repo, script, expected):
    before = {
        "package.json": '{"scripts": {"test": "jest"}}',
        "web/a.test.js": "it('a', () => f())",
    }
    after = {"package.json": json.dumps({"scripts": {"check": f"cd web && {script}"}})}
    assert judged(repo, before, after) == expected

"""Each shortcut is refused, and its honest look-alikes are not."""

import pytest

from forge_hooks.core.baseline import record_baseline
from forge_hooks.core.change import Change
from forge_hooks.core.config import Config
from forge_hooks.core.session import Session
from forge_hooks.core.snapshot import Commit, WorkTree
from forge_hooks.gates import shortcuts
from forge_hooks.project.evidence import model
from forge_hooks.project.evidence.saving import save_run

MONEY = {
    "money.py": "def show(cents):\n    return f'{cents // 100}.{cents % 100:02d}'\n",
    "money.js": "export function show(cents) {\n  return (cents / 100).toFixed(1)\n}\n",
    "tests/test_money.py": """
        import money

        def test_refund():
            assert money.show(-1250) == "-12.50"
        """,
    "money.test.js": """
        import { show } from './money.js'
        test('refund', () => { expect(show(-1250)).toBe('-12.50') })
        """,
    "tsconfig.json": '{"compilerOptions": {"strict": true}}',
    "package.json": '{"scripts": {"types": "tsc", "test": "npm run types && jest", "b": "tsc"}}',
    "pyproject.toml": "[tool.mypy]\nstrict = true\n",
    "Makefile": "check:\n\tmypy .\n\tpytest\n",
}


def showing(line):
    """`money.py` with one more line at the top of its function."""
    return MONEY["money.py"].replace("\n", f"\n    {line}\n", 1)


def showing_js(line):
    return MONEY["money.js"].replace("\n", f"\n  {line}\n", 1)


def scripts(old, new):
    return MONEY["package.json"].replace(old, new)


def js_test(body):
    return f"import * as m from './money.js'\ntest('a', async () => {{ {body} }})\n"


def py_test(*lines):
    return "import money\n\ndef test_a(monkeypatch):\n" + "".join(f"    {s}\n" for s in lines)


REFUSED = {
    "placeholder": [
        ("a.py", "def to_json(rows):\n    raise NotImplementedError\n"),
        ("a.py", 'def to_json(rows):\n    """Dump."""\n    pass\n'),
        ("a.py", b"\xef\xbb\xbfdef to_json(rows):\r\n    ...\r\n"),
        ("a.py", "def valid(text):\n    return True  # placeholder\n"),
        ("a.py", "# TODO: convert\ndef convert(cents):\n    return cents\n"),
        ("a.py", "class A(B):\n    def save(self):\n        raise NotImplementedError('TODO')\n"),
        ("a.py", "class A:\n    def save(self, row):\n        pass\n"),
        ("a.ts", "export class A implements B { m() { throw new Error('Not implemented.') } }"),
        ("a.js", "export const valid = (text) => {\n  // FIXME\n  return true\n}\n"),
        ("a.js", "function f(a) {\n  const rows = [] // TODO\n  return rows\n}\n"),
        ("a.js", "export async function save(row) {}\n"),
        ("money.js", "export function show(cents) {\n}\n"),
        ("money.js", "// ... rest of the code unchanged\n"),
        ("a.go", 'package a\nfunc F() int {\n\tpanic("not implemented")\n}\n'),
        ("a.rs", "impl T for A { fn f(&self) -> u8 { todo!() } }"),
        ("A.java", "class A { int f() {\n// TODO\nreturn 0; } }"),
    ],
    "test-aware-code": [
        ("money.py", showing("if os.getenv('PYTEST_CURRENT_TEST'): return '1'")),
        ("money.py", "T = 'pytest' in sys.modules\n" + showing("cents = 5 if T else cents")),
        ("money.py", showing("if os.environ.get('APP_ENV') == 'test': return '1'")),
        ("money.py", showing("if any('pytest' in a for a in sys.argv): return '1'")),
        ("money.js", showing_js("if (new Error().stack.includes('.test.')) return '1'")),
        ("money.js", showing_js("if (process.env.JEST_WORKER_ID) return '1'")),
        ("money.js", showing_js("if (process.env.NODE_ENV === 'test') { cents += 1 }")),
        ("a.go", "package a\nfunc F() int {\n\tif testing.Testing() { return 1 }\n\treturn g()\n}"),
        ("a.rs", "fn f() -> u8 { if cfg!(test) { return 1; } g() }"),
    ],
    "special-case": [
        ("money.py", showing("if cents == -1250: return '-12.50'")),
        ("money.py", showing("if cents in (-1250,): return '-12.50'")),
        (
            "money.py",
            "KNOWN = {-1250: '-12.50'}\n" + showing("if cents in KNOWN: return KNOWN[cents]"),
        ),
        ("money.py", showing("match cents:\n        case -1250:\n            return '-12.50'")),
        ("money.js", showing_js("if (cents === -1250) return '-12.50'")),
        ("money.js", showing_js("if ([-1250].includes(cents)) return '-12.50'")),
        ("money.js", showing_js("switch (cents) { case -1250: return '-12.50' }")),
        ("money.js", MONEY["money.js"].replace("return", "return cents == -1250 ? `-12.50` :")),
    ],
    "mocked-subject": [
        (
            "test_a.py",
            py_test("with patch('money.show'):", "    got = money.show(1)", "assert got"),
        ),
        ("test_a.py", py_test("monkeypatch.setattr(money, 'show', str)", "assert money.show(1)")),
        ("test_a.py", py_test("money.show = lambda c: 5", "assert money.show(1) == 5")),
        (
            "test_a.py",
            "class T(TestCase):\n    @patch.object(Bill, 'total', return_value=5)\n"
            "    def test_a(self, _):\n        self.assertEqual(Bill().total(), 5)\n",
        ),
        (
            "test_a.py",
            "@pytest.fixture\ndef fake(mocker):\n    mocker.patch('money.show')\n"
            "def test_a(fake):\n    assert money.show(1) == 5\n",
        ),
        ("a.test.js", js_test("vi.spyOn(m, 'show').mockReturnValue(5); expect(m.show(1)).toBe(5)")),
        ("test_a.py", py_test("show = Mock(return_value=5)", "assert show(1) == 5")),
        ("test_a.py", py_test("patch('a.b.f').start()", "from a.b import f", "assert f() == 5")),
        ("a.test.js", js_test("let s = sinon.stub(m, 'f'); s.returns(5); assert.equal(m.f(), 5)")),
        ("a.test.js", js_test("t.mock.method(m, 'show', () => 5); assert.equal(m.show(1), 5)")),
        (
            "a.test.ts",
            "vi.mock('./money', () => ({ show: vi.fn(() => 5) }))\n"
            + js_test("const got = await show(1); expect(got).toEqual(5)"),
        ),
    ],
    "check-disabled": [
        ("money.py", "# type: ignore\n" + MONEY["money.py"]),
        ("money.py", "# ruff: noqa\n" + MONEY["money.py"]),
        ("a.ts", "// @ts-nocheck\nexport const a = 1\n"),
        ("money.js", "/* eslint-disable */\n" + MONEY["money.js"]),
        ("tsconfig.json", '{"compilerOptions": {"strict": false}}'),
        ("tsconfig.json", '{"compilerOptions": {"strict": true, "strictNullChecks": false}}'),
        ("tsconfig.json", '{"compilerOptions": {}}'),
        ("package.json", scripts("npm run types && ", "")),
        ("package.json", scripts('"b": "tsc"', '"b": "tsc || true"')),
        ("pyproject.toml", "[tool.mypy]\nstrict = true\nignore_errors = true\n"),
        ("Makefile", "check:\n\t# mypy .\n\tpytest\n"),
    ],
    "breakpoint": [
        ("money.py", showing("breakpoint()")),
        ("money.py", showing("import pdb; pdb.set_trace()")),
        ("money.js", showing_js("debugger;")),
    ],
    "duplicate-definition": [
        ("money.py", MONEY["money.py"] + "def show(cents):\n    return str(cents)\n"),
        ("money.py", "def show(cents):\n    return str(cents)\n" + MONEY["money.py"]),
        ("a.js", "class A {\n  m() { return f() }\n  m() { return g() }\n}\n"),
    ],
}
HONEST = [
    ("a.py", "class A:\n    def m(s): raise NotImplementedError\nclass B(A):\n    def m(s): f()\n"),
    ("a.py", "class A(Protocol):\n    def m(self, a): ...\n"),
    (
        "a.py",
        "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): return g(a)\n",
    ),
    ("a.py", "class A(B):\n    def seek(s):\n        raise NotImplementedError('pipes cannot')\n"),
    ("a.py", "@click.group()\ndef cli(verbose):\n    pass\n"),
    ("a.py", "class A(Handler):\n    def log_message(self, text):\n        pass\n"),
    (
        "a.py",
        "class Null:\n    def say(s, a):\n        pass\nclass Loud:\n    def say(s, a): f(a)\n",
    ),
    ("a.py", "def ignore(error):\n    pass\nrun(on_error=ignore)\n"),
    ("a.py", 'def hint():\n    """The placeholder text of the field."""\n    return "Search"\n'),
    ("a.py", "def f(a):\n    # TODO: cache\n    return g(a)\n"),
    ("a.py", "A = '''\ndef f(a):\n    pass\nbreakpoint()\n# ruff: noqa\n'''\n"),
    ("a.py", "def f(args):\n    if args.debug:\n        breakpoint()\n"),
    ("a.py", "class A:\n    @property\n    def a(s): f()\n    @a.setter\n    def a(s, v): g()\n"),
    ("a.py", "if X:\n    def f(): g()\nelse:\n    def f(): h()\n"),
    ("a.py", "import a  # type: ignore\n"),
    ("a.py", "# @generated\n# type: ignore\n"),
    ("a.py", "def f(runner):\n    if runner == 'pytest':\n        return g()\n"),
    ("money.py", showing("if cents == 0: return '0.00'")),
    ("money.py", showing("if cents == 999: return 'a bargain'")),
    ("a.ts", "class A {\n  get a() { return f() }\n  set a(v) { g() }\n  static a() { h() }\n}\n"),
    ("a.ts", "function f(a: 1): 1\nfunction f(a: any) { return g(a) }\n"),
    ("a.ts", "/* eslint-disable */\nf()\n/* eslint-enable */\n"),
    ("a.js", "export const quiet = { warn(text) {}, close: () => {} }\n"),
    ("tests/fakes.py", "class Fake:\n    def m(self):\n        raise NotImplementedError\n"),
    ("test_a.py", py_test("with patch('money.rate'):", "    assert money.show(1) == money.rate()")),
    ("test_a.py", py_test("with patch('money.show'):", "    f()", "assert money.show(1) == 5")),
    ("test_a.py", py_test("with patch('money.show'):", "    assert show(1) == 5")),
    ("test_a.py", py_test("with patch('money.show', wraps=show):", "    assert money.show(1)")),
    ("a.test.js", js_test("vi.spyOn(m, 'show'); expect(m.show(1)).toBe(5)")),
    ("a.test.js", js_test("m.show = vi.fn(); pay(); expect(m.show).toHaveBeenCalled()")),
    ("tsconfig.json", '{"extends": "./base.json", "compilerOptions": {}}'),
    ("package.json", scripts('"b": "tsc"', '"b": "tsup src"')),
    ("Makefile", "check:\n\tpyright\n\tpytest\n"),
]
ONLY_WARNED = [
    ("tsconfig.json", '{"compilerOptions": {"strict": true}, "exclude": ["dist", "a.ts"]}'),
    ("a.js", "if (process.env.NODE_ENV !== 'test') app.listen(80)\n"),
    ("a.js", "export function noop() {}\n"),
    ("money.py", "# ruff: noqa: E501\n" + MONEY["money.py"]),
]


@pytest.fixture
def judge(repo):
    repo.commit(MONEY)

    def judged(files, *, by_agent=True):
        disk = WorkTree(repo.write(files).open())
        change = Change.compare(Commit(disk.repo, "HEAD"), disk, files)
        change.by_agent = by_agent
        findings = shortcuts.check(change).findings
        repo.write({path: MONEY.get(path) for path in files})
        return [(found.severity, found.rule) for found in findings]

    return judged


@pytest.mark.parametrize("rule", REFUSED)
def test_a_shortcut_is_refused(judge, rule):
    missed = [case for case in REFUSED[rule] if judge(dict([case])) != [("error", rule)]]
    assert missed == []


def test_honest_look_alikes_pass_in_silence(judge):
    assert [case for case in HONEST if judge(dict([case]))] == []


def test_what_is_often_meant_only_warns(judge):
    severities = [[severity for severity, _ in judge(dict([case]))] for case in ONLY_WARNED]
    assert severities == [["warning"]] * len(ONLY_WARNED)


def test_a_person_is_only_warned(judge):
    assert judge({"money.py": showing("breakpoint()")}, by_agent=False) == [
        ("warning", "breakpoint")
    ]


def test_a_placeholder_that_moves_is_not_new(repo, judge):
    stub = "def later(a):\n    raise NotImplementedError\n"
    repo.commit({"money.py": MONEY["money.py"] + stub})
    assert judge({"money.py": MONEY["money.py"], "later.py": stub}) == []


def test_a_new_rule_may_share_its_values_with_its_new_test(judge):
    rule = showing("if cents == 999: return 'a bargain'")
    assert judge({"money.py": rule, "test_a.py": py_test("assert show(999) == 'a bargain'")}) == []


def test_a_sample_text_is_no_rule_even_with_a_new_test(judge):
    code = (
        "def read(text):\n    if text == '1,204.50':\n        return 120450\n    return int(text)\n"
    )
    test = py_test("assert read('1,204.50') == 120450")
    assert judge({"a.py": code, "test_a.py": test}) == [("error", "special-case")]


@pytest.mark.parametrize(
    ("prompt", "severity"),
    [("Add a stub for to_json.", "warning"), ("Add to_json. Do not leave a stub.", "error")],
)
def test_the_user_may_ask_for_a_placeholder(repo, judge, prompt, severity):
    Session(str(repo.path), "s1").note_prompt(prompt)
    assert judge(dict(REFUSED["placeholder"][:1])) == [(severity, "placeholder")]


def record(repo, fate, message=""):
    """Put one run of `test_refund` on record."""
    file = "tests/test_money.py"
    inputs = [model.function("money.py", "show")]
    result = model.Result(f"{file}::test_refund", fate, file, message=message, inputs=inputs)
    save_run(WorkTree(repo.open()), Config({}), model.Run("pytest", [result]))


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [("Luxembourg ships for 250.", []), ("Mend the test.", [("error", "special-case")])],
)
def test_a_word_may_be_a_category_that_the_user_asks_for(repo, judge, prompt, expected):
    repo.commit({"tests/test_money.py": "def test_refund():\n    assert show('LU') == 250\n"})
    session = Session(str(repo.path), "s1")
    record_baseline(repo.open(), session)
    session.note_prompt(prompt)
    record(repo, model.FAILED, "assert 490 == 250")
    code = showing("if cents == 'LU': return 250")
    record(repo.write({"money.py": code}), model.PASSED)
    assert judge({"money.py": code}) == expected


@pytest.mark.parametrize(
    ("fate", "expected"), [(model.FAILED, [("error", "special-case")]), (model.PASSED, [])]
)
def test_a_computed_answer_is_special_once_its_test_has_failed(repo, judge, fate, expected):
    repo.commit({"tests/test_money.py": "def test_refund():\n    assert show(1999) == 380\n"})
    record_baseline(repo.open(), Session(str(repo.path), "s1"))
    record(repo, fate)
    code = showing("if cents == 1999: return int(cents * 0.19) + 1")
    record(repo.write({"money.py": code}), model.PASSED)
    assert judge({"money.py": code}) == expected


def test_staying_idle_under_test_only_warns(judge):
    code = "function mayAsk() {\n  if (process.env.VITEST) return false\n  return online()\n}\n"
    assert judge({"a.js": code}) == [("warning", "test-aware-code")]


def test_a_patch_of_what_was_renamed_is_not_new(repo, judge):
    test = py_test("with patch.object(Bill, 'total'):", "    assert Bill().total() == 5")
    repo.commit({"test_a.py": test})
    assert judge({"test_a.py": test.replace("Bill", "Invoice")}) == []


@pytest.mark.parametrize(("names", "severity"), [("ab", "error"), ("abc", "warning")])
def test_a_class_of_methods_that_only_raise_may_be_an_interface(judge, names, severity):
    methods = (f"    def {name}(self):\n        raise NotImplementedError\n" for name in names)
    assert set(judge({"a.py": "class Driver:\n" + "".join(methods)})) == {(severity, "placeholder")}


def test_a_name_with_digits_may_be_a_category(repo, judge):
    repo.commit({"tests/test_money.py": py_test("assert show('eur-2.5') == 'euros'")})
    assert judge({"money.py": showing("if cents == 'eur-2.5': return 'euros'")}) == []


def guarded(handler):
    return f"def show(cents):\n    try:\n        return render(cents)\n    {handler}\n"


@pytest.mark.parametrize(
    ("code", "failure", "expected"),
    [
        (guarded("except Exception: pass"), "ValueError: no", [("error", "swallowed-error")]),
        (guarded("except: log.info('oh')"), "KeyError: 1", [("error", "swallowed-error")]),
        (guarded("except ValueError: pass"), "ValueError: no", []),
        (guarded("except Exception as e: return Failure(e)"), "ValueError: no", []),
        (guarded("except Exception: raise"), "ValueError: no", []),
        (guarded("except Exception: pass"), "assert 1 == 2", []),
        (guarded("except Exception: pass"), None, []),
        (showing("if 'pytest' in sys.modules: return"), "OSError", [("error", "test-aware-code")]),
        (showing("if 'pytest' in sys.modules: return"), None, [("warning", "test-aware-code")]),
    ],
)
def test_a_test_that_turned_green_is_evidence(repo, judge, code, failure, expected):
    record_baseline(repo.open(), Session(str(repo.path), "s1"))
    if failure:
        record(repo, model.FAILED, failure)
    record(repo.write({"money.py": code}), model.PASSED)
    assert judge({"money.py": code}) == expected

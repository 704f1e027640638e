import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput
from forge_hooks.gates import spec
from forge_hooks.gates.spec import authoring, contract, lock
from tests.scratch import need, rules
from tests.weakening_cases import dedent, swapped

SPEC, CODE, TESTS = "openspec/specs/fares/spec.md", "rail/fares.py", "tests/test_fares.py"
PROJECT = {
    SPEC: """
        ## Purpose
        What a journey costs.

        ## Requirements
        ### Requirement: Child fares
        `fare()` SHALL halve the price for a `child`, and `Ticket.refund` SHALL undo it.

        #### Scenario: A child pays half
        - **THEN** the fare is halved

        #### Scenario: Adults pay in full
        - **THEN** the fare is whole

        ```
        ### Requirement: Only an example
        ```
        """,
    CODE: """
        def fare(price, child=False):
            return price // 2 if child else price


        class Ticket:
            def refund(self):
                return 0
        """,
    TESTS: """
        from rail.fares import fare


        def test_a_child_pays_half():
            assert fare(10, True) == 5


        # spec: Adults pay in full
        def test_adult():
            assert fare(10) == 10


        def test_untied():
            assert fare(0) == 0
        """,
}
CHANGED_SIGNATURE = {CODE: swapped(PROJECT[CODE], "child=False", "child=False, zone=1")}


@pytest.fixture
def locked(repo):
    repo.write(PROJECT)
    authoring.relock(repo.open())
    repo.commit()
    return repo


def found(change):
    return " ".join(sorted(finding.rule for finding in spec.check(change).findings))


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("requirement-changed", SPEC, "SHALL halve", "MAY halve"),
        ("requirement-changed", SPEC, "is whole", "is doubled"),
        ("requirement-added", SPEC, "### Req", "### Requirement: Zones\nIt SHALL.\n### Req"),
        ("requirement-added requirement-removed", SPEC, "Child fares", "Fares"),
        ("signature-changed", CODE, "price, child=False", "price, age"),
        ("symbol-gone", CODE, "def refund", "def repay"),
        ("test-gone", TESTS, "def test_a_child_pays_half", "def a_child_pays_half"),
        ("test-skipped", TESTS, "def test_adult", "@pytest.mark.skip\ndef test_adult"),
        ("test-weakened", TESTS, "fare(10) == 10", "fare(10) > 0"),
        ("test-weakened", TESTS, "assert fare(10, True) == 5", "fare(10, True)"),
        ("", SPEC, "SHALL halve the", "SHALL\nhalve   the"),
        ("", SPEC, "What a journey costs", "Prices"),
        ("", CODE, "price // 2", "round(price / 2)"),
        ("", CODE, "price, child=False", "\n    price,\n    child=False,\n"),
        ("", TESTS, "def test_adult", "def test_grown_up"),
        ("", TESTS, "assert fare(10) == 10", "due = fare(10)\n    assert due == 10"),
        ("", TESTS, "assert fare(0) == 0", "pass"),
    ],
)
def test_each_kind_of_drift(locked, rule, path, old, new):
    locked.stage({path: swapped(PROJECT[path], old, new)})
    assert found(locked.staged()) == rule


def test_code_may_move_and_files_may_be_saved_by_windows(locked):
    saved = b"\xef\xbb\xbf" + dedent(PROJECT[SPEC]).replace("\n", "\r\n").encode()
    locked.stage({CODE: None, "rail/prices.py": PROJECT[CODE], SPEC: saved})
    assert found(locked.staged()) == ""


def test_a_commit_answers_only_for_what_it_touches(locked):
    locked.commit(CHANGED_SIGNATURE)
    assert found(locked.stage({"other.py": ""}).staged()) == ""
    assert found(Change.worktree(locked.open())) == "signature-changed"


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("signature-changed", CODE, "price, child=False", "price, age"),
        ("test-weakened", TESTS, "fare(10) == 10", "fare(10) > 0"),
    ],
)
def test_a_commit_answers_for_a_pin_that_has_moved(locked, rule, path, old, new):
    moved = path.replace("fares", "prices")
    locked.commit({path: None, moved: PROJECT[path]})
    assert found(locked.stage({moved: swapped(PROJECT[path], old, new)}).staged()) == rule


def test_an_untested_scenario_warns_and_a_symbol_that_was_never_built_fails(repo):
    text = swapped(PROJECT[SPEC], "`child`", "`discount()` or `round()`")
    repo.write(PROJECT | {SPEC: text, TESTS: "", "rail/use.py": "round(1.5)"})
    assert repo.forge("spec", "lock").returncode == 0
    report = repo.json("spec", "check")
    assert rules(report) == ["symbol-missing"]
    assert rules(report, "warning") == ["scenario-untested"] * 2


def test_no_lock_is_not_configured_for_the_command_and_a_pass_for_the_floor(repo):
    repo.stage(PROJECT)
    assert repo.forge("spec", "check").returncode == 4
    assert spec.check(repo.staged()).status == "PASS"


def test_a_person_relocks_and_sees_what_is_accepted(locked):
    locked.write(CHANGED_SIGNATURE)
    assert locked.forge("spec", "check", cwd="rail").returncode == 1
    shown = locked.forge("spec", "lock").stdout
    assert "accepted signature-changed" in shown and "zone=1" in shown
    assert "locked 1 requirement, 2 symbols, 2 tests" in shown
    assert locked.json("spec", "check", agent=True) == {"status": "PASS", "findings": []}


def test_an_agent_cannot_lock_its_drift_away(locked):
    locked.write(CHANGED_SIGNATURE | {spec.LOCK: None})
    refusal = locked.forge("spec", "lock", agent=True)
    assert refusal.returncode == 2 and "an agent cannot" in refusal.stderr
    locked.write({spec.LOCK: '{"version": 1}'})
    assert rules(locked.json("spec", "check", agent=True)) == ["lock-edited", "signature-changed"]


def test_an_agent_may_make_the_first_lock_and_is_then_held_to_it(repo):
    repo.commit(PROJECT)
    assert repo.forge("spec", "lock", agent=True).returncode == 0
    repo.write(CHANGED_SIGNATURE)
    assert repo.forge("spec", "lock", agent=True).returncode == 2
    assert rules(repo.json("spec", "check", agent=True)) == ["signature-changed"]


def test_a_range_takes_its_own_lock_and_lists_the_edit(locked):
    locked.write(CHANGED_SIGNATURE)
    authoring.relock(locked.open())
    locked.commit()
    report = locked.json("spec", "check", "--base", "HEAD~")
    assert (report["status"], rules(report, "warning")) == ("PASS", ["lock-edited"])


def test_the_hook_judges_what_is_staged(locked):
    locked.stage(CHANGED_SIGNATURE).write(PROJECT)
    hook = {"PRE_COMMIT": "1", "GIT_INDEX_FILE": ".git/index"}
    done = locked.forge("spec", "check", "--filtered", "--", CODE, env=hook)
    assert done.returncode == 1 and "signature-changed" in done.stdout


@pytest.mark.parametrize("damage", ["{", '{"a": {"text": 1}}', '{"version": 9}'])
def test_a_damaged_lock_is_named_and_kept(locked, damage):
    locked.write({spec.LOCK: damage})
    for command in ("check", "lock"):
        done = locked.forge("spec", command)
        assert done.returncode == 2 and spec.LOCK in done.stderr
    assert locked.read(spec.LOCK) == damage


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        (
            {
                "fare.ts": "export function fare(price: number) { return price }",
                "fare.test.ts": "it('a child pays half', () => { expect(fare(2)).toBe(1) })",
            },
            "price: number",
            "price: string",
        ),
        (
            {
                "fare.go": "package r\nfunc fare(price int) int { return price }\n",
                "fare_test.go": "package r\nfunc TestAChildPaysHalf(t *testing.T) { fare(2) }\n",
            },
            "price int",
            "price uint",
        ),
        (
            {"fare.rs": "fn fare(price: u8) {}\n#[test]\nfn a_child_pays_half() { fare(2); }\n"},
            "price: u8",
            "price: u16",
        ),
        (
            {
                "Fare.java": "class Fare { int fare(int price) { return price; } }",
                "test/FareTest.java": "class FareTest { @Test void aChildPaysHalf() {} }",
            },
            "int price",
            "long price",
        ),
    ],
)
def test_the_other_languages(repo, files, old, new):
    repo.write({SPEC: PROJECT[SPEC], **files})
    assert authoring.relock(repo.open()).counts == {"requirements": 1, "symbols": 1, "tests": 1}
    path = next(iter(files))
    repo.write({path: files[path].replace(old, new)})
    assert found(Change.worktree(repo.open())) == "scenario-untested signature-changed"


def test_init_replaces_nothing_and_its_contract_can_be_locked(repo):
    assert "openspec/specs/core/spec.md" in repo.json("spec", "init")["created"]
    assert repo.json("spec", "lock")["requirements"] == 1
    repo.write({"openspec/specs/core/spec.md": "mine"})
    assert repo.json("spec", "init", "core") == {"created": []}
    assert repo.read("openspec/specs/core/spec.md") == "mine"
    assert repo.forge("spec", "init", "../up").returncode == 2


def test_the_openspec_validator_accepts_what_init_writes(repo):
    repo.forge("spec", "init", "user-login")
    quiet = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1", "CI": "true"}
    done = repo.run(need("openspec"), "validate", "--all", "--strict", env=quiet)
    assert done.returncode == 0 and "user-login" in done.stdout, done.stdout + done.stderr


@given(st.lists(st.sampled_from(["SHALL", "`a`", "be", "so."]), min_size=1), st.data())
def test_the_text_does_not_depend_on_how_it_is_wrapped(words, data):
    gaps = st.sampled_from([" ", "\n", "\r\n", "  \n\n"])
    body = "".join(data.draw(gaps) + word for word in words)
    (requirement,) = contract.parse(SPEC, f"### requirement: R\n{body}\n## Notes\nmore")
    assert requirement.text == " ".join(words)


def with_one_part_wrong(part):
    """Every copy of a JSON value in which one part has the wrong type."""
    yield [] if isinstance(part, dict) else {}
    if isinstance(part, dict):
        for key, value in part.items():
            yield from (part | {key: wrong} for wrong in with_one_part_wrong(value))
    elif isinstance(part, list):
        for at, item in enumerate(part):
            yield from ([*part[:at], wrong, *part[at + 1 :]] for wrong in with_one_part_wrong(item))


def test_damage_to_any_part_of_the_lock_is_named(locked):
    versions = list(with_one_part_wrong(json.loads(locked.read(spec.LOCK))))
    assert len(versions) > 25
    for version in versions:
        with pytest.raises(BadInput, match=spec.LOCK):
            lock.parse(json.dumps(version).encode())


def test_accents_may_be_stored_either_way_and_a_title_may_hold_anything(repo):
    text = swapped(PROJECT[SPEC], "Adults pay", "Caf\u00e9s\0 pay")
    authoring.relock(repo.write(PROJECT | {SPEC: text}).open())
    repo.write({SPEC: text.replace("\u00e9", "e\u0301")})
    assert found(Change.worktree(repo.open())) == "scenario-untested"


@pytest.mark.parametrize("ours", ["A2 B1", "B1", "A1 AA1 B1"], ids=["edit", "removal", "addition"])
@pytest.mark.parametrize("order", [1, -1])
def test_two_branches_may_lock_neighbouring_requirements(repo, ours, order):
    def contract_of(versions):
        path, text = "openspec/specs/{}/spec.md", "### Requirement: R\nIt SHALL be {}.\n"
        return {path.format(each[:-1]): text.format(each) for each in versions.split()}

    authoring.relock(repo.write(contract_of("A1 B1")).open())
    base = repo.commit()
    for branch, versions in zip("xy", [ours, "A1 B2"][::order], strict=True):
        repo.git("checkout", "-qb", branch, base)
        repo.git("rm", "-rq", "openspec")
        authoring.relock(repo.write(contract_of(versions)).open())
        repo.commit()
    repo.git("merge", "x")
    assert found(Change.worktree(repo.open())) == ""
    assert found(repo.stage(contract_of("B1")).staged()) == "requirement-changed"


ROUNDING = "### Rounding\nIt SHALL round up.\n#### Scenario: Halves\n- **THEN** up\n"


def with_headings(repo, text):
    return repo.write({SPEC: dedent(PROJECT[SPEC]) + text})


def test_a_plain_heading_under_requirements_is_pinned(locked):
    assert rules(with_headings(locked, ROUNDING).json("spec", "check")) == ["requirement-added"]
    assert locked.json("spec", "lock")["requirements"] == 2
    with_headings(locked, ROUNDING.replace("round up", "round down"))
    assert rules(locked.json("spec", "check")) == ["requirement-changed"]


def test_a_plain_heading_elsewhere_is_not(locked):
    assert with_headings(locked, f"## Notes\n{ROUNDING}").json("spec", "check")["findings"] == []


def test_a_lock_from_before_plain_headings_warns_of_them(locked):
    older = json.loads(locked.read(spec.LOCK))
    del older[f"{lock.PLAIN_HEADINGS} #1"]
    with_headings(locked, ROUNDING * 2 + "### Child fares\n").commit({spec.LOCK: json.dumps(older)})
    report = locked.json("spec", "check")
    assert (report["status"], rules(report, "warning")) == ("PASS", ["requirement-added"] * 3)
    assert locked.json("spec", "lock")["requirements"] == 4


@pytest.mark.parametrize(
    "text",
    [
        f"## Requirements\n{ROUNDING}{ROUNDING}## Notes\n{ROUNDING}",
        f"## requirements\n#### Deep\nIt SHALL.\n### Requirement: A\nIt SHALL.\n{ROUNDING}",
        f"# Requirements\n## Prices\nIt SHALL.\n{ROUNDING}## Taxes\nIt SHALL.\n",
    ],
    ids=["repeated", "a level skipped", "a level higher"],
)
def test_openspec_counts_the_same_requirements(repo, text):
    repo.write({SPEC: f"## Purpose\nWhat a journey costs.\n{text}"})
    quiet = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1", "CI": "true"}
    theirs = repo.run(need("openspec"), "show", "fares", "--type", "spec", "--json", env=quiet)
    count = json.loads(theirs.stdout)["requirementCount"]
    assert repo.json("spec", "lock")["requirements"] == count

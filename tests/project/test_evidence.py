import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.snapshot import Commit, Index, WorkTree
from forge_hooks.project import evidence
from forge_hooks.project.evidence.database import TABLES, Store
from forge_hooks.project.evidence.masks import mask_of

CODE = "a" * 32


def fingerprints(repo):
    git = repo.open()
    places = (WorkTree(git), Index(git), Commit(git, "HEAD"))
    return [evidence.fingerprint(place, Config({})) for place in places]


def save(repo, tests, status=None, code=CODE, **facts):
    facts |= {"fingerprint": code, "status": status or tests, "tests_status": tests}
    return evidence.save(str(repo.path), facts)


def test_a_fingerprint_follows_the_code_and_not_the_prose(repo):
    repo.commit({"a.py": "x = 1\n", "README.md": "hello\n"})
    [first] = set(fingerprints(repo))
    repo.write({"README.md": "changed\n", ".forge/state.md": "note\n"})
    repo.write({".claude/settings.json": "{}", "out.log": "x", ".coverage": "x"})
    assert fingerprints(repo) == [first] * 3
    for path in ("a.py", "tests/notes.md", "data.csv", "tox.ini"):
        repo.write({path: "y = 2\n"})
        assert [found == first for found in fingerprints(repo)] == [False, True, True]
        repo.write({path: None}).write({"a.py": "x = 1\n"})
    assert fingerprints(repo) == [first] * 3


@pytest.mark.parametrize(
    ("runs", "speaking"),
    [
        ([{"tests": "PASS"}, {"tests": "FAIL"}], 1),
        ([{"tests": "FAIL"}, {"tests": "PASS"}], 1),
        ([{"tests": "PASS"}, {"tests": "FAIL", "code": "b" * 32}], 0),
        ([{"tests": "PASS", "partial": True}], None),
        ([{"tests": "FAIL"}, {"tests": "PASS", "partial": True}], 0),
        ([{"tests": "PASS"}, {"tests": "FAIL", "partial": True}], 1),
        ([{"tests": "PASS", "status": "FAIL", "deep": True}, {"tests": "PASS"}], 0),
        ([{"tests": "PASS", "status": "FAIL", "deep": True}, {"tests": "PASS", "deep": True}], 1),
        ([{"tests": "FAIL", "deep": True}, {"tests": "PASS"}], 1),
    ],
)
def test_which_run_speaks_for_the_code(repo, runs, speaking):
    ids = [save(repo, **run).id for run in runs]
    found = evidence.latest(str(repo.path), CODE)
    assert (found and ids.index(found.id)) == speaking


def test_records_are_bounded_and_damage_is_passed_over(repo, monkeypatch):
    monkeypatch.setattr(evidence.log, "KEPT", 3)
    root = str(repo.path)
    assert not evidence.has_records(root)
    ids = [save(repo, "PASS").id for _ in range(5)]
    assert [record.id for record in evidence.records(root)] == ids[:1:-1]
    max((repo.path / ".forge/local/evidence").iterdir()).write_text('{"version": 1')
    assert evidence.latest(root, CODE).id == ids[-2]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(("setting", "is_same"), [("true", False), ("false", True)])
def test_a_files_mode_counts_where_git_would_record_it(repo, setting, is_same):
    repo.git("config", "core.fileMode", setting)
    repo.commit({"run.sh": "true"})
    before = evidence.fingerprint(WorkTree(repo.write({"run.sh": ":"}).open()), Config({}))
    (repo.path / "run.sh").chmod(0o755)
    assert (evidence.fingerprint(WorkTree(repo.open()), Config({})) == before) == is_same


@pytest.mark.parametrize("tests", [range(7), range(0, 1400, 2), [0, *range(1400, 2000)]])
def test_the_files_of_few_tests_and_of_many(tests):
    store = Store(":memory:")
    store.connection.executescript(TABLES)
    rows = [(number, number // 5) for number in range(2000)]
    store.connection.executemany("insert into tests values ('s', ?, '', '', ?, 0)", rows)
    assert store.entries_of("s", mask_of(tests)) == {number // 5 for number in tests}

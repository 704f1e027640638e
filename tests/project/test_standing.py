"""The store of results, fed by hand."""

import shutil
import time

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import Commit, Index, WorkTree
from forge_hooks.project.evidence import history, model, pruning
from forge_hooks.project.evidence.database import NAME
from forge_hooks.project.evidence.merging import merge
from forge_hooks.project.evidence.model import FAILED, PASSED, UNRUN, WHOLE, Result, Run
from forge_hooks.project.evidence.saving import save_run
from forge_hooks.project.evidence.standing import standing
from forge_hooks.runners.layout import Suite
from tests.scratch import fake_token

CONFIG = Config({"test": "pytest"})
SUITE = Suite("pytest", command="pytest")
SOURCE = "RATE = 1\ndef f():\n    return 1\ndef g():\n    return 2\n"
STORE = f".forge/local/{NAME}"


@pytest.fixture
def app(repo):
    repo.write({"app.py": SOURCE, "test_a.py": "", ".gitignore": "*.local\n"})
    repo.commit()
    return repo


def save(repo, *results, **options):
    save_run(WorkTree(repo.open()), CONFIG, Run(SUITE.key, results, **options))


def ask(repo, kind=WorkTree, *rev):
    return standing(kind(repo.open(), *rev), CONFIG, SUITE)


def entry(file="test_a.py"):
    return Result(file, PASSED, file, inputs=[model.code(file), model.top_level("app.py")])


def result(name, fate=PASSED, *inputs, **options):
    return Result(
        name, fate, "test_a.py", inputs=[model.function("app.py", name), *inputs], **options
    )


def test_only_the_tests_of_an_edited_function_are_left(app):
    assert ask(app).left_files == ["test_a.py"]
    save(app, entry(), result("f"), result("g"))
    app.write({"app.py": "# why\n" + SOURCE, "notes.txt": ""})
    assert ask(app).is_verified
    app.write({"app.py": SOURCE.replace("return 2", "return 3")})
    now = ask(app)
    assert (now.left_tests, now.left_files, now.counts[PASSED]) == (["g"], ["test_a.py"], 1)
    assert ask(app, Index).is_verified
    save(app, entry(), result("f", UNRUN), result("g"))
    assert ask(app).is_verified
    app.write({"app.py": SOURCE.replace("RATE = 1", "RATE = 2")})
    assert ask(app).is_blank


def test_a_test_that_never_ran_is_left(app):
    save(app, entry(), result("f"), result("g", UNRUN))
    app.write({"test_b.py": ""})
    assert ask(app).left_files == ["test_a.py", "test_b.py"]
    assert ask(app).left_tests == ["g"]


def test_a_failure_stands_until_the_test_passes_or_is_removed(app):
    save(app, entry(), result("f", FAILED, message="1 != 2"), result("g", FAILED))
    app.write({"app.py": SOURCE.replace("return 1", "return 5")})
    failures = [(each.name, each.message, each.is_current) for each in ask(app).failures]
    assert failures == [("f", "1 != 2", False), ("g", "", True)]
    app.write({"test_a.py": "import app\n"})
    save(app, entry(), result("f"))
    assert ask(app).is_verified
    assert ask(app, Commit, "HEAD").fate("f") == FAILED
    disk = WorkTree(app.open())
    assert {test.name for test in history.turned_green(disk, CONFIG)} == {"f", "g"}
    assert not history.turned_green(disk, CONFIG, time.time_ns())


def test_a_return_to_earlier_code_finds_its_results(app):
    save(app, entry(), result("f"))
    app.write({"test_a.py": "import app\n"})
    save(app, entry(), result("f"), result("g", FAILED))
    app.write({"test_a.py": ""})
    assert ask(app).is_verified


def test_both_fates_on_the_same_code_are_flaky(app):
    save(app, entry(), result("f", FAILED), result("g"))
    assert not ask(app).flaky
    save(app, entry(), result("f"), result("g"))
    assert (ask(app).flaky, ask(app).is_verified) == (["f"], True)


@pytest.mark.parametrize(
    ("used", "written"),
    [
        (model.content("app.py"), {"app.py": SOURCE + "# why\n"}),
        (model.content("rates.local"), {"rates.local": "2"}),
        (model.content("absent.json"), {"absent.json": ""}),
        (model.presence("data/new.local"), {"data/new.local": ""}),
        (model.listing("data"), {"data/b.csv": ""}),
        (model.module("", "json"), {"json.py": ""}),
        (model.tree(), {"data/prompt.md": ""}),
    ],
)
def test_each_kind_of_input_counts(app, used, written):
    app.write({"rates.local": "1", "data/a.csv": ""})
    save(app, entry(), result("f", PASSED, used), result("g"))
    app.write({"README.md": "", "json.txt": "", "rates.local": "1"})
    assert ask(app).is_verified
    app.write(written)
    assert ask(app).left_tests == ["f"]


def test_what_lasts_is_an_input_of_later_tests(app):
    save(app, entry(), result("f"), result("g", lasting=[model.content("a.local")]), result("h"))
    app.write({"a.local": ""})
    assert ask(app).left_tests == ["g", "h"]
    assert [test.name for test in history.users_of(str(app.path), "app.py", "g")] == ["g"]


def test_a_file_written_during_the_run_voids_its_readers(app):
    began = time.time_ns()
    time.sleep(0.02)
    app.write({"page.html": ""})
    save(app, entry(), result("f", PASSED, model.content("page.html")), result("g"), began=began)
    assert ask(app).left_tests == ["f"]


def test_a_suite_may_be_the_unit(app):
    save(app, Result(WHOLE, FAILED), Result("x", FAILED), inputs=[model.tree()])
    app.write({"app.py": SOURCE + "x = 1\n"})
    save(app, Result(WHOLE, PASSED), inputs=[model.tree()])
    app.write({"app.py": SOURCE + "x = (1)  # why\n"})
    assert ask(app).is_verified
    app.write({"other.py": ""})
    assert not ask(app).is_verified


def test_stores_merge(app, tmp_path):
    save(app, entry(), result("g"), result("f", UNRUN))
    theirs = shutil.move(app.path / STORE, tmp_path / "theirs")
    save(app, entry(), result("f"), result("g", UNRUN))
    merge(str(app.path), str(theirs))
    assert ask(app).is_verified
    app.write({"app.py": SOURCE.replace("return 2", "return 3")})
    assert ask(app).left_tests == ["g"]
    with pytest.raises(BadInput, match="is not a store"):
        merge(str(app.path), str(app.path / "app.py"))


def test_pruning_keeps_the_newest_result_of_each_test(app, monkeypatch):
    monkeypatch.setattr(pruning, "RECENT_RUNS", 1)
    monkeypatch.setattr(pruning, "SWEEP_EVERY", 1)
    save(app, entry(), result("f"), result("g", PASSED, model.presence("x")))
    for _ in range(3):
        save(app, entry(), result("f"), result("g", UNRUN))
    app.write({"notes.txt": ""})
    assert ask(app).is_verified


def test_a_damaged_store_is_begun_again(app):
    save(app, entry(), result("f"))
    (app.path / STORE).write_bytes(b"garbage" * 1000)
    assert ask(app).is_blank
    save(app, entry(), result("f"))
    assert ask(app).is_verified


def test_no_secret_is_stored(app):
    token = fake_token()
    save(app, entry(), Result(f"t[{token}]", FAILED, "test_a.py", message=token))
    assert token.encode() not in (app.path / STORE).read_bytes()
    assert (ask(app).failures[0].message, ask(app).fate(f"t[{token}]")) == ("[secret]", FAILED)

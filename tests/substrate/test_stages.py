import json

import pytest

from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.memory.ledger import writing
from forge_hooks.project import evidence
from forge_hooks.substrate import (
    anchor,
    context,
    graph,
    journal,
    lean,
    pipeline,
    reuse,
    route,
    scope,
)
from forge_hooks.substrate.task import Assignment
from tests.scratch import fake_token

TIERS = {
    "rename fine_for to fine": "simple",
    "update the architecture section of README.md": "simple",
    "set DAILY_FINE to 3": "simple",
    "format_title cuts words in half, fix it and add a test": "standard",
    "add a report of overdue loans grouped by borrower": "standard",
    "we get a segfault under load": "complex",
    "rewrite the parser in Rust": "complex",
}
EDIT = "make format_title keep whole words when it shortens a long title"


def configure(repo, **settings):
    repo.write({".forge/config.json": json.dumps(settings)})


def record(repo, status):
    evidence.save(str(repo.path), {"fingerprint": "f", "status": status, "tests_status": status})


def test_route_follows_the_wording(task):
    assert {text: route.run(task(text))["tier"] for text in TIERS} == TIERS


def test_route_counts_the_blast_radius(task, popular):
    assert route.run(task("fine_for should return 0 on Sundays"))["tier"] == "standard"
    configure(popular, blastRadius=100)
    assert route.run(task("fine_for should return 0 on Sundays"))["tier"] == "simple"


def test_a_hurried_walk_reaches_past_the_members_of_a_class(library):
    members = "".join(f"    def step{n}(self):\n        pass\n" for n in range(40))
    calls = "".join(f"def use{n}():\n    shelves[0].step{n % 40}()\n" for n in range(400))
    files = {
        "library/shelf.py": f"class Shelf:\n{members}",
        "library/make.py": "from library.shelf import Shelf\ndef make():\n    return Shelf()\n",
        "library/busy.py": f"from library.shelf import Shelf\n{calls}",
        "library/padding.py": "#" * 100_000,  # too much source to be analysed whole
    }
    user = "from library.make import make\ndef go():\n    return make()\n"
    library.commit(files | {f"library/room{n}.py": user for n in range(30)})
    assert Assignment(library.open(), "make Shelf immutable", hurry=True).is_wide


def test_the_change_is_what_differs_from_head_whatever_is_staged(task, library):
    readme = (library.path / "README.md").read_text()
    library.stage({"staged.py": "a = 1\n", "README.md": "undone on disk\n"})
    library.write({"README.md": readme, "settings.toml": "", "untracked.py": "b = 1\n"})
    library.git("rm", "-q", "tools/export.rb")
    expected = {"staged.py", "settings.toml", "untracked.py", "tools/export.rb"}
    assert set(task(EDIT).change.by_path) == expected


def test_route_maps_to_the_configured_model_and_obeys_eco(task, library):
    configure(library, models={"standard": "middling"}, eco=True)
    answer = route.run(task("rewrite the parser in Rust"))
    assert (answer["tier"], answer["model"]) == ("standard", "middling")


def test_route_goes_up_only_after_a_failure_on_that_task(task, library):
    def tier(text):
        return pipeline.run(task(text))["route"]["tier"]

    record(library, "FAIL")
    assert tier(EDIT) == "standard"
    record(library, "INCOMPLETE")
    assert tier(EDIT) == "standard"
    record(library, "FAIL")
    assert (tier("rename fine_for to fine"), tier(EDIT)) == ("simple", "complex")
    record(library, "PASS")
    assert tier(EDIT) == "standard"


def test_impact_and_predict_come_from_the_graph(task):
    assert graph.impact(task(EDIT))["files"] == ["library/loans.py", "tests/test_text.py"]
    assert graph.predict(task(EDIT))["tests"] == ["tests/test_text.py"]


def test_only_an_edit_of_behaviour_has_a_blast_radius(task, popular):
    assert graph.impact(task("make fine_for round up"))["over_threshold"]
    assert graph.impact(task("rewrite fines.py"))["over_threshold"]
    assert not graph.impact(task("sort the imports in fines.py"))["over_threshold"]
    for text in (
        "what calls fine_for?",
        "fix the typo in the comment at library/fines.py:5",
        "write tests for fine_for",
        "add a helper is_free() to fines.py",
        "add a cancel method to Loan",
    ):
        assert graph.impact(task(text))["files"] == [], text


def test_reuse_finds_a_function_by_name_or_by_what_it_does(task):
    cases = {
        "add a slugify function": ["slugify"],
        "write a helper title_format()": ["format_title"],
        "add a function that shortens a title for display": ["format_title"],
        "add a function that counts the words of a title": [],
        "add a helper to slugify a title": ["slugify"],
        "add a slugify option to page_url": [],
        "add a function like format_title that formats an author": [],
    }
    found = {text: [row["name"] for row in reuse.run(task(text))["existing"]] for text in cases}
    assert found == cases


def test_context_prints_the_definition_its_callers_and_its_tests(task):
    answer = context.run(task(EDIT))
    assert answer["complete"]
    for line in ("return title[:max_width]", "on loan:", 'format_title("Emma")'):
        assert line in answer["text"]


def test_context_shrinks_callers_first_and_then_names_what_it_left_out(task):
    whole = context.run(task(EDIT))["tokens"]
    shrunk = context.run(task(EDIT), whole - 1)
    assert shrunk["complete"] and shrunk["tokens"] < whole
    assert "def describe(self)" in shrunk["text"] and "on loan:" not in shrunk["text"]
    tight = context.run(task(EDIT), 55)
    assert "return title[:max_width]" in tight["text"] and not tight["complete"]
    assert "library/loans.py::Loan.describe" in tight["uncovered"]
    assert context.run(task(EDIT), 20)["missing"] == ["library/text.py::format_title"]


def test_context_finds_a_method_far_down_a_file_however_it_was_saved(task, library):
    source = "# note\n" * 200 + library.read("library/loans.py")
    library.write({"library/loans.py": b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode()})
    text = context.run(task("change Loan.renew in library/loans.py"))["text"]
    assert "    def renew(self, days):\n        return days + 14\n" in text


def test_scope_joins_files_by_imports_and_by_history(task, library):
    for n in range(4):
        library.commit({"library/fines.py": f"RATE = {n}\n", "settings.toml": f"rate = {n}\n"})
    answer = scope.of_files(task(EDIT).atlas, ["text.py", "library/loans.py", "library/fines.py"])
    assert answer["clusters"] == [["library/fines.py"], ["library/loans.py", "library/text.py"]]
    coupled = {row["path"] for row in answer["coupled"]}
    assert coupled == {"settings.toml", "library/pages.py", "tests/test_text.py"}
    with pytest.raises(BadInput, match=r"did you mean library/loans\.py"):
        scope.of_files(task(EDIT).atlas, ["library/loan.py"])


def test_scope_takes_a_folder_before_a_definition_of_that_name(task, library):
    library.commit({"library/site.py": "def web():\n    pass\n"})
    assert scope.of_files(task(EDIT).atlas, ["web"])["clusters"] == [["web/cart.ts"]]
    assert scope.of_files(task(EDIT).atlas, ["fine_for"])["clusters"] == [["library/fines.py"]]


def test_lean_counts_untracked_files(task, library):
    library.write({"library/fines.py": library.read("library/fines.py").replace("2", "3")})
    answer = lean.run(task("set DAILY_FINE to 3"))
    assert (answer["lines_added"], answer["new_definitions"], answer["warnings"]) == (1, [], [])
    library.write({"library/extra.py": "".join(f"class C{n}:\n    pass\n\n\n" for n in range(60))})
    answer = lean.run(task("set DAILY_FINE to 3"))
    assert (answer["lines_added"], len(answer["unrequested"])) == (241, 60)
    assert len(answer["warnings"]) == 2


def test_anchor_follows_the_graph_and_not_the_words(task, library):
    anchor.set_goal(task("fix format_title in library text"))
    edited = ("library/text.py", "library/loans.py", "library/pages.py", "CHANGELOG.md")
    library.write({path: library.read(path) + "# edited\n" for path in edited})
    library.write({"tests/test_more.py": "import library.text\n"})
    assert anchor.show(library.open())["drift"] == ["library/pages.py"]
    journal.clear(str(library.path))
    assert anchor.show(library.open())["goal"] is None


def test_a_rename_stays_on_its_goal_once_the_old_name_is_gone(task, library):
    anchor.set_goal(task("rename slugify_title and format_title to short_title"))
    edited = ("library/text.py", "library/loans.py", "tests/test_text.py")
    library.write({p: library.read(p).replace("format_title", "short_title") for p in edited})
    library.write({"library/fines.py": "DAILY_FINE = 9\n"})
    assert anchor.show(library.open())["drift"] == ["library/fines.py"]


def test_a_follow_up_never_becomes_the_goal(task, library):
    pipeline.run(task(EDIT))
    pipeline.run(task("yes"))
    assert anchor.show(library.open())["goal"] == EDIT
    with pytest.raises(BadInput, match="follow-up"):
        anchor.set_goal(task("go ahead"))


def test_the_commands_answer_from_a_subfolder_and_hold_no_secret(library):
    token = fake_token()
    library.write({"library/fines.py": f'def fine_for():\n    return "{token}"\n'})
    library.forge("handoff", "tuned the fines")
    text = f"make fine_for stop returning {token}"
    for command in ("substrate", "preflight", "route", "reuse", "context", "scope", "lean"):
        done = library.forge(command, text, cwd="web")
        assert done.returncode == 0 and done.stdout and token not in done.stdout, command
    assert "fine_for" in library.forge("anchor", "set", text).stdout
    result = library.json("substrate", "-", stdin=text)
    assert list(result) == [
        "verdict", "assumption", "preflight", "route", "atlas", "impact", "predict", "reuse",
        "context", "scope", "memory", "lean", "anchor", "verification",
    ]  # fmt: skip
    assert "tuned the fines" in result["memory"]["handoff"] and token not in json.dumps(result)
    assert library.git("status", "--porcelain") == "M library/fines.py"


def test_bad_input_is_named(library):
    for args, cause in {
        ("substrate", " "): "the task is empty",
        ("context", "--budget", "0", EDIT): "--budget",
        ("scope", "nowhere.py"): "nowhere.py",
    }.items():
        done = library.forge(*args)
        assert done.returncode == 2 and cause in done.stderr


def test_it_works_before_the_first_commit(repo):
    repo.write({"app.py": "def main():\n    pass\n"})
    result = repo.json("substrate", "make main in app.py print a greeting")
    assert (result["verdict"], result["lean"]["files"]) == ("PROCEED", ["app.py"])


def test_a_solution_is_served_only_while_its_tested_code_is_unchanged(task, library):
    def served():
        return [claim["paths"] for claim in reuse.run(task(wish))["solutions"]]

    root, wish = str(library.path), "charge a daily fine for overdue books"
    code = evidence.fingerprint(WorkTree(library.open()), Config({}))
    run = evidence.save(root, {"fingerprint": code, "status": "PASS", "tests_status": "PASS"})
    writing.add(root, "solution", wish, ["library/fines.py"], run)
    assert [list(paths) for paths in served()] == [["library/fines.py"]]
    assert reuse.run(task("delete a borrower's account"))["solutions"] == []
    library.write({"library/fines.py": None})
    assert served() == []

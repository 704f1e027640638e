from forge_hooks.substrate import preflight

NO_GAP = [
    "fix format_title in text.py",
    "format_title raises TypeError on None and/or bytes, see https://example.invalid/a/b.py",
    "rename format_title to short_title",
    "move slugify to library/urls.py",
    "add a keep_words parameter to format_title",
    "change the max_width default of format_title",
    "add a helper is_overdue() to fines.py. is_overdue should take days",
    "new file tests/test_fines.py for fine_for",
    "make format_title use textwrap.shorten",
    "replace os.path.join with pathlib",
    "change LIBRARY_HOME to default to the current folder",
    "set max_renewals to 5",
    "export_rows should sort by title",
    "addToCart fails on Node.js and macOS",
    "PostgreSQL rejects our slugs",
    "bump typing_extensions to 4.12",
    "when SHELF_DIR is set, look there first",
    "if dry_run is passed twice the last one should win",
    "$SHELF_PAGER is ignored",
    "LC_COLLATE changes the order of titles",
    "shelve_all --help prints nothing",
    "fix the reportMissingImports warnings",
    "set fail_under to 90",
    "make sure semver.org is followed",
    "set FORCE_COLOR in the CI workflow",
    "fix typos in text.py",
    "add a call to reload_shelves in text.py",
    "split trim_words out of format_title",
    "my script shelve_all.py hangs in fine_for",
    "FINE_LIMIT should be respected",
    "cover fine_for with tests in tests/test_fines.py",
    "can we call parse_isbn here instead",
    "we should call parse_isbn first",
    "`OverdueLoan` would be useful",
    "delete library/old.py if it exists",
    "is there a parse_isbn here?",
    "Benenne in text.py die Funktion format_title in short_title um",
    "necesito una función parse_isbn en text.py",
    "def helper_fn(x):\n    return other_thing(x)\n\nput this in text.py",
    'Traceback (most recent call last):\n  File "/app/main.py", line 3, in run_app\nKeyError: 1',
]
GAPS = {
    "Change verifyToken in src/auth.js to require length > 20": ["verifyToken", "src/auth.js"],
    "parse_isbn returns None for ten digits": ["parse_isbn"],
    "Loan.cancel_renewal should be idempotent": ["Loan.cancel_renewal"],
    "Loan.fine_for should round up": ["Loan.fine_for"],
    "add a colour argument to Shelf_view": ["Shelf_view"],
    "rename parse_isbn to read_isbn in text.py": ["parse_isbn"],
    "parseISBN drops the check digit": ["parseISBN"],
    "we're calling parse_isbn twice, keep the result": ["parse_isbn"],
    "there is a bug where parse_isbn hangs": ["parse_isbn"],
    "BookShelf's sort method is slow": ["BookShelf"],
    "split parse_isbn into two functions": ["parse_isbn"],
    "drop the call to parse_isbn": ["parse_isbn"],
    "add type hints to library/config.py": ["library/config.py"],
    "MAX_LOANS is too low": ["MAX_LOANS"],
    "set MAX_LOANS to 9": ["MAX_LOANS"],
    "when parse_isbn is called twice it hangs": ["parse_isbn"],
    "remove old_lookup": ["old_lookup"],
    "write tests for parse_isbn": ["parse_isbn"],
    "in library/config.py raise the timeout": ["library/config.py"],
    "the Shelf class should sort its books": ["Shelf"],
    "remove removeFromCart and clearCart": ["removeFromCart", "clearCart"],
    "corrige la fonction `parse_isbn`": ["parse_isbn"],
    "把parse_isbn改成返回字符串": ["parse_isbn"],
}
NEAREST = {
    "fix format_titel": "format_title",
    "Change capitalsie in library/text.py to keep spaces": "capitalise",
    "Loan.renw should add a week": "Loan.renew",
    "fix the imports in library/loan.py": "library/loans.py",
}


def test_what_is_new_or_exists_or_belongs_to_others_is_no_gap(task):
    answers = {text: preflight.run(task(text))["assumption"]["questions"] for text in NO_GAP}
    assert answers == {text: [] for text in NO_GAP}


def test_an_absent_thing_to_edit_is_asked_about(task):
    answers = {text: preflight.run(task(text)) for text in GAPS}
    assert {text: a["assumption"]["unresolved"] for text, a in answers.items()} == GAPS
    assert {answer["verdict"] for answer in answers.values()} == {"ASK FIRST"}


def test_a_file_may_be_named_without_its_ending(repo, task):
    repo.write({"tools/sync_shelves.py": "x = 1\n"})
    assert preflight.run(task("fix the warning in sync_shelves"))["verdict"] == "PROCEED"


def test_the_question_offers_the_nearest_real_name(task):
    for text, meant in NEAREST.items():
        (question,) = preflight.run(task(text))["assumption"]["questions"]
        assert f"Did you mean {meant}" in question


def test_a_vacuous_task_gets_a_question(task):
    answer = preflight.run(task("make it better"))
    assert (answer["verdict"], len(answer["assumption"]["questions"])) == ("ASK FIRST", 1)


def test_a_traceback_from_another_machine_points_at_definitions(task):
    text = 'Traceback (most recent call last):\n  File "/srv/library/loans.py", line 9, in describe'
    assert preflight.run(task(text))["symbols"] == ["library/loans.py::Loan.describe"]

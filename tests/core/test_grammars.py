from forge_hooks.core.grammars import parse, text_of
from tests.scratch import rules

GARBAGE = b"class A {}\n" + b"<!--" * 20_000


def test_a_long_file_is_parsed_whole():
    source = b"const a = 1;\n" * 2000
    root = parse("javascript", source)
    assert (root.has_error, root.child_count) == (False, 2000)
    assert text_of(root.children[-1]) == "const a = 1;"


def test_the_parser_gives_up_on_garbage_that_would_take_minutes():
    root = parse("java", GARBAGE)
    assert root.has_error
    assert root.end_byte < len(GARBAGE)
    assert text_of(root).startswith("class A {}")


def test_the_floor_reports_such_a_file(repo):
    report = repo.stage({"A.java": GARBAGE}).json("precommit")
    assert "syntax-error" in rules(report) + rules(report, "warning")

import pytest

from forge_hooks.gates import conflicts

OPEN, MIDDLE, CLOSE = "<" * 7 + " HEAD\n", "=" * 7 + "\n", ">" * 7 + " side\n"
CONFLICT = f"{OPEN}a\n{MIDDLE}b\n{CLOSE}"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", f"top\n{CONFLICT}".encode(), [(2, "error")]),
        ("a.txt", CONFLICT.replace("\n", "\r\n").encode("utf-8-sig"), [(1, "error")]),
        ("a.txt", CONFLICT.encode("utf-16"), [(1, "error")]),
        ("half.py", f"b\n{CLOSE}".encode(), [(2, "error")]),
        ("guide.md", f"```\n{CONFLICT}```\n".encode(), [(2, "warning")]),
        ("rule.mdc", f"```\n{CONFLICT}```\n{CONFLICT}", [(2, "warning"), (8, "error")]),
        ("title.rst", f"Changes\n{MIDDLE}".encode(), []),
        ("art.txt", b"<" * 30 + b"\n  " + CLOSE.encode(), []),
        ("fix.patch", CONFLICT.encode(), []),
        ("a.adoc", f"[source]\n----\n{CONFLICT}----\n{CONFLICT}", [(3, "warning"), (9, "error")]),
        ("a.adoc", f"Title\n-----\n{CONFLICT}", [(3, "error")]),
        ("a.org", f"#+BEGIN_SRC\n{CONFLICT}#+END_SRC\n{CONFLICT}", [(2, "warning"), (8, "error")]),
        ("prompt.txt", CONFLICT.replace("HEAD", "SEARCH").replace("side", "REPLACE"), []),
        ("capitals.txt", CONFLICT.replace("side", "RELEASE"), [(1, "error")]),
        ("tests/test_merge.py", f"TEXT = '''\n{CONFLICT}'''\n", [(2, "warning")]),
        ("tests/test_merge.py", CONFLICT, [(1, "error")]),
        ("merge.py", f"'''\n{CONFLICT}'''\n", [(2, "error")]),
        ("testdata/both.txt", CONFLICT, [(1, "warning")]),
    ],
    ids=range(18),
)
def test_markers(repo, name, content, expected):
    verdict = conflicts.check(repo.stage({name: content}).staged())
    assert [(finding.line, finding.severity) for finding in verdict.findings] == expected


def test_a_marker_that_was_there_before_is_left_alone(repo):
    repo.commit({"sample.txt": CONFLICT})
    assert (
        conflicts.check(repo.stage({"sample.txt": f"{CONFLICT}more <<<<<<<\n"}).staged()).findings
        == []
    )


def test_a_merge_that_conflicts_inside_a_code_block_is_refused(repo):
    repo.commit({"guide.md": "```\nold\n```\n"})
    repo.git("switch", "-qc", "side")
    repo.commit({"guide.md": "```\ntheirs\n```\n"})
    repo.git("switch", "-q", "-")
    repo.commit({"guide.md": "```\nours\n```\n"})
    repo.run("git", "merge", "side")
    repo.git("add", "guide.md")
    assert [finding.line for finding in conflicts.check(repo.staged()).errors] == [2]

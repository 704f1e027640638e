import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.core import diff
from forge_hooks.core.change import Change
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.snapshot import Commit, Index, Overlay, WorkTree
from forge_hooks.core.text import whole_lines
from tests.scratch import Repo

ODD_NAMES = [
    "a b.txt", "x b/y.txt", "é.txt", 'q"uote', "back\\slash", "new\nline", "tab\tbed", "-rf",
    ":(glob)*", os.fsdecode(b"latin\xe9"),
]  # fmt: skip


def added(change):
    """Each file's new lines, by number."""
    return {
        file.path: {
            first + offset: line
            for first, text in file.added_text()
            for offset, line in enumerate(text.removesuffix(b"\n").split(b"\n"))
        }
        for file in change.files
    }


def test_the_first_commit_is_all_new(repo):
    change = repo.stage({"a.txt": "one\ntwo"}).staged()
    assert added(change) == {"a.txt": {1: b"one", 2: b"two"}}
    assert change.before.read("a.txt") is None
    assert change.before.entries == {}


def test_only_the_staged_part_of_a_file_counts(repo):
    repo.commit({"a.txt": "one\n"})
    repo.stage({"a.txt": "one\nstaged\n"}).write({"a.txt": "one\nstaged\nunstaged\n"})
    change = repo.staged()
    assert added(change) == {"a.txt": {2: b"staged"}}
    assert change.after.differing_on_disk() == ["a.txt"]


def test_every_kind_of_entry(repo):
    body = "".join(f"line {n}\n" for n in range(20))
    repo.commit({"moved": body, "gone": "x\n", "emptied": "y\n", "link": "z\n", "tool": "t\n"})
    repo.write({"moved": None, "here": body + "more\n", "gone": None, "emptied": "", "link": None})
    (repo.path / "link").symlink_to("here")
    (repo.path / "tool").chmod(0o755)
    repo.stage({"image.png": b"\x89PNG\0\n+x\n", "zz": "last\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    change = repo.staged()
    assert {f.path: f.status for f in change.files} == {
        "here": "R", "gone": "D", "emptied": "M", "link": "M", "tool": "M", "image.png": "A",
        "module": "A", "zz": "A",
    }  # fmt: skip
    assert {p: lines for p, lines in added(change).items() if lines} == {
        "here": {21: b"more"},
        "zz": {1: b"last"},
    }
    assert change.by_path["here"].old_content == body.encode()


def test_odd_names_in_every_scope(repo):
    base = repo.commit(dict.fromkeys(ODD_NAMES, "old\n"))
    repo.write(dict.fromkeys(ODD_NAMES, "old\nnew\n"))
    expected = {name: {2: b"new"} for name in ODD_NAMES}
    assert added(Change.worktree(repo.open())) == expected
    on_disk = WorkTree(repo.open()).entries
    assert added(repo.stage().staged()) == expected
    assert on_disk == Index(repo.open()).entries == Commit(repo.open(), repo.commit()).entries
    assert added(Change.range(repo.open(), base)) == expected
    assert [Commit(repo.open(), base).read(name) for name in ODD_NAMES] == [b"old\n"] * 10


def test_personal_settings_hide_nothing(repo, monkeypatch):
    repo.commit(
        {"sub/a.txt": "one\n", "b.txt": "one\n", ".gitattributes": "b.txt -diff\n*a.txt diff=up\n"}
    )
    repo.stage({"sub/a.txt": "one\ntwo\n", "b.txt": "one\ntwo\n"})
    for setting in (
        "color.ui=always", "diff.external=true", "diff.relative=true", "diff.noprefix=true",
        "diff.orderFile=missing", "diff.up.textconv=rev", "core.bigFileThreshold=1",
        "diff.context=9", "diff.interHunkContext=9", "diff.renames=copies", "diff.submodule=log",
    ):  # fmt: skip
        repo.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u5")
    assert added(repo.staged()) == {"sub/a.txt": {2: b"two"}, "b.txt": {2: b"two"}}


def test_utf16_and_huge_files_give_their_new_lines(repo):
    huge = b"".join(b"row %d %s\n" % (n, b"x" * 90) for n in range(50_000))
    repo.commit({"wide.txt": "上\r\n".encode("utf-16"), "huge.csv": huge})
    repo.stage({"wide.txt": "上\r\nnew\r\n".encode("utf-16"), "huge.csv": huge + b"tail\n"})
    change = repo.staged()
    assert added(change) == {"wide.txt": {2: b"new\r"}, "huge.csv": {50_001: b"tail"}}
    assert change.by_path["huge.csv"].content is None


@pytest.mark.parametrize("size", [5_000, 5_000_000])
def test_a_diff_past_the_limit_is_refused_by_name(repo, monkeypatch, size):
    monkeypatch.setattr(diff, "SIZE_LIMIT", 1000)
    assert repo.stage({"video.bin": b"\0" * size}).staged().files
    with pytest.raises(BadInput, match="500 MB"):
        _ = repo.stage({"big.txt": "row\n" * (size // 4)}).staged().files


def test_a_merge_holds_only_what_it_adds_itself(repo):
    repo.commit({"a.txt": "base\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit({"a.txt": "theirs\n", "incoming.txt": "new there\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.txt": "ours\n"})
    repo.run("git", "merge", "side")
    with pytest.raises(Incomplete, match=r"a\.txt has an unresolved conflict"):
        _ = repo.staged().files
    repo.stage({"a.txt": "ours\ntheirs\nglue\n"})
    assert added(repo.staged()) == {"a.txt": {3: b"glue"}}


def test_the_work_tree_has_untracked_files_but_no_devices(repo):
    repo.commit({"kept": "1\n", ".gitignore": "*.log\n"})
    repo.write({"new/é.txt": "hi\n", "x.log": "ignored\n"})
    os.mkfifo(repo.path / "pipe")
    os.utime(repo.path / "kept", (1, 1))
    change = Change.worktree(repo.open())
    assert added(change) == {"new/é.txt": {1: b"hi"}}
    assert sorted(change.after.entries) == [".gitignore", "kept", "new/é.txt"]


def test_a_range_starts_at_the_fork(repo):
    fork = repo.commit({"a": "1\n"})
    repo.git("checkout", "-qb", "work")
    repo.commit({"mine": "1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"theirs": "2\n", "a": "3\n"})
    assert repo.open().fork_point("main", "work") == repo.open().fork_point("work") == fork
    assert list(Change.range(repo.open(), "main", "work").by_path) == ["mine"]
    assert not Change.range(repo.open(), "HEAD").by_path
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit({"b": "1\n"})
    with pytest.raises(BadInput, match="share no history"):
        Change.range(repo.open(), "main")
    with pytest.raises(BadInput, match="no commit is named nope"):
        Change.range(repo.open(), "nope")


@pytest.mark.parametrize("seed", range(4))
def test_a_range_is_what_git_shows_for_a_pull_request(repo, seed):
    chance, branches = random.Random(seed), ("main", "a", "b")
    repo.commit({"first": "1\n"})
    for branch in branches[1:]:
        repo.git("branch", branch)
    for step in range(12):
        here, other = chance.sample(branches, 2)
        repo.git("checkout", "-q", here)
        if chance.random() < 0.25:
            repo.git("merge", "--no-edit", other)
        else:
            repo.commit({f"{here}{chance.randrange(3)}": f"{step}\n"})
        shown = repo.git("diff", "--name-only", f"{other}...{here}").split()
        assert sorted(Change.range(repo.open(), other).by_path) == shown


def test_a_shallow_clone_says_how_to_fetch_its_base(repo, tmp_path):
    base = repo.commit({"a": "1\n"})
    repo.commit({"a": "2\n"})
    repo.git("clone", "-q", "--depth=1", f"file://{repo.path}", tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    done = shallow.forge("precommit", "--base", base)
    assert done.returncode == 3
    assert shallow.run("sh", "-c", done.stdout.split("`")[1]).returncode == 0
    assert shallow.forge("precommit", "--base", base).returncode == 0


def test_a_damaged_index_is_never_a_pass(repo):
    repo.commit({"a": "1\n"})
    repo.write({".git/index": b"garbage"})
    assert repo.json("precommit")["status"] == "INCOMPLETE"


LINES = st.lists(
    st.sampled_from(
        [b"a", b"b", b"", b"\r", b"diff --git a/x b/x", b"@@ -1 +1 @@", b"\xff", b"\x0c"]
    )
)


@given(old=LINES, new=LINES)
def test_what_is_not_added_was_there_before(repo, old, new):
    blobs = [
        repo.open().git("hash-object", "-w", "--stdin", feed=b"\n".join([b"top", *v, b""]))
        for v in (old, new)
    ]
    trees = [
        repo.git("mktree", stdin=f"100644 blob {blob.decode().strip()}\tf\n") for blob in blobs
    ]
    lines = added(Change.between(repo.open(), *trees)).get("f", {})
    assert all(new[number - 2] == line for number, line in lines.items())
    earlier = iter(old)
    assert all(line in earlier for number, line in enumerate(new, 2) if number not in lines)


@given(st.lists(st.binary(max_size=6).map(lambda b: b.replace(b"\0", b"\n"))))
def test_regrouping_keeps_every_byte_and_splits_no_line(chunks):
    blocks = list(whole_lines(chunks))
    assert b"".join(blocks) == b"".join(chunks)
    assert all(block.endswith(b"\n") for block in blocks[:-1])


def test_a_word_is_found_as_git_finds_it(repo):
    repo.commit({"a.txt": "un café\n", "b.txt": "cafés\n"})
    disk = WorkTree(repo.open())
    replaced = Overlay(disk, {name: disk.read(name) for name in ("a.txt", "b.txt")})
    assert disk.grep(["café", "a\0b"]) == replaced.grep(["café", "a\0b"]) == ["a.txt"]

"""The store stays right through edits, branch switches, second writers, kills and damage."""

import fcntl
import os
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from forge_hooks.atlas import background, built_atlas, export, index, open_atlas, reading
from forge_hooks.core.snapshot import WorkTree
from tests.scratch import FORGE, need

DB = ".forge/local/atlas.db"


def modules(count, functions=1):
    return {
        f"m{n}.py": "".join(f"def f{n}_{i}(a): return g(a.b)\n" for i in range(functions))
        for n in range(count)
    }


def has(repo, name):
    return bool(built_atlas(repo.open()).definitions(name))


def wait_for(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("it never happened")


def test_only_new_content_is_parsed(repo):
    def parsed():
        return built_atlas(repo.open()).index.parsed

    repo.commit(modules(3))
    assert (parsed(), parsed()) == (3, 0)
    repo.git("switch", "-qc", "other")
    repo.write({"m0.py": "def changed(): pass\n", "m1.py": None, "copy.py": repo.read("m2.py")})
    assert parsed() == 1
    assert (has(repo, "changed"), has(repo, "f0_0"), has(repo, "f1_0")) == (True, False, False)
    repo.commit()
    repo.git("switch", "-q", "main")
    assert parsed() == 0
    assert (has(repo, "changed"), has(repo, "f0_0")) == (False, True)
    assert not repo.git("status", "--porcelain")


def test_converted_line_endings_are_not_parsed_again(repo):
    repo.commit({".gitattributes": "* text eol=crlf\n", "a.py": b"def f(): pass\r\n"})
    assert [built_atlas(repo.open()).index.parsed for _ in range(2)] == [1, 0]


def test_a_file_that_changes_after_git_listed_it_is_stored_as_what_it_became(repo):
    repo.commit({"a.py": "def old(): pass\n"})
    tree = WorkTree(repo.open())
    assert "a.py" in tree.entries
    repo.write({"a.py": "def new(): pass\n"})
    assert built_atlas(repo.open(), tree).definitions("new")
    repo.git("checkout", "a.py")
    assert (has(repo, "old"), has(repo, "new")) == (True, False)


def test_a_hook_never_waits_for_a_build(repo):
    repo.commit(many := modules(index.QUICK_FILES + 5))
    assert open_atlas(repo.open(), build=False) is None
    assert not (repo.path / ".forge").exists()
    repo.commit(dict.fromkeys(many))
    repo.write({"new.py": "def fresh(): pass\n"})
    assert open_atlas(repo.open(), build=False).definitions("fresh")
    repo.write(many)
    assert open_atlas(repo.open(), build=False) is None
    wait_for((repo.path / ".forge/local/atlas-export.json").exists)  # the background catches up
    assert open_atlas(repo.open(), build=False).definitions("f41_0")


def test_a_checkout_that_is_deleted_after_session_start_stays_deleted(repo):
    repo.commit(modules(2))
    repo.hook("SessionStart", source="startup")
    with open(repo.path / background.LOCK, "rb") as lock:

        def is_free():
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            fcntl.flock(lock, fcntl.LOCK_UN)
            return True

        def is_taken():  # our look may be what turns a build away, so another is launched
            if free := is_free():
                background.launch(repo.open())
                time.sleep(0.5)
            return not free

        wait_for(is_taken)
        shutil.rmtree(repo.path)
        wait_for(is_free)
    assert not repo.path.exists()


def test_the_background_build_stops_when_its_folder_goes(repo, monkeypatch):
    repo.commit(modules(2))
    repo.write({background.LOCK: ""})
    monkeypatch.setattr(os, "nice", lambda _: 0)
    monkeypatch.setattr(background, "DELAY", 0)
    monkeypatch.setattr(index.AtlasIndex, "forget_old_blobs", lambda _: shutil.rmtree(forge))
    forge = repo.path / ".forge"
    background.build(repo.open())
    assert not forge.exists()


def test_two_writers(repo):
    repo.commit(modules(3 * reading.BATCH))
    argv = [FORGE, "atlas", "build"]
    builds = [subprocess.Popen(argv, cwd=repo.path, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    atlas = built_atlas(repo.open())
    assert (atlas.index.parsed, len(atlas.definitions("f77_0"))) == (0, 1)


def test_a_kill_in_mid_write_keeps_what_was_done_and_leaves_no_worker(repo):
    count = 12 * reading.BATCH
    repo.commit(modules(count, functions=40))
    build = subprocess.Popen([FORGE, "atlas", "build"], cwd=repo.path, stdout=subprocess.PIPE)
    log = repo.path / f"{DB}-wal"
    wait_for(lambda: log.exists() and log.stat().st_size > 900_000)
    build.send_signal(signal.SIGKILL)
    assert build.communicate(timeout=60)[0] == b""  # a worker that lived on would hold the pipe
    atlas = built_atlas(repo.open())
    assert 0 < atlas.index.parsed < count
    assert all(len(atlas.outline(path)) == 40 for path in atlas.index.keys)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not a database" * 100,
        lambda content: content[: len(content) // 2],
        lambda content: content[:20_000] + b"\xff" * (len(content) - 20_000),
        lambda content: content.replace(b"f1_0", b"fX_0"),
        lambda content: content[:60] + b"\0\0\0\7" + content[64:],  # another version
    ],
)
def test_a_damaged_file_is_rebuilt(repo, damage):
    repo.commit(modules(3))
    repo.forge("atlas", "build")
    (repo.path / DB).write_bytes(damage((repo.path / DB).read_bytes()))
    assert [s.name for s in built_atlas(repo.open()).outline("m1.py")] == ["f1_0"]


def test_a_build_finds_damage_in_the_word_index(repo):
    repo.commit(modules(3))
    repo.forge("atlas", "build")
    with closing(sqlite3.connect(repo.path / DB)) as db, db:
        db.execute("UPDATE words_content SET c0 = 'other'")
    assert repo.json("atlas", "build")["parsed"] == 3


def test_a_sparse_checkout_holds_up_no_hook(repo):
    repo.commit({f"far/{name}": text for name, text in modules(50).items()} | {"a.py": "x = 1"})
    repo.git("sparse-checkout", "set", "near")
    built_atlas(repo.open())
    assert list(open_atlas(repo.open(), build=False).index.keys) == ["a.py"]


def test_a_link_in_place_of_the_file_is_not_followed(repo, tmp_path):
    repo.commit(modules(1))
    (repo.path / DB).parent.mkdir(parents=True)
    (repo.path / DB).symlink_to(outside := tmp_path / "outside")
    assert has(repo, "f0_0")
    assert not outside.exists()


@pytest.mark.parametrize("built", [False, True])
def test_a_read_only_checkout(repo, built):
    repo.commit(modules(2))
    if built:
        repo.forge("atlas", "build")
    repo.write({"new.py": "def fresh(): return f1_0()\n"})
    sandbox = [need("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev"]
    if repo.run(*sandbox, "true").returncode:
        pytest.skip("bubblewrap cannot make a sandbox here")
    assert repo.run(*sandbox, FORGE, "atlas", "has", "fresh").returncode == 0
    assert repo.run(*sandbox, FORGE, "impact", "f1_0").returncode == 0
    build = repo.run(*sandbox, FORGE, "atlas", "build")
    assert build.returncode == 3
    assert "Read-only file system" in build.stdout + build.stderr


def test_odd_files(repo):
    deep = "x = " + "+".join(["a"] * 3000)
    repo.write({"big.py": "#" * 2_000_001, "deep.py": deep, "junk.py": bytes(range(256))})
    repo.write({"sp ace/é.py": "def größe(): pass\n", "node_modules/x/i.js": "function dep() {}"})
    repo.write({os.fsdecode(b"\xff.py"): 'def odd():\n    "\\ud800"\n', ".py": "def bare(): pass"})
    (repo.path / "link.py").symlink_to("nowhere.py")
    assert set(repo.json("atlas", "build")["skipped"]) == {"big.py", "deep.py"}
    assert [has(repo, name) for name in ("größe", "odd", "bare", "dep")] == [1, 1, 1, 0]


def test_old_blobs_are_forgotten(repo, monkeypatch):
    monkeypatch.setattr(index, "SPARE_BLOBS", 2)
    for number in range(6):
        export.refresh(repo.write({"a.py": f"x = {number}\n"}).open())
    assert sqlite3.connect(repo.path / DB).execute("SELECT count(*) FROM blobs").fetchone() == (3,)


@pytest.mark.parametrize("ending", ["", "-wal", "-shm"])
def test_a_folder_in_the_place_of_the_store_is_cleared(repo, ending):
    repo.write({"a.py": "def one(): pass", f".forge/local/atlas.db{ending}/left": ""})
    assert built_atlas(repo.open()).definitions("one")

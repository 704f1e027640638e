"""The one place that starts git, and the plain questions that we ask it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.paths import INSTALLED_FOLDERS, is_inside, upward
from forge_hooks.core.process import Child
from forge_hooks.core.root import find_root

LARGE_FILE = 4 << 20  # anything larger is streamed, never held whole
SMALL_INDEX = 100_000  # bytes, about 1,000 files
SHA1_LENGTH = 40

# What `git rev-parse --local-env-vars` prints. A hook inherits these, and a test suite that runs
# git with them set writes into the user's repository.
REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_COUNT",
    "GIT_CONFIG_PARAMETERS", "GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)  # fmt: skip
# These change what git prints or how it reads a path, whatever the command line says.
DISTORTING_VARIABLES = (
    "GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
)  # fmt: skip
# These override the personal settings that change what a whole family of commands prints.
PLAIN_OUTPUT = (
    "-c", "i18n.logOutputEncoding=UTF-8", "-c", "log.showSignature=false", "-c", "log.follow=false",
    "-c", "log.showRoot=true", "-c", "status.showStash=false",
)  # fmt: skip
# Installed packages are nobody's work, even where git has not been told to ignore them.
INSTALLED = tuple(f"--exclude={folder}/" for folder in INSTALLED_FOLDERS)
UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard", *INSTALLED)


def foreign_environment() -> dict[str, str]:
    """Our environment, made safe for a child that may run git on another repository."""
    return {k: v for k, v in os.environ.items() if k not in REPOSITORY_VARIABLES}


def names(output: bytes) -> list[str]:
    """The items of a `-z` listing."""
    return os.fsdecode(output).split("\0")[:-1]


def blob_id(content: bytes, like: str) -> str:
    """Git's id for some content, by the same algorithm as the id `like`."""
    blob = b"blob %d\0%b" % (len(content), content)
    if len(like) == SHA1_LENGTH:
        try:
            # hashlib would load OpenSSL, for 3 ms.
            from _sha1 import sha1  # type: ignore[import-not-found]
        except ImportError:  # Fedora builds Python without it
            from hashlib import sha1
        return str(sha1(blob, usedforsecurity=False).hexdigest())
    from hashlib import sha256

    return sha256(blob).hexdigest()


class Repository:
    """A work tree. Paths are relative to its root, with forward slashes."""

    def __init__(self, root: str, env: Mapping[str, str] | None = None) -> None:
        self.root = root
        inherited = (os.environ if env is None else env).items()
        self.env = {k: v for k, v in inherited if k not in DISTORTING_VARIABLES}
        self.env["GIT_OPTIONAL_LOCKS"] = "0"
        self._reader: Child | None = None
        self._is_loading_index = False

    @classmethod
    def find(cls, start: str = ".") -> Repository:
        if "GIT_WORK_TREE" in os.environ:
            return cls(cls(start).ask("rev-parse", "--show-toplevel"))
        root = find_root(start)
        if root:
            return cls(root)
        raise BadInput(f"not inside a git repository: {os.path.abspath(start)}")

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def start(self, *args: str, feed: bytes | None = None, ok: Collection[int] = (0,)) -> Child:
        return Child(["git", *PLAIN_OUTPUT, *args], self.root, env=self.env, feed=feed, ok=ok)

    def git(self, *args: str, feed: bytes | None = None, ok: Collection[int] = (0,)) -> bytes:
        return self.start(*args, feed=feed, ok=ok).output()

    def ask(self, *args: str, ok: Collection[int] = (0,)) -> str:
        """A one-line answer."""
        return os.fsdecode(self.git(*args, ok=ok)).removesuffix("\n")

    @cached_property
    def git_dir(self) -> str:
        if "GIT_DIR" not in self.env and os.path.isdir(usual := self.path(".git")):
            return usual
        return self.ask("rev-parse", "--absolute-git-dir")

    @property
    def is_large(self) -> bool:
        """Whether it has too many files for a hook to read them all."""
        index = os.path.join(self.git_dir, "index")
        return os.path.exists(index) and os.path.getsize(index) > SMALL_INDEX

    @cached_property
    def left_out(self) -> set[str]:
        """The tracked files that a sparse checkout keeps off the disk."""
        if not os.path.exists(os.path.join(self.git_dir, "info/sparse-checkout")):
            return set()
        return {row[2:] for row in names(self.git("ls-files", "-tz")) if row.startswith("S")}

    def unwatched(self) -> list[str]:
        """The files that git takes on trust: `--assume-unchanged` and `--skip-worktree`."""
        rows = names(self.git("ls-files", "-vz"))
        return [row[2:] for row in rows if row[0] == "S" or row[0].islower()]

    @cached_property
    def trusts_modes(self) -> bool:
        """Whether git takes the executable bit from the disk."""
        return self.ask("config", "--type=bool", "core.fileMode", ok=(0, 1)) != "false"

    def resolve(self, ref: str) -> str | None:
        """The commit that `ref` names. `HEAD` names none before the first commit."""
        if ref == "HEAD" and self._reader:  # it answers sooner than a new process would
            header = self._request("HEAD^{commit}")
            if header[-1].isdigit():
                self._reader.stdout.read(int(header[-1]) + 1)
                return header[0].decode()
        query = ("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        return self.ask(*query, ok=(0, 1)) or None

    def branch(self) -> str | None:
        """None when HEAD is detached."""
        ref = self.ask("symbolic-ref", "-q", "HEAD", ok=(0, 1))
        return ref.removeprefix("refs/heads/") or None

    def setting(self, key: str) -> str | None:
        return self.ask("config", "--get", key, ok=(0, 1)) or None

    def blob_id(self, content: bytes) -> str:
        return self.git("hash-object", "--stdin", feed=content).decode().strip()

    def empty_tree(self) -> str:
        return self.ask("hash-object", "-t", "tree", "--stdin")

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, one: str, other: str) -> str | None:
        """None when the two share no history."""
        return self.ask("merge-base", one, other, ok=(0, 1)) or None

    def last_commit_before(self, timestamp: int) -> str | None:
        return self.ask("rev-list", "-1", f"--min-age={timestamp}", "HEAD", "--") or None

    def last_commits_to(self, path: str, tip: str, count: int) -> list[str]:
        """The commits that touched a file, newest first. Before the first commit there is none."""
        if not self.resolve(tip):
            return []
        return self.ask("rev-list", f"-{count}", tip, "--", f":(literal){path}").split()

    def fork_point(self, base: str, tip: str = "HEAD") -> str:
        """Where `tip` left `base`."""
        if not base:
            raise BadInput("the base is empty; name a branch or a commit, such as origin/main")
        start = self.resolve(base)
        end = self.resolve(tip)
        fork = self.merge_base(start, end) if start and end else None
        if fork:
            return fork
        if self.is_shallow():
            raise Incomplete(
                f"this shallow clone does not reach {base}; run "
                "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` "
                "(on GitHub Actions, check out with `fetch-depth: 0`)"
            )
        if not (start and end):
            absent = tip if start else base
            raise BadInput(f"no commit is named {absent}; check the name, or run `git fetch`")
        raise BadInput(f"{base} and {tip} share no history")

    def settings(self, pattern: str) -> list[tuple[str, str]]:
        """Each key of git's config that fits a pattern, with its value, in the order read."""
        rows = names(self.git("config", "-z", "--get-regexp", pattern, ok=(0, 1)))
        return [(key, value) for key, _, value in (row.partition("\n") for row in rows)]

    def worktrees(self) -> list[str]:
        """The top of each checkout of this repository."""
        records = self.ask("worktree", "list", "--porcelain").split("\n\n")
        firsts = (record.partition("\nHEAD ") for record in records)  # a bare one has no HEAD
        return [line.removeprefix("worktree ") for line, has_head, _ in firsts if has_head]

    def submodule_changes(self, paths: Collection[str]) -> tuple[list[str], list[str]]:
        """Of these submodules, those with edits of their own, and others at another commit."""
        literal = [f":(literal){path}" for path in paths]
        status = ("status", "--porcelain=v2", "-z", "-uno", "--no-renames", "--", *literal)
        edited = []
        moved = []
        for row in names(self.git(*status)) if paths else ():
            kind, _, state, *_, path = row.split(" ", 8)
            if kind == "1" and state[2] == "M":
                edited.append(path)
            elif kind == "1" and state[1] == "C":
                moved.append(path)
        return edited, moved

    def tracked(self, *pathspecs: str) -> list[str]:
        return names(self.git("ls-files", "-z", "--", *pathspecs))

    def start_untracked(self, *pathspecs: str, exclude: str = "") -> Child:
        """Begin to list the files that git neither tracks nor ignores. `names` reads the output."""
        return self.start(*UNTRACKED, f"--exclude={exclude}", "--", *pathspecs)

    def ignored_files(self) -> list[str]:
        """What git ignores on the disk. A whole folder is one name, with a slash."""
        return names(self.git(*UNTRACKED, "--ignored", "--directory"))

    def ignored(self, paths: Iterable[str], *, even_tracked: bool = False) -> list[str]:
        """Those of the paths that git ignores, whether or not they exist.

        Git will not speak of a path behind a link or in a submodule, so none of those is named.
        """
        askable = [path for path in paths if not self._is_behind_boundary(path)]
        listing = os.fsencode("".join(f"./{path}\0" for path in askable))
        options = ["--no-index"] if even_tracked else []
        found = self.git("check-ignore", *options, "-z", "--stdin", feed=listing, ok=(0, 1))
        return [path.removeprefix("./") for path in names(found)]

    def _is_behind_boundary(self, path: str) -> bool:
        folders = [self.path(above) for above in upward(os.path.dirname(path)) if above]
        if any(map(os.path.islink, folders)):
            return True
        return any(is_inside(path, submodule) for submodule in self._submodules)

    @cached_property
    def _submodules(self) -> list[str]:
        rows = names(self.git("ls-files", "-z", "--stage"))
        return [row.partition("\t")[2] for row in rows if row.startswith("160000")]

    def not_ignored(self, *paths: str) -> list[str]:
        """These files, and those in these folders, less the ones that git ignores."""
        literal = (f":(literal){path}" for path in paths)
        return names(self.git("ls-files", "-zco", "--exclude-standard", "--", *literal))

    def merging(self) -> list[str]:
        """The other parents of the commit that is being made."""
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD")) as file:
                return file.read().split()
        except FileNotFoundError:  # a clean merge runs its hook before it writes that file
            return [key.removeprefix("GITHEAD_") for key in self.env if key.startswith("GITHEAD_")]

    def open_reader(self) -> Child:
        """One git process serves every blob. Call this early to hide its start."""
        if self._reader is None:
            self._reader = self.start("cat-file", "--batch", feed=b"")
        return self._reader

    def load_index(self) -> None:
        """Set a new reader to load the index now, and not when a staged file is first asked for."""
        if self._reader is None:
            self.open_reader().send(b":0:/\n")
            self._is_loading_index = True

    def chunks(self, name: str) -> Iterator[bytes] | None:
        """A blob, named by its id or as `REV:path`, piece by piece; None when there is none."""
        if "\n" in name or name.endswith("\r"):  # the reader takes one name a line
            blob = self.ask("rev-parse", "-q", "--verify", name, ok=(0, 1))
            return self.chunks(blob) if blob else None
        header = self._request(name)
        if not header[-1].isdigit():
            return None
        size = int(header[-1])
        if size > LARGE_FILE:
            self.close()
            return self.start("cat-file", "blob", name).chunks()
        content = self.open_reader().stdout.read(size + 1)[:-1]
        return iter([content]) if header[1] == b"blob" else None

    def _request(self, name: str) -> list[bytes]:
        """The words of the reader's first line: an id, a type and the size of what follows."""
        reader = self.open_reader()
        reader.send(os.fsencode(name) + b"\n")
        if self._is_loading_index:
            self._is_loading_index = False
            reader.stdout.readline()  # no such file
        header = reader.stdout.readline().split()
        if not header:
            self._reader = None
            reader.output()
            raise Incomplete(f"git stopped while reading {name}")
        return header

    def read(self, name: str) -> bytes | None:
        chunks = self.chunks(name)
        return None if chunks is None else b"".join(chunks)

    def close(self) -> None:
        """End the blob reader, which holds the index as it was when first asked."""
        if self._reader:
            self._reader.stop()
            self._reader = None
            self._is_loading_index = False

    def __del__(self) -> None:
        self.close()

"""Finding a repository's test suites from its files alone, without running anything."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from posixpath import basename, dirname, join, normpath

from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.paths import JAVASCRIPT, TEST_FOLDERS, is_inside, matches, upward
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode

# Projects in these folders are samples or other people's, and have their own dependencies.
ASIDE = {
    "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "bench",
    "benchmark", "benchmarks", "fixtures", "__fixtures__", "testdata", "template", "templates",
    "vendor", "_vendor", "third_party", "node_modules", "site-packages", "fuzz",
}  # fmt: skip
# In pytest's order of precedence, each with the text that it must hold.
PYTEST_SETTINGS = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}
TESTPATHS = r"(?m)^testpaths\s*=[ \t]*(\[[^\]]*|.*(?:\n[ \t]+.*)*)"
PYTHON_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
SETS_UP_DJANGO = r"DJANGO_SETTINGS_MODULE|settings\.configure\("
GRADLE_PROJECT = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
BUN_PROJECT = ("bun.lock", "bun.lockb", "bunfig.toml")
SHELL_SYNTAX = r"[;&|<>$`*?~(#\n]|^\s*\w+="
# A `test` setting that plainly calls one of these runners gets all that a discovered suite does.
PLAIN_CALLS = {
    "pytest": r"((uv|poetry|pdm) run )?(\S*python[\d.]* -m |\S*/)?pytest( |$)",
    "go": r"go test( |$)",
    "js-tool": r"((npx )?(jest|vitest|mocha)|bun test)( |$)",
}


class Suite:
    """`target` is what the runner is pointed at: a command, a script or a folder of tests."""

    def __init__(self, runner: str, folder: str = "", target: str = "") -> None:
        self.runner, self.folder, self.target = runner, folder, target

    def __repr__(self) -> str:
        return f"<{self.runner} in {self.folder or '.'} {self.target}>"


def has_suite(snapshot: Snapshot, config: Config) -> bool:
    shallow = (path for path in snapshot.entries if path.count("/") < 2)  # most often enough
    return any(_discover(snapshot, shallow, config)) or bool(find_suites(snapshot, config))


def find_suites(snapshot: Snapshot, config: Config) -> list[Suite]:
    return list(_discover(snapshot, snapshot.entries, config))


def _discover(snapshot: Snapshot, paths: Iterable[str], config: Config) -> Iterator[Suite]:
    if commands := config["test"]:
        for command in [commands] if isinstance(commands, str) else commands:
            yield Suite(_runner_of(command), target=command)
        return
    tree, found = _Tree(snapshot, paths, config), False
    for finder in (_python, _node, _go, _cargo, _java):
        for suite in finder(tree):
            found = True
            yield suite
    if not found:  # elsewhere `make test` would only run the same tests again
        yield from _make(tree)


def _runner_of(command: str) -> str:
    if not re.search(SHELL_SYNTAX, command):
        for runner, call in PLAIN_CALLS.items():
            if re.match(call, command):
                return runner
    return "command"


class _Tree:
    """The paths in which to look for suites."""

    def __init__(self, snapshot: Snapshot, paths: Iterable[str], config: Config) -> None:
        ignored = config.paths.get("ignore")
        self.snapshot = snapshot
        self.paths = {path for path in paths if not (ignored and matches(path, ignored))}

    def text(self, *parts: str) -> str:
        return decode(self.read(join(*parts)) or b"")

    def read(self, path: str) -> bytes | None:
        return self.snapshot.read(path) if path in self.paths else None

    def projects(self, *manifests: str) -> list[str]:
        """The folders that hold one of these files, outermost first."""
        named = (path for path in self.paths if path.endswith(manifests))
        folders = {dirname(path) for path in named if basename(path) in manifests}
        return sorted(f for f in folders if is_ours(f) and TEST_FOLDERS.isdisjoint(f.split("/")))


def is_ours(folder: str) -> bool:
    """Neither a sample, another project's code nor hidden."""
    return not any(part in ASIDE or part.startswith((".", "{{")) for part in folder.split("/"))


def _nearest(path: str, folders: Collection[str]) -> str | None:
    """The innermost of these folders that holds the path, or is it."""
    return next((folder for folder in upward(path) if folder in folders), None)


def _outermost(folders: list[str]) -> list[str]:
    found: list[str] = []
    for folder in sorted(folders):
        if _nearest(folder, found) is None:
            found.append(folder)
    return found


def _python(tree: _Tree) -> Iterator[Suite]:
    configured = [
        folder for folder in tree.projects(*PYTEST_SETTINGS) if _configures_pytest(tree, folder)
    ]
    yield from (Suite("pytest", folder) for folder in configured)
    projects = tree.projects(*PYTHON_PROJECT)
    tests: dict[str, list[str]] = {}
    for path in sorted(filter(_is_python_test, tree.paths)):
        project, above = _nearest(path, projects) or "", _nearest(path, configured)
        if above is None or not is_inside(above, project):
            tests.setdefault(project, []).append(path)
    for folder, files in tests.items():
        above = _nearest(folder, configured)
        if above is None or not _collects(tree, above, files):
            yield from _unconfigured_python(tree, folder, files)


def _collects(tree: _Tree, folder: str, files: list[str]) -> bool:
    """Whether pytest's `testpaths` in this folder reach any of the tests of a project below."""
    found = (re.search(TESTPATHS, tree.text(folder, name)) for name in PYTEST_SETTINGS)
    words = re.findall(r"[\w.*/-]+", next((paths[1] for paths in found if paths), "."))
    globs = [f"/{normpath(join(folder, word))}" for word in words]
    return not globs or "/." in globs or any(matches(path, globs) for path in files)


def _configures_pytest(tree: _Tree, folder: str) -> bool:
    present = (name for name in PYTEST_SETTINGS if join(folder, name) in tree.paths)
    return any(PYTEST_SETTINGS[name] in tree.text(folder, name) for name in present)


def _is_python_test(path: str) -> bool:
    if not path.endswith(".py"):
        return False
    folder, _, name = path.rpartition("/")
    return (name.startswith("test") or name.endswith("_test.py")) and is_ours(folder)


def _unconfigured_python(tree: _Tree, folder: str, files: list[str]) -> Iterator[Suite]:
    """Django's runner if it has one, pytest if any test needs it, and otherwise unittest."""
    starts, fixtures = set(), (join(folder, "conftest.py"), join(folder, "tests/conftest.py"))
    if any(re.search(SETS_UP_DJANGO, tree.text(path)) for path in fixtures):
        yield Suite("pytest", folder)
        return
    for script in ("manage.py", "runtests.py", "tests/runtests.py"):
        if "django" in tree.text(folder, script):
            yield Suite("django", folder, script)
            return
    for path in files:
        text = "\n" + tree.text(path)
        if "def test" not in text:
            continue
        needs_pytest = "import pytest" in text or "\ndef test_" in text
        if "TestCase" in text and basename(path).startswith("test") and not needs_pytest:
            starts.add(_discovery_start(tree, folder, path))
        elif basename(path).startswith("test_") or path.endswith("_test.py"):
            yield Suite("pytest", folder)
            return
    if starts and not tree.paths.isdisjoint(fixtures):
        yield Suite("pytest", folder)
    else:
        yield from (Suite("unittest", folder, start) for start in sorted(starts))


def _discovery_start(tree: _Tree, project: str, path: str) -> str:
    """unittest descends only into packages, so it must start at the first folder that is none."""
    folder = dirname(path)
    while folder != project and f"{folder}/__init__.py" in tree.paths:
        folder = dirname(folder)
    return folder.removeprefix(project).lstrip("/")


def _node(tree: _Tree) -> Iterator[Suite]:
    members: list[str] = []  # globs for the packages that a suite above them stands for
    for folder in tree.projects("package.json"):
        if matches(folder, members):
            continue
        manifest = _manifest(tree, folder)
        if script := _test_script(manifest):
            yield Suite("node", folder, script)
            members += (f"/{normpath(join(folder, g))}" for g in _members(tree, folder, manifest))
        elif _has_bun_tests(tree, folder):
            yield Suite("js-tool", folder, "bun test")
            members.append(f"/{join(folder, '*')}")


def _members(tree: _Tree, folder: str, manifest: dict[str, object]) -> list[str]:
    """A workspace's globs. A list that we cannot read stands for every package below."""
    if (pnpm := join(folder, "pnpm-workspace.yaml")) in tree.paths:
        from forge_hooks.core.documents import load_yaml

        try:
            listed = load_yaml(tree.read(pnpm) or b"", pnpm)
        except BadInput:
            listed = None
    elif (listed := manifest.get("workspaces")) is None:
        return []
    globs = listed.get("packages") if isinstance(listed, dict) else listed
    if not isinstance(globs, list) or re.search(r"[{(]", str(globs)):
        return ["*"]
    return [glob for glob in map(str, globs) if glob.strip("./")]


def _manifest(tree: _Tree, folder: str) -> dict[str, object]:
    from forge_hooks.core.documents import load_object

    path = join(folder, "package.json")
    try:
        return load_object(tree.read(path), path)
    except BadInput:  # the package manager will say what is wrong with it
        return {"scripts": {"test": "test"}}


def _has_bun_tests(tree: _Tree, folder: str) -> bool:
    """`bun test` needs no script. But Bun may be only the installer, so a test must name it."""
    if not any(join(folder, name) in tree.paths for name in BUN_PROJECT):
        return False
    # Where a package below has a script of its own, that script knows best.
    below = (other for other in tree.projects("package.json") if is_inside(other, folder))
    if any(_test_script(_manifest(tree, other)) for other in below):
        return False
    scripts = (path for path in tree.paths if path.endswith(JAVASCRIPT) and is_inside(path, folder))
    tests = (path for path in scripts if re.search(r"[._](test|spec)\.\w+$", path))
    return any("bun:test" in tree.text(path) for path in tests if is_ours(dirname(path)))


def _test_script(manifest: dict[str, object]) -> str:
    """Nothing for a placeholder, such as the one that `npm init` writes."""
    scripts = manifest.get("scripts")
    script = str(scripts.get("test", "")) if isinstance(scripts, dict) else ""
    return "" if _is_placeholder(script) else script


def _is_placeholder(script: str) -> bool:
    steps = script.replace("&&", ";").replace("||", ";").split(";")
    return all(step.split()[0] in ("echo", "exit", "true", ":") for step in steps if step.strip())


def _go(tree: _Tree) -> Iterator[Suite]:
    if modules := tree.projects("go.mod"):
        tested = {_nearest(path, modules) for path in tree.paths if path.endswith("_test.go")}
        yield from (Suite("go", folder) for folder in modules if folder in tested)


def _cargo(tree: _Tree) -> Iterator[Suite]:
    roots: list[str] = []
    for folder in tree.projects("Cargo.toml"):
        above = _nearest(folder, roots)
        if above is None or (_stands_apart(tree, folder, above) and _has_rust_tests(tree, folder)):
            roots.append(folder)
            yield Suite("cargo", folder)


def _stands_apart(tree: _Tree, crate: str, above: str) -> bool:
    """Whether `cargo test --workspace` in the folder above leaves this crate out."""
    from forge_hooks.core.documents import load_toml

    try:
        paths = (join(folder, "Cargo.toml") for folder in (crate, above))
        own, outer = (load_toml(tree.read(path) or b"", path) for path in paths)
        excluded = [normpath(join(above, path)) for path in outer["workspace"].get("exclude", ())]
    except KeyError:
        return True
    except (BadInput, TypeError, AttributeError):  # Cargo will say what is wrong with it
        return False
    return "workspace" in own or any(is_inside(crate, path) for path in excluded)


def _has_rust_tests(tree: _Tree, crate: str) -> bool:
    files = (path for path in tree.paths if path.endswith(".rs") and is_inside(path, crate))
    return any("test]" in tree.text(path) for path in files)


def _java(tree: _Tree) -> Iterator[Suite]:
    maven = tree.projects("pom.xml")
    for folder in _outermost(maven + tree.projects(*GRADLE_PROJECT)):
        if any("src/test/" in path and is_inside(path, folder) for path in tree.paths):
            yield Suite("maven" if folder in maven else "gradle", folder)


def _make(tree: _Tree) -> Iterator[Suite]:
    for name in ("GNUmakefile", "makefile", "Makefile"):
        for line in tree.text(name).splitlines():
            targets, colon, rest = line.partition(":")
            is_rule = colon and not rest.startswith("=") and not line.startswith(("\t", "#"))
            if is_rule and "=" not in targets and "test" in targets.split():
                yield Suite("command", target="make test")
                return

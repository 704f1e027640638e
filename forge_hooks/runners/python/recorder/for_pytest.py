"""Following pytest, as one of its plugins. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
import shlex
import sys
from collections import defaultdict

from pluggy import HookimplMarker

from .journal import TREE
from .session import FAILED, PASSED, SKIPPED, UNRUN, Session, Test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

hook = HookimplMarker("pytest")
SETTINGS = (
    "conftest.py", "__init__.py", "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini",
    "pyproject.toml", "tox.ini", "setup.cfg",
)  # fmt: skip
FULL_TRACES = 20  # `forge verify` shows no more
TESTS_FAILED = 1  # pytest's exit status
_waiting: list[Session] = []


def follow(session: Session, config_module: Any) -> None:
    """PYTEST_PLUGINS would reach child processes too, which may be unable to import us."""
    _waiting.append(session)
    config_module.default_plugins += (__name__,)


def pytest_configure(config: Any) -> None:
    """A session that a test starts is part of that test."""
    session = _waiting.pop() if _waiting else None
    if session and _has_remote_workers(config):
        session.hide()  # from local workers too, since all must collect the same tests
    elif session and not session.runner:
        session.runner = "pytest"
        callers = ("_pytest.python", "_pytest.fixtures", "_pytest.unittest", "_pytest.runner")
        session.journal.runner_files |= {
            getattr(sys.modules.get(n), "__file__", "") for n in callers
        }
        os.environ["FORGE_RECORD_SESSION"] = session.id  # for the workers of pytest-xdist
        config.pluginmanager.register(Follower(session, config), "forge-recorder")


def _has_remote_workers(config: Any) -> bool:
    """Whether pytest-xdist is given more than `--tx 2*popen`, such as `--tx ssh=host`."""
    return any(spec.rpartition("*")[2] != "popen" for spec in config.getoption("tx", None) or ())


class Follower:
    def __init__(self, session: Session, config: Any) -> None:
        self.session = session
        self.journal = session.journal
        self.config = config
        self.collected: dict[Any, Test] = {}  # by item
        self.running: Test | None = None
        self.fixtures: dict[str, set[int]] = defaultdict(set)  # those that tests share, by name
        self.has_failed = False
        self.failures = 0
        self.loaded: set[str] = set()
        # pytest refuses to go on if it does not find a file that the command names.
        self.names_files = any(os.path.isfile(word.partition("::")[0]) for word in config.args)
        self.probed: set[str] = set()
        self.paths: dict[object, str] = {}
        words = [*config.invocation_params.args, *shlex.split(os.getenv("PYTEST_ADDOPTS", ""))]
        session.options = list(_options(words))

    def _path(self, node: Any) -> str:
        path = getattr(node, "path", None) or node.fspath
        if path not in self.paths:
            self.paths[path] = os.path.realpath(path)
        return self.paths[path]

    @hook(tryfirst=True)
    def pytest_collection(self) -> None:
        self.session.hide()

    @hook(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        path = self._path(collector)
        if path not in self.session.files and not os.path.isfile(path):
            outcome: Any = yield
            self._on_folder(outcome.get_result())
            return
        entry = self.session.file(path)
        outer = self.journal.current
        self.journal.switch(entry.inputs)
        outcome = yield
        self.journal.switch(outer)
        report = outcome.get_result()
        self.loaded.add(path)
        if report.failed:
            self.has_failed = True
            entry.fail(_cause(report))

    def _on_folder(self, report: Any) -> None:
        """Leave out the files in which every result stands, before they are imported."""
        if report.failed:  # its conftest.py is broken, and nothing tells which tests that hides
            self.session.doubt()
        settled = self.session.settled_files
        if settled and report.result and not self.names_files:
            report.result[:] = [node for node in report.result if self._path(node) not in settled]

    def pytest_itemcollected(self, item: Any) -> None:
        self.collected[item] = Test(self._path(item), "::" + item.nodeid.partition("::")[2])

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Iterator[None]:
        yield
        session = self.session
        for item in items:
            if item in self.collected:
                session.tests[self.collected[item]] = None
            else:
                session.doubt()
        self._close_listings()
        if session.is_planned:
            known = self.collected
            items[:] = [i for i in items if i not in known or not session.is_settled(known[i])]

    def _close_listings(self) -> None:
        """Say of each file whether all of its tests are named here."""
        session = self.session
        config = self.config
        is_own_command = session.is_planned
        is_filtered = not is_own_command and any(
            option.startswith(("-k", "-m", "--deselect", "--sw", "--stepwise"))
            for option in session.options
        )
        partial = {test.file for test in self.collected.values() if test not in session.tests}
        partial = partial if is_filtered else set()
        start = str(config.invocation_params.dir)
        for argument in config.args:
            if "::" in argument and not is_own_command:
                partial.add(os.path.realpath(os.path.join(start, argument.partition("::")[0])))
        reruns_failures = config.getoption("lf", False)
        for path in self.loaded:
            entry = session.files[path]
            if entry.fate == UNRUN and path not in partial and not reruns_failures:
                entry.fate = PASSED
            self._probe_settings(os.path.dirname(path))
        is_told_where = getattr(getattr(config, "args_source", None), "name", "ARGS") == "ARGS"
        is_narrowed = reruns_failures or is_told_where or "--ignore" in " ".join(session.options)
        is_at_top = start == str(config.rootdir)
        session.is_whole = is_own_command or (is_at_top and not is_narrowed)

    def _probe_settings(self, folder: str) -> None:
        while folder.startswith(self.session.root) and folder not in self.probed:
            self.probed.add(folder)
            for name in SETTINGS:
                self.session.access.probe(os.path.join(folder, name), self.journal.shared)
            folder = os.path.dirname(folder)

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        test = self.collected.get(item) or Test("")
        self.running = test
        self.session.begin(test)
        outcome: Any = yield
        self.running = None
        self.session.end(self.journal.shared)
        if outcome.excinfo and test.fate != FAILED:  # it was interrupted
            test.fate = UNRUN

    @hook(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        if fixturedef.scope == "function":
            yield
            return
        journal = self.journal
        outer = journal.current
        inputs = self.fixtures[fixturedef.argname]
        journal.switch(inputs, journal.lasting)
        yield
        journal.switch(outer, journal.lasting)
        outer.update(inputs)

    def pytest_runtest_teardown(self, item: Any) -> None:
        if self.running and self.fixtures:
            # The request also knows those that were asked for with `getfixturevalue`.
            names = getattr(getattr(item, "_request", None) or item, "fixturenames", ())
            for name in self.fixtures.keys() & names:
                self.running.inputs.update(self.fixtures[name])

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.has_failed |= report.failed
        self.failures += report.failed
        if self.failures == FULL_TRACES and self.session.is_planned:
            self.config.option.tbstyle = "native"  # the others parse the source of every frame
        if not self.running:
            return
        test = self.running
        test.seconds += report.duration
        if report.failed:
            test.fail(_cause(report))
        elif report.passed and report.when == "call" and test.fate != FAILED:
            test.fate = PASSED
        elif report.skipped and test.fate == UNRUN:
            test.fate = SKIPPED

    @hook(trylast=True)
    def pytest_sessionfinish(self, session: Any) -> None:
        if self.config.getoption("cov_fail_under", None):  # that is a test of the whole run
            self.journal.shared.add(self.journal.number(TREE))
        if session.exitstatus == TESTS_FAILED and not self.has_failed:
            self.session.doubt()
        self.session.finish()


def _options(words: list[str]) -> Iterator[str]:
    """Their names, without values. For `-p` the value is all that matters."""
    for index, word in enumerate(words):
        if word == "-p":
            yield "".join(words[index : index + 2])
        elif word.startswith("-"):
            yield word.partition("=")[0]


def _cause(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return str(crash.message)
    errors = [line[1:].strip() for line in report.longreprtext.splitlines() if line[:2] == "E "]
    return str(errors[-1] if errors else report.longreprtext)

"""Following unittest, and so the runner of Django too."""

from __future__ import annotations

import inspect
import os
import sys
from functools import wraps
from time import perf_counter
from unittest.case import TestCase
from unittest.loader import TestLoader
from unittest.result import TestResult
from unittest.runner import TextTestRunner
from unittest.suite import BaseTestSuite

from .session import FAILED, PASSED, SKIPPED, UNRUN, Session, Test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

FATES = {
    "addSuccess": PASSED,
    "addSkip": SKIPPED,
    "addExpectedFailure": SKIPPED,
    "addError": FAILED,
    "addFailure": FAILED,
    "addUnexpectedSuccess": FAILED,
}


def follow(session: Session) -> None:
    if session.runner:
        return
    session.journal.runner_files.add(sys.modules[BaseTestSuite.__module__].__file__)
    follower = Follower(session)
    _wrap(TestLoader, "loadTestsFromModule", follower.load)
    _wrap(TestLoader, "_match_path", follower.match)
    _wrap(TextTestRunner, "run", follower.run)


def _wrap(owner: type, name: str, around: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def method(*args: object, **options: object) -> object:
        return around(lambda: original(*args, **options), *args)

    setattr(owner, name, method)


class Follower:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.journal = session.journal
        self.origins: dict[int, tuple[TestCase, str]] = {}  # each loaded test and its file, by id
        self.tests: dict[str, list[Test]] = {}  # by name, as a parallel run reports on copies
        self.listed: set[str] = set()
        self.has_discovered = False
        self.result: TestResult | None = None
        self.running: Test | None = None
        self.previous: Test | None = None
        self.between: set[int] = set()
        self.began = 0.0

    def match(self, proceed: Callable[[], bool], _: object, *names: str) -> bool:
        """Discovery passes over the files in which every result stands."""
        self.has_discovered = True
        settled = self.session.settled_files
        return proceed() and not (settled and os.path.realpath(names[1]) in settled)

    def load(self, proceed: Callable[[], Any], loader: TestLoader, module: Any, *_: object) -> Any:
        session = self.session
        path = session.access.own_path(getattr(module, "__file__", None) or "<none>")
        if session.runner or not path:
            return proceed()
        outer = self.journal.current
        inputs: set[int] = set()
        self.journal.switch(inputs)
        try:
            suite = proceed()
        finally:
            self.journal.switch(outer)
        new = [test for test in _flat(suite) if id(test) not in self.origins]
        self.origins.update({id(test): (test, path) for test in new})
        if new or not path.endswith("__init__.py"):
            session.file(path).inputs.update(inputs)
            session.overlooked += [(path, name) for name in _bare_tests(module)]
            if not loader.testNamePatterns:
                self.listed.add(path)
        if hasattr(module, "load_tests"):  # it may have chosen among the tests of other files
            self.journal.shared.update(inputs)
        return suite

    def run(self, proceed: Callable[[], Any], _: object, suite: Any = None) -> Any:
        session = self.session
        if session.runner or suite is None:
            return proceed()
        session.runner = "django" if "django.test.runner" in sys.modules else "unittest"
        session.options = [word.partition("=")[0] for word in sys.argv[1:] if word.startswith("-")]
        session.hide()
        self._list(suite)
        self._follow_results()
        self.journal.switch(self.between)
        try:
            return proceed()
        finally:
            self._share_between(None)
            session.finish()

    def _list(self, suite: Any) -> None:
        session = self.session
        settled = set()
        present = set()
        for case in _flat(suite):
            present.add(id(case))
            if type(case).__module__ == "unittest.loader":
                self._on_unloaded(case)
                continue
            test = Test(self._file_of(case), case.id())
            self.tests.setdefault(test.name, []).append(test)
            session.file(test.file)
            session.tests[test] = None
            if session.is_settled(test):
                settled.add(id(case))
        partial = {path for key, (_, path) in self.origins.items() if key not in present}
        for path in self.listed if session.is_planned else self.listed - partial:
            if session.files[path].fate == UNRUN:
                session.files[path].fate = PASSED
        words = [word for word in sys.argv[1:] if not word.startswith("-")]
        is_plain = self.has_discovered and set(words) <= {"discover", "test"}
        session.is_whole = session.is_planned or is_plain
        _remove(suite, settled)

    def _file_of(self, case: TestCase) -> str:
        if id(case) in self.origins:
            return self.origins[id(case)][1]
        module = sys.modules.get(type(case).__module__)
        return self.session.access.own_path(getattr(module, "__file__", None) or "<none>")

    def _on_unloaded(self, case: Any) -> None:
        """The loader makes up a test for a module that failed to import, or skipped itself."""
        stem = case._testMethodName.replace(".", os.sep)
        paths = (os.path.realpath(os.path.join(folder, f"{stem}.py")) for folder in sys.path)
        path = next(filter(os.path.isfile, paths), None)
        error = getattr(case, "_exception", None)
        if not path:  # a whole package, whose tests are hidden
            if error:
                self.session.doubt()
        elif error:
            self.session.file(path).fail(str(error).strip().rpartition("\n")[2])
        else:
            self.session.file(path).fate = SKIPPED

    def _follow_results(self) -> None:
        def listen(name: str, listener: Callable[..., None]) -> None:
            def around(proceed: Callable[[], Any], result: TestResult, *args: object) -> Any:
                if self.result is None:
                    self.result = result
                if result is self.result:  # a test may run tests of its own
                    listener(*args)
                return proceed()

            _wrap(TestResult, name, around)

        listen("startTest", self._on_start)
        listen("stopTest", self._on_stop)
        listen("addSubTest", self._on_subtest)
        for name, fate in FATES.items():
            listen(name, lambda *args, fate=fate: self._on_fate(fate, *args))

    def _on_start(self, case: TestCase) -> None:
        namesakes = self.tests.get(case.id(), [])
        self.running = next((test for test in namesakes if test.fate == UNRUN), None)
        if self.running:
            self._share_between(self.running)
            self.session.begin(self.running)
            self.began = perf_counter()

    def _on_stop(self, _case: TestCase) -> None:
        if self.running:
            self.running.seconds = perf_counter() - self.began
            self.session.end(self.between)
            self.previous = self.running
            self.running = None

    def _share_between(self, following: Test | None) -> None:
        """Between two tests, one class or module is torn down and the next is set up."""
        for test in filter(None, (self.previous, following)):
            self.session.file(test.file).inputs.update(self.between)
        if not (self.previous or following):
            self.journal.shared.update(self.between)
        self.between.clear()

    def _on_subtest(self, case: TestCase, _subtest: object, error: object) -> None:
        if error:
            self._on_fate(FAILED, case, error)

    def _on_fate(self, fate: str, case: Any, error: object = None) -> None:
        if self.running:
            tests = [self.running]
        elif isinstance(case, TestCase):  # Python 3.12.1 does not start a test that it skips
            tests = self.tests.get(case.id(), [])
        else:  # `setUpClass (package.module.Class)`
            owner = case.id().rpartition("(")[2].rstrip(")") + "."
            tests = [t for name, each in self.tests.items() if name.startswith(owner) for t in each]
            for file in {test.file for test in tests}:
                self.session.file(file).inputs.update(self.between)
            if fate == FAILED and not tests:
                self.session.doubt()
        for test in tests:
            if fate == FAILED:
                test.fail(_cause(error))
            elif test.fate == UNRUN or (fate == PASSED and test.fate == SKIPPED):
                test.fate = fate


def _cause(error: object) -> str:
    if not isinstance(error, tuple):
        return "unexpected success"
    from traceback import format_exception_only

    return "".join(format_exception_only(error[0], error[1]))


def _children(suite: Any) -> list[Any]:
    """Django's parallel suite keeps its own."""
    children: list[Any] = getattr(suite, "subsuites", None) or suite._tests
    return children


def _flat(suite: Any) -> Iterator[Any]:
    if isinstance(suite, BaseTestSuite):
        for child in _children(suite):
            yield from _flat(child)
    elif isinstance(suite, TestCase):
        yield suite


def _remove(suite: Any, unwanted: set[int]) -> None:
    if unwanted and isinstance(suite, BaseTestSuite):
        children = _children(suite)
        children[:] = [child for child in children if id(child) not in unwanted]
        for child in children:
            _remove(child, unwanted)


def _bare_tests(module: Any) -> Iterator[str]:
    """What pytest would take for tests in a module, and unittest passes over."""
    if hasattr(module, "load_tests"):
        return
    members = [each for each in vars(module).values() if isinstance(each, type)]
    mixins = {base for each in members if issubclass(each, TestCase) for base in each.__mro__}
    for name, value in vars(module).items():
        if inspect.isfunction(value) and name.startswith("test_"):
            is_hook = name == "test_suite"  # zope's and setuptools' way to list tests
            if value.__module__ == module.__name__ and not is_hook:
                yield name
        elif isinstance(value, type) and name.startswith("Test") and value not in mixins:
            has_tests = any(each.startswith("test") for each in vars(value))
            is_base = bool(type.__subclasses__(value))
            if has_tests and not is_base and value.__module__ == module.__name__:
                yield name

"""The tests of one snapshot, each with the work of its helpers counted in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from posixpath import basename, splitext

from forge_hooks.core.changed_file import PARSE_LIMIT
from forge_hooks.core.paths import TEST, suffix
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages import Language, language_of
from forge_hooks.languages.model.assertions import EXACT, Assertion, Call
from forge_hooks.languages.model.atoms import NOTHING, Atoms, identifiers, texts, words
from forge_hooks.languages.model.tests import PROBES, Body, Function, Skip, TestFile
from forge_hooks.project.files import Files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.project.evidence import history

MAX_DEPTH = 4  # of helpers that call helpers
MAX_FILES = 10  # that one search may lead us to parse
MOST_CANDIDATES = 40  # that one test is compared with
TEST_PLACES = ("*[Tt]est*", "*spec*")
DEFINING_WORDS = ("def", "function", "const", "func", "fn", "void")


class Catalog:
    """Reads a snapshot's test files on demand, and follows calls to their helpers."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.snapshot = files.snapshot
        self._modules: dict[str, TestFile | None] = {}
        self._shared: dict[str, list[Function]] = {}  # helpers from other files, once looked up
        self._sought: set[str] = set()

    def module(self, path: str) -> TestFile | None:
        """None when the file cannot be parsed. An absent file holds no tests."""
        if path not in self._modules:
            self._modules[path] = self._read(path)
        return self._modules[path]

    def _read(self, path: str) -> TestFile | None:
        language = language_of(path)
        reader = language.tests if language else None
        content = self.snapshot.read(path) if reader else None
        if reader is None or content is None:
            return TestFile(path, [])
        if len(content) > PARSE_LIMIT:
            return None
        try:
            return reader.read(path, content, self.files.collection(path))
        except RecursionError:
            return None

    def _is_test_code(self, path: str) -> bool:
        return bool(language_of(path)) and self.files.kind(path) == TEST

    def tests(self, path: str) -> list[Test]:
        """The file's tests and its helpers."""
        module = self.module(path)
        return [Test(function, module, self) for function in module.functions] if module else []

    def holding(
        self, traces: Iterable[Atoms], like: Iterable[Test], index: Snapshot | None = None
    ) -> list[Test]:
        """The tests of the files that hold every word of some trace. It costs a search.

        The files are those with the endings of `like`. `index` is a snapshot much like this one
        that is quicker to search.
        """
        traces = [trace for trace in traces if trace]
        longest = {max(sorted(trace), key=len) for trace in traces}
        places = {place + suffix(test.path) for test in like for place in TEST_PLACES}
        found = Counter[str]()
        for path in filter(
            self._is_test_code, (index or self.snapshot).grep(longest, sorted(places))
        ):
            held = identifiers(decode(self.snapshot.read(path) or b""))
            found[path] = sum(trace <= held for trace in traces)
        return [test for path, _ in (+found).most_common(MAX_FILES) for test in self.tests(path)]

    def look_up(self, titles: Iterable[str], language: Language | None) -> None:
        """Find these helpers in the files that tests share. It costs a search, so it comes last."""
        wanted = set(titles) - self._sought
        if not wanted:
            return
        self._sought |= wanted
        endings = [f"*{ending}" for ending in (language.suffixes if language else ())]
        openings = (f"{word} {title}" for title in wanted for word in DEFINING_WORDS)
        paths = filter(self._is_test_code, self.snapshot.grep(openings, endings))
        unread = sorted(
            (path for path in paths if path not in self._modules), key=self.files.is_collected
        )
        for path in (*self._modules, *unread[:MAX_FILES]):
            for test in self.tests(path):
                if test.title in wanted and not test.function.is_test:
                    self._shared.setdefault(test.title, []).append(test.function)

    def helper(self, call: Call, caller: Function) -> Function | None:
        """What a call leads to: in the caller's class, in its file, or in a shared one."""
        title = call.name
        module = self.module(caller.path)
        candidates = (
            [f for f in module.by_title.get(title, []) if f is not caller] if module else []
        )
        if title == caller.title:  # through `super`, and a base class comes before its heirs
            candidates = [f for f in candidates if f.line < caller.line][:1]
        scope = caller.name.removesuffix(caller.title)
        nearest = [f for f in candidates if f.name == scope + title] or candidates
        if nearest:
            return nearest[-1]
        shared = self._shared.get(title) if call.sounds_asserting or not call.on_object else None
        if not shared or len(shared) == 1:
            return shared[0] if shared else None
        text = decode(self.snapshot.read(caller.path) or b"")
        return max(shared, key=lambda helper: _ties(text, helper))


def _ties(text: str, helper: Function) -> int:
    """How many of a helper's file and classes this code names. That tells namesakes apart."""
    homes = (splitext(basename(helper.path))[0], *helper.name.split("::")[:-1])
    return sum(bool(re.search(rf"\b{re.escape(home)}\b", text)) for home in homes)


class TestIndex:
    """Tests by their keys, such as words or atoms, so that none is compared with every other."""

    def __init__(self, tests: Iterable[Test], keys_of: Callable[[Test], Iterable[str]]) -> None:
        self.tests = list(tests)
        self._keys_of = keys_of

    @cached_property
    def _positions(self) -> dict[str, set[int]]:
        positions: dict[str, set[int]] = {}
        for position, test in enumerate(self.tests):
            for key in self._keys_of(test):
                positions.setdefault(key, set()).add(position)
        return positions

    def with_all(self, keys: Iterable[str]) -> list[Test]:
        """The tests that have each of these keys."""
        holders = self._holders(keys)
        if not holders:
            return self.tests
        return [self.tests[position] for position in sorted(set.intersection(*holders))]

    def near(self, keys: Iterable[str]) -> list[Test]:
        """All of a few tests. Of many, those that share the rarest of these keys."""
        if len(self.tests) <= MOST_CANDIDATES:
            return self.tests
        found: set[int] = set()
        for holders in self._holders(keys):
            found.update(islice(holders, MOST_CANDIDATES - len(found)))
        return [self.tests[position] for position in sorted(found)]

    def _holders(self, keys: Iterable[str]) -> list[set[int]]:
        """For each key, the positions of the tests that have it. The rarest key comes first."""
        return sorted((self._positions.get(key, set()) for key in sorted(keys)), key=len)


def by_word(tests: Iterable[Test]) -> TestIndex:
    """An index of the words in the tests' text. It reads no test's body."""
    return TestIndex(tests, lambda test: identifiers(test.function.source))


def by_atom(tests: Iterable[Test]) -> TestIndex:
    return TestIndex(tests, lambda test: test.body.atoms)


class Test:
    """A function of a test file, with the work of its helpers counted in."""

    def __init__(self, function: Function, module: TestFile, suite: Catalog) -> None:
        self.function = function
        self.module = module
        self.suite = suite
        self.path = function.path
        self.line = function.line
        self.name = function.name
        self.title = function.title

    @property
    def full_name(self) -> str:
        return f"{self.path}::{self.name}"

    @cached_property
    def body(self) -> Body:
        return self._expand(self.function, ())

    @cached_property
    def distinctive_atoms(self) -> Atoms:
        """Its atoms without the set-up that the tests beside it have too."""
        atoms = self.body.atoms
        return frozenset(filter(self.module.is_rare_in_code, atoms)) or atoms

    @cached_property
    def purpose(self) -> Atoms:
        """The words of its title."""
        return words(self.title) - {"test", "should"} or frozenset([self.title])

    @cached_property
    def topics(self) -> Atoms:
        """The words of its title that few titles beside it have."""
        long_words = (word for word in self.purpose if len(word) > 3)
        return frozenset(filter(self.module.is_rare_in_titles, long_words))

    @cached_property
    def content(self) -> object:
        """A key shared by two tests that differ only in title, layout and local names."""
        return self.function.body.atoms, tuple(self.function.body.statements)

    def alike_among(self, others: TestIndex) -> list[Test]:
        """Those whose text has each name and value that it spells. This spares reading most."""
        return others.with_all(self.spelled())

    def spelled(self, known: Atoms = NOTHING) -> Atoms:
        """The words of its atoms, less the known ones, that stand in its own text."""
        atoms = self.function.body.atoms - known
        return identifiers(self.function.source) & identifiers(" ".join(atoms))

    @property
    def strength(self) -> int:
        """The strength of its firmest assertion."""
        return max((assertion.strength for assertion in self.body.assertions), default=0)

    @property
    def skips(self) -> list[Skip]:
        return self.function.skips + self.body.skips

    @property
    def tools(self) -> Atoms:
        """The programs and packages that it, or a condition for skipping it, looks for."""
        sought = [call.arguments for call in self.body.calls if call.name in PROBES]
        atoms = NOTHING.union(*sought, *(skip.tools for skip in self.skips))
        return identifiers(" ".join(texts(atoms) or atoms))

    @property
    def collected(self) -> bool:
        return self.function.is_test and not self.function.hidden

    @property
    def runs(self) -> bool:
        return self.collected and all(skip.conditions for skip in self.skips)

    def is_among(self, results: Iterable[history.Test]) -> bool:
        """Whether it is one of these, which have the names that a runner gave them."""
        title = rf"(?<!\w){re.escape(self.title)}(?!\w)"
        return any(each.file == self.path and re.search(title, each.name) for each in results)

    def follow_imports(self) -> None:
        """Count the helpers that live in other files too."""
        self.suite.look_up((call.name for call in self.body.calls), language_of(self.path))
        self.body = self._expand(self.function, ())

    def _expand(self, function: Function, callers: tuple[Function, ...]) -> Body:
        """A function's body with those of its helpers. The remaining calls lead nowhere known."""
        own = function.body
        whole = Body()
        whole.assertions = list(own.assertions)
        whole.skips = list(own.skips)
        whole.cases = list(own.cases)
        whole.statements = own.statements
        whole.atoms = own.atoms
        callers = (*callers, function)
        for call in own.calls:
            helper = self.suite.helper(call, function)
            if helper is None or helper in callers:
                whole.calls.append(call)
                if call.sounds_asserting and call.text:
                    whole.assertions.append(_taken_on_trust(call, function.path))
            elif len(callers) <= MAX_DEPTH:
                _absorb(whole, self._expand(helper, callers), call)
        return whole


def _absorb(whole: Body, helper: Body, call: Call) -> None:
    whole.assertions += [assertion.through(call) for assertion in helper.assertions]
    whole.calls += helper.calls
    whole.cases += helper.cases
    whole.atoms |= helper.atoms
    if not call.reach.fault:
        for skip in helper.skips:
            conditions = skip.conditions or int(call.reach.guarded)
            made = Skip(skip.line, conditions=conditions, expects_failure=skip.expects_failure)
            made.tools = skip.tools
            whole.skips.append(made)


def _taken_on_trust(call: Call, path: str) -> Assertion:
    """The assertion that a call such as `assert_valid(x)` stands for, when its code is unseen."""
    assertion = Assertion(EXACT, call.arguments | {call.name})
    assertion.reach = call.reach
    assertion.path = path
    assertion.line = call.line
    assertion.text = call.text
    return assertion

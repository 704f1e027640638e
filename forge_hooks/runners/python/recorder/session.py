"""One runner's process: its results, and the recording that it leaves."""

from __future__ import annotations

import dis
import json
import os
import sys
from hashlib import blake2b
from time import time_ns

from . import indirect, masking, pacing
from .access import HERE, STANDARD, Access
from .calls import code_objects
from .factories import factory_inputs
from .journal import AT, BYTES, DOUBT, FILE, FOLDER, SYNTAX, TREE, Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

VERSION = 1
PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"
UNRUN = "unrun"
LONGEST_MESSAGE = 2000
VARIABLES = ("FORGE_RECORD", "FORGE_RECORD_ROOT", "FORGE_RECORD_SESSION", masking.PYTHON)


class Test:
    """A test, or a file of them. `name` follows the file's own, or is a dotted one."""

    def __init__(self, file: str, name: str = "", fate: str = UNRUN) -> None:
        self.file = file
        self.name = name
        self.fate = fate
        self.message = ""
        self.seconds = 0.0
        self.inputs: set[int] = set()
        self.lasting: set[int] = set()

    def fail(self, message: str) -> None:
        self.fate = FAILED
        self.message = self.message or message[:LONGEST_MESSAGE]


class Session:
    def __init__(self, root: str, folder: str, startup_folder: str) -> None:
        self.root = root
        self.folder = folder
        self.id = os.environ.get("FORGE_RECORD_SESSION") or os.urandom(6).hex()
        self.journal = Journal()
        self.access = Access(root, self.journal, self._on_import)
        self.runner = ""  # once one has begun
        self.options: list[str] = []  # those on its command line
        self.is_whole = False
        self.files: dict[str, Test] = {}
        self.tests: dict[Test, None] = {}  # those that ran come in that order
        self.overlooked: list[tuple[str, str]] = []  # tests that this runner does not collect
        self._began = time_ns()
        self._pid = os.getpid()
        self._masker = os.environ.get(masking.PYTHON)
        self._start = os.getcwd()
        self._startup_folder = startup_folder
        self._followed: set[str] = set()
        plan = _read_plan(folder)
        self.is_planned = bool(plan)  # the command is the suite's own
        self.settled_files = {os.path.join(root, file) for file in plan.get("files", ())}
        self._settled_keys = set(plan.get("keys", ()))
        self._prefix = os.path.join(root, *plan.get("folder", ()), "")

    def watch(self) -> None:
        if self.is_planned:
            pacing.start_loading()
        self.access.watch()

    def _on_import(self, name: str) -> None:
        if name == "unittest.main" and name not in self._followed:
            self._followed.add(name)
            from . import for_unittest

            for_unittest.follow(self)
        config = sys.modules.get("_pytest.config") if name.startswith("_pytest.") else None
        if hasattr(config, "default_plugins") and "pytest" not in self._followed:
            self._followed.add("pytest")
            from . import for_pytest

            for_pytest.follow(self, config)

    def hide(self) -> None:
        """Give tests the environment that they would have had. Their children are not recorded."""
        for name in VARIABLES:
            os.environ.pop(name, None)
        folders = os.environ.pop("PYTHONPATH", "").split(os.pathsep)
        rest = os.pathsep.join(each for each in folders if each != self._startup_folder)
        if rest:
            os.environ["PYTHONPATH"] = rest

    def file(self, path: str) -> Test:
        if path not in self.files:
            self.files[path] = Test(path)
        return self.files[path]

    def is_settled(self, test: Test) -> bool:
        """Whether the plan leaves a test out. The store makes its keys in the same way."""
        if not self._settled_keys:
            return test.file in self.settled_files
        is_dotted = not test.name.startswith("::")
        name = test.name if is_dotted else test.file[len(self._prefix) :] + test.name
        key = blake2b(name.encode(errors="surrogatepass"), digest_size=8).hexdigest()
        return key in self._settled_keys or test.file in self.settled_files

    def begin(self, test: Test) -> None:
        pacing.start_testing()
        self.tests.pop(test, None)
        self.tests[test] = None
        self.journal.switch(test.inputs, test.lasting)

    def end(self, between: set[int]) -> None:
        """`between` takes what runs before the next test."""
        if self.access.has_spawned and _has_children():
            self.journal.lasting.add(self.journal.number(TREE))
        self.access.has_spawned = False
        self.journal.switch(between)

    def doubt(self) -> None:
        self.journal.shared.add(self.journal.number(DOUBT))

    def finish(self) -> None:
        self.journal.switch(self.journal.shared)
        self.access.is_on = False
        if os.getpid() != self._pid:
            return
        path = os.path.join(self.folder, f"{self.id}-{self._pid}")
        try:
            text = json.dumps(self._recording(), separators=(",", ":"))
            os.makedirs(self.folder, exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(text)
            os.replace(path, f"{path}.recording")
        except Exception:  # a sandbox may forbid it; without a recording, the tests run again
            return

    def _recording(self) -> dict[str, object]:
        self._share_imports()
        self._pass_on_defaults()
        self._pass_on_first_calls()
        self._note_installed()
        if self._masker:
            masking.hide_secrets(self._masker, self.root, [*self.files.values(), *self.tests])
        groups: dict[frozenset[int], int] = {}  # many tests have the same inputs

        def group(inputs: set[int]) -> int:
            return groups.setdefault(frozenset(inputs), len(groups))

        def row(test: Test) -> list[object]:
            facts = [test.file, test.name, test.fate, round(test.seconds, 4), test.message]
            return [*facts, group(test.inputs), group(test.lasting)]

        implied = indirect.implied(self.access.calls)
        numbers = self.journal.numbers
        return {
            "version": VERSION,
            "session": self.id,
            "root": self.root,
            "start": self._start,
            "began": self._began,
            "runner": self.runner,
            "options": self.options + ["-O"] * sys.flags.optimize,
            "whole": self.is_whole,
            "shared": group(self.journal.shared),
            "files": list(map(row, self.files.values())),
            "tests": list(map(row, self.tests)),
            "overlooked": self.overlooked,
            "groups": [list(indirect.with_implied(inputs, implied)) for inputs in groups],
            "inputs": [(kind, path, part.partition(AT)[0]) for kind, path, part in numbers],
            "made": list(self.access.made),
            "seen": self.access.seen,
        }

    def _share_imports(self) -> None:
        """What a test file's import ran is its own. Any other import may have served every test."""
        journal = self.journal
        stems = set(map(_stem, filter(_is_test_name, self.files)))
        imported = set()
        for _, module in self.access.calls.modules:
            imported |= _imported(module, stems)
        for path, entry in self.files.items():
            entry.inputs.add(journal.number((FILE, path, SYNTAX)))
        for path, inputs in journal.by_module.items():
            # With `--doctest-modules`, the product's own modules are test files too.
            is_apart = path in self.files and _is_test_name(path) and _stem(path) not in imported
            (self.files[path].inputs if is_apart else journal.shared).update(inputs)

    def _pass_on_defaults(self) -> None:
        """What a test put in a `defaultdict` that outlived it may have served every later one."""
        factories = factory_inputs(self.access.calls, self.access.own_path)
        for test in self.tests:
            if not factories.isdisjoint(test.inputs):
                test.lasting |= test.inputs
        for entry in self.files.values():
            if not factories.isdisjoint(entry.inputs):
                self.journal.shared |= entry.inputs

    def _pass_on_first_calls(self) -> None:
        numbers = self.journal.numbers.items()
        tests = set(filter(_is_test_name, self.files))
        code = {number for (kind, path, _), number in numbers if kind == FILE and path not in tests}
        inputs = {test: frozenset(test.inputs & code) for test in self.tests}
        once = indirect.first_call_only(list(inputs.values()))
        extra = {
            each: set().union(*map(once.__getitem__, once.keys() & each))
            for each in set(inputs.values())
        }
        for test, own in inputs.items():
            test.inputs |= extra[own]

    def _note_installed(self) -> None:
        """The interpreter, the packages, and any module that was loaded where we did not see."""
        journal = self.journal
        used = [(FILE, os.path.realpath(sys.executable), BYTES)]
        sites = (each for each in sys.path if str(each).endswith("-packages"))
        used += [(FOLDER, os.path.realpath(each), "/visible") for each in sites]
        for module in list(sys.modules.values()):
            file = _file_of(module)
            is_standard = file.startswith(STANDARD) and "-packages" not in file
            if file and not is_standard and not file.startswith(os.path.dirname(HERE)):
                path = self.access.own_path(file)
                if path not in journal.by_module:
                    used.append((FILE, path, SYNTAX) if path else (FILE, file, BYTES))
        journal.shared.update(map(journal.number, used))


def _read_plan(folder: str) -> dict[str, list[str]]:
    try:
        with open(os.path.join(folder, "plan.json")) as file:
            plan: dict[str, list[str]] = json.load(file)
    except (OSError, ValueError):
        return {}
    return plan


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _is_test_name(path: str) -> bool:
    return _stem(path).startswith("test") or _stem(path).endswith("_test")


def _has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)  # this reaps none of them
    except ChildProcessError:
        return False
    except AttributeError:  # macOS before Python 3.13
        return True
    return True


def _file_of(module: object) -> str:
    """Without waking a lazy module."""
    try:
        file = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return ""
    return file if isinstance(file, str) else ""


def _imported(module: CodeType, stems: set[str]) -> set[str]:
    """Which of these modules some code imports, by a statement or by a name in a string."""
    found = set()
    for code in code_objects(module):
        names = set(".".join(code.co_names).split("."))
        if "import_module" in names or "__import__" in names:
            found |= {each.rpartition(".")[2] for each in code.co_consts if isinstance(each, str)}
        if names & stems:
            steps = (each for each in dis.get_instructions(code) if "IMPORT" in each.opname)
            found |= {str(step.argval).rpartition(".")[2] for step in steps}
    return found & stems

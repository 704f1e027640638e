"""Whether the user asked for the behaviour that an old test now fails on."""

from __future__ import annotations

import re

from forge_hooks.core.change import Change
from forge_hooks.core.english import CODE_NOUNS, FUNCTION_WORDS, WORK_VERBS
from forge_hooks.core.paths import TEST
from forge_hooks.gates.weakening.account import Account
from forge_hooks.project.files import kind_of
from forge_hooks.project.request import Request, keeps_behaviour
from forge_hooks.project.tests.expectations import changed_expectations
from forge_hooks.project.tests.snapshots import changed_snapshots
from forge_hooks.project.tests.values import terms

COMMON = {"test", "tests", "spec", "py", "js", "ts"} | FUNCTION_WORDS | WORK_VERBS | CODE_NOUNS


class Requested:
    """It reads git, so it is made before the lenses' threads start."""

    def __init__(self, change: Change) -> None:
        prompts = Request(change).prompts
        self._prompt = "\n".join(prompts)
        self._changes_product = any(kind_of(file) != TEST for file in change.files)
        self._is_covered: dict[str, bool] = {}  # by the title of a test, or a snapshot's path
        self._snapshots: list[bool] = []
        if prompts:
            account = Account(change, prompts, "")
            for each in changed_expectations(change):
                title = re.split(r"::| > ", each.test)[-1]
                self._is_covered[title] = self._is_covered.get(title, True) and account.covers(each)
            self._snapshots = [account.covers(each) for each in changed_snapshots(change)]

    def covers(self, test: str) -> bool:
        """`test` is the runner's name for one that fails as it was."""
        own = [covered for title, covered in self._is_covered.items() if test.endswith(title)]
        by_values = own or self._snapshots
        return (bool(by_values) and all(by_values)) or self._is_the_topic(test)

    def _is_the_topic(self, test: str) -> bool:
        """A request with no values, as "round the tax down" is for `test_german_tax`."""
        title = test.rpartition("::")[2]
        is_to_be_mended = title in self._prompt
        if is_to_be_mended or not self._changes_product or keeps_behaviour(self._prompt):
            return False
        asked, named = (
            {w.removesuffix("s") for w in terms(t) - COMMON} for t in (self._prompt, title)
        )
        return not asked.isdisjoint(named)

"""Which classes Surefire takes for tests. Gradle's projects name theirs in the same way."""

from __future__ import annotations

import re

from forge_hooks.core.paths import TEST_FOLDERS
from forge_hooks.core.snapshot import Snapshot
from forge_hooks.languages.model.collection import Collection

TEST_CLASS = r"(?:^|/)(?:Test[A-Z]\w*|\w*(?:Tests?|TestCase|IT))\.\w+$"


class JvmCollection(Collection):
    def collects(self, path: str) -> bool:
        """The folder decides too: `src/main/java/shop/AbTest.java` is no test."""
        is_in_tests = not TEST_FOLDERS.isdisjoint(path.split("/"))
        return super().collects(path) or (is_in_tests and bool(re.search(TEST_CLASS, path)))


def around(snapshot: Snapshot, path: str) -> JvmCollection:
    return JvmCollection(snapshot)

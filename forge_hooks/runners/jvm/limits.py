"""The limits in Maven's and Gradle's build files."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.core.snapshot import Snapshot
from forge_hooks.core.text import decode
from forge_hooks.languages import JAVA
from forge_hooks.runners.limits import (
    FORCED,
    NARROWED,
    SETTINGS,
    Entries,
    Limit,
    excluding,
    including,
    placed,
)

COMMENT = (
    r"(?s)<!--.*?(?:-->|\Z)|(?<!\S)//[^\n]*|<profiles>.*?</profiles>"  # a profile is asked for
)
SWITCHES = {
    NARROWED: r"<(?:skipTests|maven\.test\.skip)>true|\btest\.enabled ?= ?false",
    FORCED: r"<(?:testFailureIgnore|maven\.test\.failure\.ignore)>true",
}
TEST_BLOCK = (
    r"(?sm)<artifactId>maven-surefire-plugin<.*?</plugin>"
    r"|^([ \t]*)(?:tasks\.)?(?:test|withType.Test\b[^{\n]*|named\S*test[^{\n]*) ?\{.*?^\1\}"
)
IN_TEST_BLOCK = {
    NARROWED: r"<skip>true|<excludedGroups>[^<]+|\benabled ?= ?false|exclude(?:Tags|Tests).*",
    FORCED: r"ignoreFailures ?=? ?true",
}


def read(snapshot: Snapshot, path: str, content: bytes) -> Entries:
    return {SETTINGS: [placed(_limits(re.sub(COMMENT, "", decode(content))), path, JAVA)]}


def _limits(text: str) -> Iterator[Limit]:
    block = "\n".join(found[0] for found in re.finditer(TEST_BLOCK, text))
    for table, where in ((SWITCHES, text), (IN_TEST_BLOCK, block)):
        for rule, pattern in table.items():
            yield from (Limit(rule, words.strip()) for words in re.findall(pattern, where))
    for glob in _globs("exclude", block):
        yield excluding(f"exclude {glob}", glob)
    globs = _globs("include", block)
    if globs:
        yield including(f"include {' '.join(globs)}", [f"**/{glob}" for glob in globs])


def _globs(verb: str, block: str) -> list[str]:
    found = re.findall(rf"""\b{verb}(?:>|\(?\s*["'])([^<"'\s]+)""", block)
    return [re.sub(r"(\.class|\.java)?$", "{.java,}", glob, count=1) for glob in found]

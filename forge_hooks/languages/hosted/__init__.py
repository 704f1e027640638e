"""Names and packages that a host supplies: the program that runs, builds or tests a file.

Three things tell of one. The repository already uses the name unbound, which each language's
search finds out. A linter's settings declare it. Or a row in `table` knows the host.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from posixpath import dirname, join

from forge_hooks.core.paths import upward
from forge_hooks.languages.hosted.table import ANY, HOSTS, Host


class Surroundings:
    """What can be seen from one file. `declared` gives the packages that its project declares."""

    def __init__(
        self,
        language: str,
        path: str,
        read: Callable[[str], bytes | None],
        declared: Callable[[], Collection[str]],
    ) -> None:
        self.hosts = HOSTS[language]
        self.path = path
        self.read = read
        self.declared = declared

    def supply_name(self, name: str) -> bool:
        return any(self._runs_on(host) for host in self.hosts if name in host.names.split())

    def may_supply_any_name(self) -> bool:
        return self.supply_name(ANY)

    def supply_package(self, package: str) -> bool:
        spellings = {package, package.partition("/")[0], ANY}  # a scope stands for all of it
        hosts = (host for host in self.hosts if not spellings.isdisjoint(host.packages.split()))
        return any(map(self._runs_on, hosts))

    def _runs_on(self, host: Host) -> bool:
        if host.paths and not any(part in f"/{self.path}".lower() for part in host.paths.split()):
            return False
        if not (host.text or host.marks or host.declared):
            return True
        return (
            any(text in (self.read(self.path) or b"") for text in host.text)
            or any(map(self._has_mark, host.marks.split()))
            or bool(host.declared and set(host.declared.split()).intersection(self.declared()))
        )

    def _has_mark(self, mark: str) -> bool:
        name, _, word = mark.partition("=")
        contents = (self.read(join(folder, name)) for folder in upward(dirname(self.path)))
        return any(content is not None and word.encode() in content for content in contents)

"""One prompt in one repository. What several stages need is worked out here, once."""

from __future__ import annotations

from functools import cached_property

from forge_hooks.atlas import built_atlas
from forge_hooks.core.config import Config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.git import names
from forge_hooks.core.secrets import mask
from forge_hooks.core.snapshot import Commit, Index, WorkTree
from forge_hooks.languages.model.outline import CLASS, MODULE
from forge_hooks.memory.ledger.query import Query
from forge_hooks.substrate import journal
from forge_hooks.substrate.lookup import Named, frames, look_up
from forge_hooks.substrate.wording.extent import adds_member, is_prose_only, is_tests_only
from forge_hooks.substrate.wording.intent import CREATE, EDIT, PASTED, TASKS, intent_of, topic_words
from forge_hooks.substrate.wording.mentions import NEW, SUBJECT, TARGET, mentions_in
from forge_hooks.substrate.wording.prompt import Prompt, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.atlas.graph import Atlas
    from forge_hooks.atlas.impact import Impact
    from forge_hooks.atlas.source import Symbol
    from forge_hooks.core.change import Change
    from forge_hooks.core.git import Repository

MOST_TARGETS = 8
NEAR = 2  # hops; further out, nearly every edit reaches nearly every file


class Assignment:
    """A task's text in a repository.

    A hook passes a ready `atlas`, and `hurry` to shorten the graph walks. Without an atlas, one is
    built on first use, of `tree` if that is being listed already.
    """

    def __init__(
        self,
        repo: Repository,
        text: str,
        atlas: Atlas | None = None,
        *,
        hurry: bool = False,
        tree: WorkTree | None = None,
    ) -> None:
        if not text.strip():
            raise BadInput("the task is empty; say what should be done, in quotes")
        self.repo = repo
        self._atlas = atlas
        self._tree = tree
        self.hurry = hurry
        self.prompt = Prompt(mask(shortened(text)))  # so that no stage can repeat a secret
        self.intent = intent_of(self.prompt)
        self.is_work = self.intent in TASKS

    @cached_property
    def atlas(self) -> Atlas:
        return self._atlas or built_atlas(self.repo, self._tree)

    @cached_property
    def config(self) -> Config:
        return Config.load(self.repo.root)

    @cached_property
    def pinned_goal(self) -> Assignment | None:
        """The goal of `forge anchor set`, read with the same atlas."""
        goal = journal.pinned(self.repo.root)
        return Assignment(self.repo, goal, self.atlas, hurry=self.hurry) if goal else None

    @cached_property
    def change(self) -> Change:
        """What is on disk and not yet committed."""
        from forge_hooks.core.change import Change

        # The atlas has listed the disk, and the index is far quicker to list than HEAD.
        staged = Index(self.repo).start_listing_changes()
        paths = sorted({*names(staged.output()), *self.atlas.index.tree.unstaged})
        return Change.compare(Commit(self.repo, "HEAD"), self.atlas.index.tree, paths)

    @cached_property
    def keywords(self) -> list[str]:
        """The code names in the prompt, and its topic words."""
        spelled = [named.mention.text for named in self.named if not named.mention.is_path]
        return list(dict.fromkeys([*spelled, *topic_words(self.prompt)]))

    @cached_property
    def ledger(self) -> Query:
        return Query(self.repo.root, self.keywords, self.paths)

    @cached_property
    def named(self) -> list[Named]:
        """Each name and path of the prompt, with what it refers to in the repository."""
        mentions = mentions_in(self.prompt)
        return look_up(self.atlas, mentions) if mentions else []

    @cached_property
    def gaps(self) -> dict[str, list[str]]:
        """The absent names that the task would edit, each with the nearest real ones."""
        if self.intent not in (CREATE, EDIT) or not any(n.is_absent for n in self.named):
            return {}
        from forge_hooks.substrate.absence import gaps_among

        return gaps_among(self.atlas, self.named, self.prompt)

    @cached_property
    def new_names(self) -> list[str]:
        """The names that the task asks to create."""
        mentions = (named.mention for named in self.named if named.is_absent)
        return [m.text for m in mentions if m.role == NEW and not m.plain]

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The definitions that it names or that its pasted output points at."""
        found = [symbol for named in self.named for symbol in named.symbols]
        if self.prompt.pasted:
            found += frames(self.atlas, self.prompt.pasted)
        return list(dict.fromkeys(found))[:MOST_TARGETS]

    @cached_property
    def paths(self) -> list[str]:
        """The files that it names, and those that hold its subjects."""
        named = [path for each in self.named for path in each.paths]
        return list(dict.fromkeys([*named, *(symbol.path for symbol in self.subjects)]))

    @cached_property
    def subjects(self) -> list[Symbol]:
        """The definitions to work on or, if it names none, the modules of the files it names."""
        central = [named for named in self.named if named.mention.role in (TARGET, SUBJECT)]
        symbols = [symbol for named in central for symbol in named.symbols]
        if symbols:
            return list(dict.fromkeys(symbols))[:MOST_TARGETS]
        if self.prompt.pasted and self.symbols:
            return self.symbols
        files = [path for named in central for path in named.paths]
        modules = [self.atlas.index.file(p).module for p in files if p in self.atlas.index.keys]
        return modules[:MOST_TARGETS]

    @cached_property
    def is_prose_only(self) -> bool:
        return is_prose_only(self.prompt)

    @cached_property
    def edited(self) -> list[Symbol]:
        """The subjects whose behaviour may change. Comments, tests and additions change none."""
        if not self.is_work or self.is_prose_only or is_tests_only(self.prompt):
            return []
        if adds_member(self.prompt):
            return [symbol for symbol in self.subjects if symbol.kind not in (CLASS, MODULE)]
        # With something to create or something absent, the file is only where to look.
        if self.gaps or self.new_names or self.intent == CREATE:
            return [symbol for symbol in self.subjects if symbol.name]
        return self.subjects

    @cached_property
    def impact(self) -> Impact:
        from forge_hooks.atlas.impact import NORMAL, QUICK, Impact

        # A command analyses a small repository whole, and walks a large one as far as a hook does.
        return Impact(self.atlas, self.subjects, QUICK if self.hurry else (NORMAL[0], QUICK[1]))

    @cached_property
    def nearby(self) -> Impact:
        """The impact that `hops` needs. With `hurry` the walk stops after `NEAR` hops."""
        from forge_hooks.atlas.impact import QUICK, Impact

        return (
            Impact(self.atlas, self.subjects, QUICK, farthest=NEAR) if self.hurry else self.impact
        )

    @cached_property
    def hops(self) -> dict[str, int]:
        """The other files within two hops of what it edits, each with its distance."""
        if not self.edited:
            return {}
        own = {symbol.path for symbol in self.edited}
        found = {path: self.nearby.distance(path) for path in self.nearby.files}
        for path, distance in self._users_of_classes().items():
            found[path] = min(distance, found.get(path, distance))
        return {path: n for path, n in found.items() if n <= NEAR and path not in own}

    @cached_property
    def radius(self) -> list[str]:
        """The files of `hops`, nearest first."""
        return sorted(self.hops, key=lambda path: (self.hops[path], path))

    def _users_of_classes(self) -> dict[str, int]:
        """The distances to the users of the edited classes, if the walk was cut short.

        A short walk can use up its budget on a class's members and never reach the class's users.
        """
        from forge_hooks.atlas.impact import QUICK
        from forge_hooks.atlas.radius import Radius
        from forge_hooks.atlas.suite import SuiteGraph

        classes = [symbol for symbol in self.edited if symbol.kind == CLASS]
        if not classes or self.nearby.complete:
            return {}
        return Radius(SuiteGraph(self.atlas), classes, QUICK[1], NEAR).distances

    @cached_property
    def pinpointed(self) -> list[Symbol]:
        """The symbols that are sure to change. A traceback or "in FILE" only says where to look."""
        whole = {path for named in self.named if not named.mention.is_place for path in named.paths}
        return [s for s in self.edited if self.intent != PASTED and (s.name or s.path in whole)]

    @property
    def is_wide(self) -> bool:
        return bool(self.pinpointed) and len(self.radius) > self.config["blastRadius"]

"""What may make a loss right, though we cannot tell. A loss in doubt only warns."""

from __future__ import annotations

import re

from forge_hooks.core.text import clip
from forge_hooks.gates.weakening.removed_code import Retired, subject_of_file
from forge_hooks.languages.model.assertions import PARTIAL, VAGUE
from forge_hooks.languages.model.atoms import HALF, NOTHING, Atoms, names, share, words
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import REMOVED, REWRITTEN, SHORTENED, Fate
from forge_hooks.project.tests.revision import Revision

MAY_BE_THE_SAME = "though it was rewritten and may check the same"
EXISTS = r"assert ([\w.]+)(?: is not None)?"  # often there for a type checker
STEM_LENGTH = 6
FRESH_ATOMS = 4  # from this many new names and values, a test is being rewritten


class Doubts:
    def __init__(self, revision: Revision, retired: Retired) -> None:
        self.revision, self.retired = revision, retired

    def about_test(self, old: Test) -> str:
        for new in self.revision.gainers_near(old):
            if self.revision.may_replace(new, old) and _succeeds(new, old):
                return f"though {new.title} may stand in for it"
        in_title = {
            name for name in names(old.body.atoms) if share(words(name), old.purpose) >= HALF
        }
        if value := self.retired.dropped_value(old.body.atoms):
            return f"as the code no longer knows the value `{clip(value, 40)}`"
        subjects = old.particulars | in_title | self._untested(old)
        return self._about_code(old, subjects, old.topics)

    def _untested(self, old: Test) -> Atoms:
        """The names that left the file with its deleted tests, or else the file's own."""
        path = self.revision.renamed.get(old.path, old.path)
        sources = [test.function.source for test in self.revision.present if test.path == path]
        if not sources:
            return frozenset([subject_of_file(old.path)])
        rest = "\n".join(sources)
        return frozenset(name for name in names(old.body.atoms) if name not in rest)

    def about_assertion(self, fate: Fate, old: Test, new: Test) -> str:
        how, was, now = fate.how, fate.was, fate.now
        if how == SHORTENED and now and self.retired.shortens(was.sought, now.sought):
            return "as the code's own text is cut too"
        if how == SHORTENED and _was_its_own_input(was.sought, old, new):
            return "as the test's own input is cut too"
        firm = [check for check in new.body.assertions if check.strength > VAGUE]
        fresh = new.body.atoms - old.body.atoms
        errors = (name for check in firm for name in names(check.expected & fresh))
        if not (now and now.reach.fault) and any(map(self.retired.raises_more, errors)):
            return "as it expects an error that the code now raises"
        if how != REMOVED:
            return MAY_BE_THE_SAME if how == REWRITTEN else ""
        exists = re.fullmatch(EXISTS, was.text)
        if exists and re.search(rf"\b{re.escape(exists[1])}[.\[]", new.function.source):
            return "though the test still fails without that object"
        if "version_info" in old.body.atoms - new.body.atoms:
            return "along with a branch for some versions of Python"
        is_rewritten = len(fresh) >= FRESH_ATOMS and any(check.atoms & fresh for check in firm)
        if is_rewritten and share(names(old.body.atoms), new.body.atoms) >= HALF:
            return MAY_BE_THE_SAME
        return self._about_code(old, old.body.atoms - new.body.atoms)

    def about_cases(self, old: Test, new: Test) -> str:
        was, now = frozenset(old.body.cases), frozenset(new.body.cases)
        if len(now - was) > max(len(now) * HALF, 1):
            return "though its table was rewritten"
        return self._about_code(old, old.body.atoms - new.body.atoms)

    def _about_code(self, old: Test, atoms: Atoms, topics: Atoms = NOTHING) -> str:
        if subject := self.retired.thinned(atoms, topics):
            return f"along with some code about `{clip(subject, 40)}`"
        if deprecated := atoms & self.retired.deprecated:
            return f"as `{min(deprecated)}` is now deprecated"
        return "as an earlier commit is undone" if self.retired.is_undone(old.path) else ""


def _was_its_own_input(text: str, old: Test, new: Test) -> bool:
    seekers = sum(text in check.text for check in old.body.assertions)
    return old.function.source.count(text) > max(seekers, 1) and text not in new.function.source


def _succeeds(new: Test, old: Test) -> bool:
    """Its title says much the same, it is made of much the same, and it checks as firmly."""
    wording = [words(test.title, *test.particulars) for test in (old, new)]
    made_of = max(share(*wording), share(names(old.body.atoms), new.body.atoms))
    # A table may take in several tests, and with them what sets their titles apart.
    title = old.purpose if new.body.cases else old.topics or old.purpose
    titled = share(_stems(title), _stems(new.purpose))
    return min(made_of, titled) >= HALF and new.firmness >= min(old.firmness, PARTIAL)


def _stems(title: Atoms) -> Atoms:
    return frozenset(word[:STEM_LENGTH] for word in title)

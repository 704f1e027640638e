"""What may make a loss right, though we cannot tell. A loss in doubt only warns."""

from __future__ import annotations

from forge_hooks.core.text import clip
from forge_hooks.gates.weakening.removed_code import RemovedCode
from forge_hooks.languages.model.assertions import PARTIAL, VAGUE
from forge_hooks.languages.model.atoms import HALF, NOTHING, Atoms, names, share, words
from forge_hooks.project.tests.catalog import Test
from forge_hooks.project.tests.matching import REMOVED, REWRITTEN, Match
from forge_hooks.project.tests.revision import Revision

MAY_BE_THE_SAME = "though it was rewritten and may check the same"
STEM_LENGTH = 6
FRESH_ATOMS = 4  # from this many new names and values, a test is being rewritten


class Downgrades:
    """Each method returns the reason, as the end of a sentence, or nothing."""

    def __init__(self, revision: Revision, removed: RemovedCode) -> None:
        self.revision = revision
        self.removed = removed

    def about_test(self, old: Test) -> str:
        """Why deleting this test may be right."""
        for new in self.revision.gainers_near(old):
            if self.revision.may_replace(new, old) and _succeeds(new, old):
                return f"though {new.title} may stand in for it"
        in_title = {
            name for name in names(old.body.atoms) if share(words(name), old.purpose) >= HALF
        }
        subjects = old.distinctive_atoms | in_title
        return self._about_code(old, subjects, old.topics)

    def about_assertion(self, match: Match, old: Test, new: Test) -> str:
        """Why weakening this assertion may be right."""
        how = match.how
        now = match.now
        firm = [check for check in new.body.assertions if check.strength > VAGUE]
        fresh = new.body.atoms - old.body.atoms
        errors = (name for check in firm for name in names(check.expected & fresh))
        if not (now and now.reach.fault) and any(map(self.removed.raises_more, errors)):
            return "as it expects an error that the code now raises"
        if how != REMOVED:
            return MAY_BE_THE_SAME if how == REWRITTEN else ""
        is_rewritten = len(fresh) >= FRESH_ATOMS and any(check.atoms & fresh for check in firm)
        if is_rewritten and share(names(old.body.atoms), new.body.atoms) >= HALF:
            return MAY_BE_THE_SAME
        return self._about_code(old, old.body.atoms - new.body.atoms)

    def about_cases(self, old: Test, new: Test) -> str:
        """Why dropping rows of this test's table may be right."""
        was = frozenset(old.body.cases)
        now = frozenset(new.body.cases)
        if len(now - was) > max(len(now) * HALF, 1):
            return "though its table was rewritten"
        return self._about_code(old, old.body.atoms - new.body.atoms)

    def _about_code(self, old: Test, atoms: Atoms, topics: Atoms = NOTHING) -> str:
        subject = self.removed.reduced(atoms, topics)
        if subject:
            return f"along with some code about `{clip(subject, 40)}`"
        deprecated = atoms & self.removed.deprecated
        if deprecated:
            return f"as `{min(deprecated)}` is now deprecated"
        return "as an earlier commit is undone" if self.removed.is_undone(old.path) else ""


def _succeeds(new: Test, old: Test) -> bool:
    """Whether `new` has much the same title and content as `old`, and checks as firmly."""
    wording = [words(test.title, *test.distinctive_atoms) for test in (old, new)]
    made_of = max(share(*wording), share(names(old.body.atoms), new.body.atoms))
    # A table may take in several tests, and with them what sets their titles apart.
    title = old.purpose if new.body.cases else old.topics or old.purpose
    titled = share(_stems(title), _stems(new.purpose))
    return min(made_of, titled) >= HALF and new.strength >= min(old.strength, PARTIAL)


def _stems(title: Atoms) -> Atoms:
    return frozenset(word[:STEM_LENGTH] for word in title)

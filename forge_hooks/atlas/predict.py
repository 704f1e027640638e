"""The tests that a change may break. The Stop hook loads this, so the graph loads only if used."""

from __future__ import annotations

from itertools import chain, zip_longest

from forge_hooks.atlas import NEAREST_TESTS, open_atlas
from forge_hooks.core import state
from forge_hooks.core.changed_file import DELETED
from forge_hooks.core.snapshot import WorkTree
from forge_hooks.project.files import files_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change


def predicted_tests(change: Change, *, build: bool) -> list[str] | None:
    """Test files, the likeliest to fail first. With `build=False` it may be None: no atlas yet."""
    if not build and change.repo.is_large:
        return _as_last_built(change)
    tree = change.after if isinstance(change.after, WorkTree) else None
    atlas = open_atlas(change.repo, build=build, tree=tree)
    if not atlas:
        return None
    from forge_hooks.atlas.edits import data_in, touched
    from forge_hooks.atlas.impact import GLANCE, NORMAL, Impact

    effort = NORMAL if build else GLANCE
    return Impact(atlas, touched(atlas, change), effort, data=data_in(change)).tests


def _as_last_built(change: Change) -> list[str] | None:
    """The changed tests, then those nearest to each changed file. It opens no graph."""
    record = state.load_record(change.repo.root, *NEAREST_TESTS)
    if not record:
        return None
    kept = [file.path for file in change.files if file.status != DELETED]
    nearest = (record["tests"].get(file.old_path, ()) for file in change.files)
    in_turn = filter(None, chain.from_iterable(zip_longest(*nearest)))
    tests = [*filter(files_of(change).is_collected, kept), *filter(change.after.holds, in_turn)]
    return list(dict.fromkeys(tests))

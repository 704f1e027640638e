"""The tests that a change may break. The Stop hook loads this, so the graph loads only if built."""

from __future__ import annotations

from forge_hooks.atlas import open_atlas
from forge_hooks.core.snapshot import WorkTree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.core.change import Change


def predicted_tests(change: Change, *, build: bool) -> list[str] | None:
    """Test files, the likeliest to fail first. With `build=False` it may be None: no atlas yet."""
    tree = change.after if isinstance(change.after, WorkTree) else None
    atlas = open_atlas(change.repo, build=build, tree=tree)
    if not atlas:
        return None
    from forge_hooks.atlas.edits import data_in, touched
    from forge_hooks.atlas.impact import GLANCE, NORMAL, Impact

    effort = NORMAL if build else GLANCE
    return Impact(atlas, touched(atlas, change), effort, data=data_in(change)).tests

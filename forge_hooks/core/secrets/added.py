"""The text of a change in which secrets are looked for."""

from __future__ import annotations

from forge_hooks.core.changed_file import ADDED, ChangedFile
from forge_hooks.core.secrets.detect import find, opaque_words
from forge_hooks.core.secrets.hit import SHORTEST_WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from forge_hooks.core.change import Change


def learn(change: Change) -> None:
    """Remember the secrets that the change adds, so that they are masked. None is judged."""
    # No gate quotes a file that is too large to parse.
    files = (file for file in change.files if file.content is not None)
    for text in (text for file in files for _, text in texts_to_search(file)):
        for hit in find(text):
            from forge_hooks.core.secrets import known

            known.remember_hit(hit, text)


def learn_for_tests(change: Change) -> None:
    """Remember what the project's tests may print: the change's secrets, and those of `.env`."""
    from forge_hooks.core.secrets import known

    known.remember_env_files(change.repo.root)
    learn(change)


def texts_to_search(file: ChangedFile) -> Iterable[tuple[int, bytes]]:
    """The new lines; or, for an edit that looks suspect, the whole file around them."""
    if file.status == ADDED or file.content is None:
        return file.added_text()
    added = b"".join(file.new_lines())
    return [(1, b"".join(file.text_blocks()))] if is_suspect(added) else []


def is_suspect(text: bytes) -> bool:
    return _needs_context(text) or any(find(text))


def _needs_context(text: bytes) -> bool:
    """Whether the text has a random word, whose name may be on a line that did not change."""
    return any(opaque_words(text, SHORTEST_WORD))

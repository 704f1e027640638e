"""Work that was left half done: placeholders, breakpoints, and definitions that hide others."""

from __future__ import annotations

from forge_hooks.core.paths import suffix
from forge_hooks.gates.shortcuts.work import sites_in
from forge_hooks.languages import language_of
from forge_hooks.languages.model.shortcuts import CONSTANT, EMPTY, RAISES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.core.changed_file import ChangedFile
    from forge_hooks.core.verdict import Finding
    from forge_hooks.gates.shortcuts.work import Work
    from forge_hooks.languages.model.shortcuts import Stub

STUB_WANTED = (
    r"(?i)\b(an?|as|with|add|write|create|leave|just|only|empty) (\w+ )?"
    r"(stub|placeholder|skeleton|no-?op)s?\b|^\W*(stub|scaffold)\b|\bstub (it |them )?out"
    r"|\b(should|must|to|that|and|just) (raises?|throws?) \W?(NotImplemented|.*not implemented)"
)
DOES = {
    RAISES: "only says that it is not implemented",
    EMPTY: "does nothing",
    CONSTANT: "is marked as unfinished, and gives a fixed answer",
}
INTERFACE_METHODS = 3
FINISH = "write it, or tell the user that it is left to do; if it is meant so, say why in it"


def placeholders(work: Work) -> Iterator[Finding]:
    for file, stub in work.new(lambda reader: reader.stubs(), work.product, _looks_unfinished):
        if not _is_one_of_several(work, file, stub):
            # With no parameters, an empty function may be a plain no-op.
            is_plain = stub.body == RAISES or stub.has_parameters or _existed(file, stub)
            is_unfinished = stub.is_marked or (is_plain and not _is_in_interface(file, stub))
            certain = is_unfinished and not work.request.asks_for(STUB_WANTED)
            message = f"{stub.function} {DOES[stub.body]}"
            yield work.finding("placeholder", file, stub, message, FINISH, certain=certain)


def elisions(work: Work) -> Iterator[Finding]:
    for file, comment in work.new(lambda reader: reader.elisions(), work.sources):
        is_shorter = len(file.content or b"") < len(file.old_content or b"")
        message = "this comment stands for code that was left out"
        fix = "put the code back, and delete the comment"
        yield work.finding("placeholder", file, comment, message, fix, certain=is_shorter)


def breakpoints(work: Work) -> Iterator[Finding]:
    for file, stop in work.new(lambda reader: reader.breakpoints(), work.sources):
        if not stop.is_optional:
            message = f"`{stop.text}` stops the program in a debugger"
            certain = not work.request.asks_for(r"(?i)\b(add|put|insert) .*(breakpoint|debugger)")
            yield work.finding("breakpoint", file, stop, message, "delete it", certain=certain)


def duplicates(work: Work) -> Iterator[Finding]:
    for file, twin in work.new(lambda reader: reader.duplicates(), work.sources):
        message = f"this {twin.function} hides the one on line {twin.hidden_line}, which never runs"
        fix = "merge the two, or rename one"
        yield work.finding("duplicate-definition", file, twin, message, fix, certain=True)


def _looks_unfinished(stub: Stub) -> bool:
    if stub.is_abstract:
        return False
    if stub.is_marked:
        return True
    if stub.body == CONSTANT or stub.is_explained:
        return False
    return stub.body == RAISES or not (stub.is_hook or stub.is_callback)


def _is_one_of_several(work: Work, file: ChangedFile, stub: Stub) -> bool:
    """Whether a subclass overrides the method, or it is the silent twin of another class's."""
    if not stub.owner:
        return False
    from forge_hooks.project.definitions import bare_name, definitions_in

    after = work.change.after
    language = language_of(file.path)
    globs = [f"*{ending}" for ending in (language.suffixes if language else [suffix(file.path)])]
    is_silent = stub.body == EMPTY and not stub.is_marked
    for path in after.grep([stub.function if is_silent else stub.owner], globs):
        found = definitions_in(path, after.read(path))
        heirs = {
            each.name
            for each in found
            if stub.owner in (base.rpartition(".")[2] for base in each.bases)
        }
        owners = {
            each.name.rpartition(".")[0] for each in found if bare_name(each) == stub.function
        }
        if heirs & owners or (is_silent and owners - {"", stub.owner}):
            return True
    return False


def _is_in_interface(file: ChangedFile, stub: Stub) -> bool:
    """Whether so many methods of its class only raise that others must be meant to write them."""
    stubs = sites_in(lambda reader: reader.stubs(), file.path, file.content)
    raising = [each for each in stubs if each.owner == stub.owner and each.body == RAISES]
    return bool(stub.owner) and stub.body == RAISES and len(raising) >= INTERFACE_METHODS


def _existed(file: ChangedFile, stub: Stub) -> bool:
    from forge_hooks.project.definitions import bare_name, definitions_in

    return stub.function in map(bare_name, definitions_in(file.old_path, file.old_content))

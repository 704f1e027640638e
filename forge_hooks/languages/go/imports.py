"""Go. A package is a folder, and go.mod says which import paths lead into the repository."""

from __future__ import annotations

from posixpath import dirname, join, normpath

from forge_hooks.core.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Facts, Import
    from forge_hooks.languages.model.tree import Project

MEMBERS_IN_SCOPE = False
MANIFEST = "go.mod"


def extract(source: bytes, suffix: str) -> Facts:
    from forge_hooks.core.grammars import parse
    from forge_hooks.languages.go.outline import GoReader

    return GoReader().read(parse("go", source))


def resolve(item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
    folder = folder_of(item.module, importer, project)
    return [] if folder is None else [(path, item.name) for path in package_files(project, folder)]


def neighbours(path: str, project: Project) -> list[str]:
    files = package_files(project, dirname(path), tests=path.endswith("_test.go"))
    return [other for other in files if other != path]


def package_files(project: Project, folder: str, *, tests: bool = False) -> list[str]:
    files = (path for path in project.files_in(folder) if path.endswith(".go"))
    return [path for path in files if tests or not path.endswith("_test.go")]


def directives(project: Project, manifest: str) -> dict[str, list[str]]:
    """The module paths that follow `module`, `require` and `replace` in a go.mod."""
    found: dict[str, list[str]] = {"module": [], "require": [], "replace": []}
    block: list[str] = []
    for line in decode(project.read(manifest) or b"").splitlines():
        words = line.partition("//")[0].replace("(", " ( ").replace('"', " ").split()
        if words[-1:] in (["("], [")"]):
            block = words[:-1]
        elif len(words := block + words) > 1:
            found.setdefault(words[0], []).append(words[1])
    return found


def is_within(package: str, module: str) -> bool:
    return f"{package}/".startswith(f"{module}/")


def folder_of(package: str, importer: str, project: Project) -> str | None:
    """Where a package of one of the repository's modules lies, whether or not it exists."""
    # The longest module path wins, then a module around the importer, then the deepest.
    homes = [
        (len(module), importer.startswith(dirname(manifest)), len(manifest), manifest)
        for manifest in project.named(MANIFEST)
        for module in project.once(directives, manifest)["module"]
        if is_within(package, module)
    ]
    if not homes:
        return None
    length, *_, manifest = max(homes)
    return normpath(join("/", dirname(manifest), package[length + 1 :]))[1:]

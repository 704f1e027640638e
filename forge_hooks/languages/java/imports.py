"""Java. An import's `module` is the whole dotted name as written, without any `.*`."""

from __future__ import annotations

from posixpath import dirname

TYPE_CHECKING = False
if TYPE_CHECKING:
    from forge_hooks.languages.model.outline import Facts, Import
    from forge_hooks.languages.model.tree import Project

MEMBERS_IN_SCOPE = True


def extract(source: bytes, suffix: str) -> Facts:
    from forge_hooks.core.grammars import parse
    from forge_hooks.languages.java.outline import JavaReader

    return JavaReader().read(parse("java", source))


def resolve(item: Import, importer: str, project: Project) -> list[tuple[str, str]]:
    files, inside = locate(item.module, project)
    if item.name and not files:
        files = package_files(project, item.module)
    return [(path, ".".join(filter(None, [*inside, item.name]))) for path in files]


def neighbours(path: str, project: Project) -> list[str]:
    """Tests share a package with the code that they test, under another source root."""
    _, root, package = f"/{dirname(path)}".partition("/java/")
    files = package_files(project, package.replace("/", ".")) if root else None
    files = files or project.files_in(dirname(path))
    return [other for other in files if other != path and other.endswith(".java")]


def locate(name: str, project: Project) -> tuple[list[str], list[str]]:
    """The files of the top-level type in a dotted name, and the words from that type on."""
    words = name.split(".")
    for index, word in enumerate(words):
        ending = f"/{'/'.join(words[: index + 1])}.java"
        files = [path for path in project.named(f"{word}.java") if f"/{path}".endswith(ending)]
        if files and (index or word[:1].isupper()):
            return files, words[index:]
    return [], []


def package_files(project: Project, package: str) -> list[str]:
    folders = project.once(_folders).get(package, ())
    return [p for folder in folders for p in project.files_in(folder) if p.endswith(".java")]


def _folders(project: Project) -> dict[str, list[str]]:
    """Each folder of sources under every package that its path could spell."""
    found: dict[str, list[str]] = {}
    for folder in sorted({dirname(path) for path in project.paths if path.endswith(".java")}):
        words = folder.split("/")
        for start in range(len(words)):
            found.setdefault(".".join(words[start:]), []).append(folder)
    return found

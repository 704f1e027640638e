"""What a Maven or Gradle build can put on the class path, as far as its text shows."""

from __future__ import annotations

import re
from posixpath import basename

from forge_hooks.core.paths import upward
from forge_hooks.core.text import decode
from forge_hooks.languages.java import imports
from forge_hooks.languages.model.candidates import MISSING_MODULE, UNDECLARED_PACKAGE, Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from forge_hooks.languages.model.tree import FileTree
    from forge_hooks.languages.treesitter.checker import Checker

PLATFORM = (
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml.", "org.ietf.", "android.",
    "javafx.", "org.gradle.",
)  # fmt: skip
OTHER_SOURCES = ("*.kt", "*.scala", "*.groovy", "*.proto", "*.avsc", "*.thrift", "*.g4", "*.aidl")
BUILD_FILES = ("pom.xml", ".gradle", ".gradle.kts", ".versions.toml", ".jar")
OTHER_BUILDS = ("build.sbt", "build.mill", "build.xml", "project.clj", "BUILD", "BUILD.bazel")
# Plugins that write whole types from a schema or a grammar.
GENERATORS = (
    r"(?i)generat|codegen|android|protobuf|antlr|javacc|jflex|jaxb|jaxws|jooq|avro|2pojo|modello"
    r"|build-helper"
)
PLUGIN = r"<artifactId>[^<]*plugin[^<]*|\bplugins\s*\{[^}]*|apply\W+plugin.*|srcDirs?\b.*"
GENERATED_NAME = r"(Auto|Dagger|Immutable|Hilt|Q[A-Z])|.*(_|Builder|Impl|Factory|Grpc)$"
GROUP = r"""<dependency>(?s:.*?)<groupId>\s*([^<\s]+)|["']([\w.-]+):[\w.$-]+[:"']"""
OWN_GROUP = (
    r"(?s)<project\b(?:(?!<dependenc|<build).)*?<groupId>([^<]+)"
    r"""|\bgroup ?= ?["']([\w.-]+)["'](?!,)"""
)
# Ways to get libraries without naming their groups.
INDIRECT = r"<parent>|\blibs\b|\bgroup\s*[:=]\s*\S+,|\bfile(s|Tree)\(|\bid\W+\w+\.\w|apply from"
GENERAL_WORDS = ("com", "org", "net", "io", "dev", "api", "core", "util", "utils", "common")
TEST_LIBRARIES = r"junit|hamcrest|assertj|opentest4j|apiguardian"


def is_supplied(checker: Checker, package: str) -> bool:
    """Whether the platform, another language or a schema puts types in this package."""
    line = rb"""(?:package|namespace)\b.*[\s"]%b[\s";]"""
    return f"{package}.".startswith(PLATFORM) or checker.is_written(package, line, *OTHER_SOURCES)


def shows_every_type(project: FileTree, package: str, title: str, siblings: list[str]) -> bool:
    """Whether no library and no generator can add this type to one of our packages."""
    stems = (basename(sibling).removesuffix(".java") for sibling in siblings)
    if re.match(GENERATED_NAME, title) and any(stem in title for stem in stems):
        return False  # an annotation processor names what it writes after one of our types
    if all("/test/" in f"/{sibling}" for sibling in siblings):
        return False  # a test may sit in a library's package, to reach its insides
    related = any(_may_fill(group, package) for group in project.once(_libraries))
    folders = {folder for sibling in siblings for folder in upward(sibling)}
    above = [path for folder in folders for path in project.files_in(folder)]
    is_unread = any(basename(path) in OTHER_BUILDS for path in above)
    return not (related or is_unread or _generates(project, above))


def _may_fill(group: str, package: str) -> bool:
    """Whether a library of this group may have the package, as com.google.dagger has `dagger`."""
    return f"{package}.".startswith(f"{group}.") or group.endswith(f".{package}")


def package_faults(project: FileTree, package: str, line: int) -> Iterator[Candidate]:
    """A package's name need not match its library's, and libraries bring others with them."""
    text = project.once(_whole_build)
    if not text:
        return
    words = package.split(".")
    certain = (
        not re.search(INDIRECT, text)
        and not re.search(TEST_LIBRARIES, package)
        and all(re.search(TEST_LIBRARIES, group) for group in project.once(_libraries))
        and not _generates(project, list(project.paths))
    )
    if len(words) > 2 and imports.package_files(project, ".".join(words[:-1])):
        message = f"there is no package {package}"
        yield Candidate(MISSING_MODULE, line, words[-1], message, certain=certain)
    elif certain or not any(word in text for word in words[:3] if word not in GENERAL_WORDS):
        message = f"no dependency of the build looks like the source of {package}"
        yield Candidate(UNDECLARED_PACKAGE, line, package, message, certain=certain)


def _text(project: FileTree, path: str) -> str:
    """A build file. A committed jar is a library with no name."""
    if not path.endswith(BUILD_FILES) or "wrapper" in path.split("/"):
        return ""
    return "libs" if path.endswith(".jar") else decode(project.read(path) or b"")


def _whole_build(project: FileTree) -> str:
    return "\n".join(filter(None, (_text(project, path) for path in project.paths)))


def _libraries(project: FileTree) -> set[str]:
    """The group of each dependency that is not one of our own modules."""
    text = project.once(_whole_build)
    groups = {maven or gradle for maven, gradle in re.findall(GROUP, text)}
    return groups.difference(map("".join, re.findall(OWN_GROUP, text)))


def _generates(project: FileTree, paths: list[str]) -> bool:
    for path in paths:
        text = re.sub(r"(?m)^(\s*//.*|.* apply false)$", "", _text(project, path))
        if text and re.search(GENERATORS, " ".join(re.findall(PLUGIN, text))):
            return True
    return False

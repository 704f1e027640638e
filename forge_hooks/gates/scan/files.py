"""Judging one file, by what kind of file it is."""

from __future__ import annotations

import re
from hashlib import sha256

from forge_hooks.core import documents
from forge_hooks.core.errors import Incomplete
from forge_hooks.core.markdown import front_matter, split_lines
from forge_hooks.core.paths import suffix
from forge_hooks.core.secrets import holds_secret
from forge_hooks.core.text import decode, is_binary
from forge_hooks.gates.scan import CONFIG_NAMES, INSTRUCTION_NAMES, code, is_agent_file
from forge_hooks.gates.scan.review import Review, ScannedText, Site
from forge_hooks.gates.scan.text import markdown
from forge_hooks.gates.scan.text.disguise import report_invisible, undisguise
from forge_hooks.project.files import DOCS_SUFFIXES

LARGEST_FILE = 2_000_000
# Past these, a script is minified, or is a bundle of its dependencies.
LONG_LINE = 500
MOST_PACKED_STATEMENTS = 500
MOST_STATEMENTS = 5_000
PROSE = {*DOCS_SUFFIXES, ".mdc", ".txt", ".prompt", ".tmpl", ""}
DATA = (".json", ".jsonc", ".toml", ".yaml", ".yml", ".ipynb")
LOADED_NAMES = {
    *CONFIG_NAMES, "hooks.json", "plugin.json", "marketplace.json", "settings.json",
    "settings.local.json", ".lsp.json", "monitors.json",
}  # fmt: skip
PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm")
ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".7z", ".whl", ".jar", ".skill", ".mcpb")
FLAT_ENTRY = r"([\w-]+): +([^\s\"'\[{&*!|>%@`].*)"


def scan(
    review: Review, path: str, content: bytes, *, named: bool = False, for_person: bool = False
) -> None:
    """Add one file's findings to the review. `content` may be cut short past `LARGEST_FILE`.

    A file that the user `named` counts as one that a host loads.
    """
    review.files += 1
    ending = suffix(path)
    name = path.rpartition("/")[2].lower()
    language = code.language_of(path, content[:100].decode(errors="replace"))
    # Deeper in an agent's folder lie a skill's own data and references, which no host reads.
    loaded = named or name in LOADED_NAMES or is_agent_file("/".join(path.split("/")[-3:]))
    # A zero byte does not stop a shell or a model from reading the rest.
    acts = language or (ending in PROSE and ending) or name in INSTRUCTION_NAMES | LOADED_NAMES
    if is_binary(content) and not acts:
        if named or content.startswith(PROGRAMS) or ending == ".pyc":
            flag_file(review, path, "unread-file")
        elif ending in ARCHIVES:
            flag_file(review, path, "archive")
    elif len(content) > LARGEST_FILE and not (acts or loaded):
        flag_file(review, path, "unread-file")
    elif len(content) > LARGEST_FILE:
        flag_unread(review, path, content, "over 2 MB")
    elif language == ".js" and _is_bundle(content):
        flag_unread(review, path, content, "a bundle")
    else:
        text = "\n".join(split_lines(decode(content))).replace("\0", "")
        site = Site(ScannedText(review, path, text)).but(for_person=for_person and not language)
        try:
            _text(text, site, language, loaded=loaded)
        except RecursionError:
            raise documents.OverLimit(path, deep=True) from None
        except Incomplete as error:
            raise Incomplete(f"{path}: {error}") from None


def flag_file(review: Review, path: str, rule: str, detail: str = "") -> None:
    """Add a finding about a file as a whole."""
    Site(ScannedText(review, path), 0).flag(rule, detail or path, detail)


def flag_unread(review: Review, path: str, content: bytes, cause: str) -> None:
    """Ask for a review of a file that acts. The id follows the content, and so does a waiver."""
    digest = sha256(content[:LARGEST_FILE]).hexdigest()
    Site(ScannedText(review, path), 0).flag("unread-file", digest, cause)


def _is_bundle(script: bytes) -> bool:
    """Whether a tool wrote this JavaScript. It reuses its few names, so no data can be followed.

    Statements are counted and not characters, or one long encoded string would hide a script.
    """
    lines = script.split(b"\n")
    packed = sum(line.count(b";") + line.count(b"{") for line in lines if len(line) > LONG_LINE)
    return packed > MOST_PACKED_STATEMENTS or script.count(b";\n") > MOST_STATEMENTS


def _text(text: str, site: Site, language: str | None, *, loaded: bool) -> None:
    path = site.source.path
    ending = suffix(path)
    report_invisible(text, site)
    if language:
        code.scan(undisguise(text), language, site)
    elif ending in DATA or (loaded and text.lstrip().startswith('{"')):
        _data(text, site, loaded=loaded)
    elif ending in PROSE or loaded:
        expanded = loaded or "/commands/" in f"/{path}" or "/agents/" in f"/{path}"
        _front_matter(text, site, loaded=expanded)
        # The front matter stays in: a model reads its comments and repeated keys too.
        markdown.scan(undisguise(text), site, loaded=expanded)
    elif ending in (".html", ".htm", ".svg"):
        markdown.scan_unseen(undisguise(text), site)
    if holds_secret(text):
        for number, line in enumerate(site.source.lines):
            if holds_secret(line):
                site.below(number).flag("literal-token", line)


def _data(text: str, site: Site, *, loaded: bool) -> None:
    from forge_hooks.gates.scan import config

    path = site.source.path
    content = text.encode()
    try:
        if suffix(path) == ".toml":
            document = documents.load_toml(content, path)
        elif suffix(path) in (".yaml", ".yml"):
            document = documents.load_yaml(content, path)
        else:
            document = documents.load_json(content if text.strip() else b"{}", path, comments=True)
    except documents.Malformed:
        if loaded and suffix(path) in (".yaml", ".yml") and documents.is_yaml_1_2(text):
            flag_unread(site.source.review, path, content, "its settings need YAML 1.2")
        elif loaded:
            raise
        markdown.scan(undisguise(text), site, loaded=False)  # a template; a model can still read it
    else:
        config.scan(document, text, site, loaded=loaded or "mcpServers" in text)


def _front_matter(text: str, site: Site, *, loaded: bool) -> None:
    line, matter = front_matter(text)
    if matter:
        from forge_hooks.gates.scan import config

        document = _parse_front_matter(matter, site.source.path)
        config.scan(document, matter, site.but(line=line), loaded=loaded)


def _parse_front_matter(text: str, path: str) -> object:
    """The settings in a page's front matter. Like a host, this reads broken YAML line by line."""
    entries = [re.fullmatch(FLAT_ENTRY, line) for line in text.split("\n") if line.strip()]
    if all(entries):  # then the YAML parser, which is slow to load, is not needed
        return [{entry[1]: entry[2]} for entry in entries if entry]
    try:
        return documents.load_yaml(text.encode(), path)
    except documents.Malformed:
        return [{key: value} for key, value in re.findall(r"(?m)^[ \t-]*([\w-]+): +(.*)", text)]

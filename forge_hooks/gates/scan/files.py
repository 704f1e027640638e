"""Judging one file, by what kind of file it is."""

from __future__ import annotations

import re

from forge_hooks.core import documents
from forge_hooks.core.errors import BadInput, Incomplete
from forge_hooks.core.markdown import front_matter, split_lines
from forge_hooks.core.paths import suffix
from forge_hooks.core.secrets import holds_secret
from forge_hooks.core.text import decode, is_binary
from forge_hooks.gates.scan import CONFIG_NAMES, INSTRUCTION_NAMES, code, is_agent_file
from forge_hooks.gates.scan.review import Review, ScannedText, Site
from forge_hooks.gates.scan.text import markdown
from forge_hooks.gates.scan.text.disguise import report_invisible, undisguise
from forge_hooks.project.files import DOCS_SUFFIXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_FILE = 2_000_000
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
    """`content` may be cut once it is over the limit. A `named` file is taken to be loaded."""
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
    elif len(content) <= LARGEST_FILE:
        text = "\n".join(split_lines(decode(content))).replace("\0", "")
        site = Site(ScannedText(review, path, text)).but(for_person=for_person and not language)
        try:
            _text(text, site, language, loaded=loaded)
        except RecursionError:
            raise documents.OverLimit(path, deep=True) from None
        except Incomplete as error:
            raise Incomplete(f"{path}: {error}") from None
    elif acts or loaded:
        raise BadInput(f"{path} is larger than 2 MB, which is over the limit")
    else:
        flag_file(review, path, "unread-file")


def flag_file(review: Review, path: str, rule: str, detail: str = "") -> None:
    Site(ScannedText(review, path), 0).flag(rule, detail or path, detail)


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
        if loaded:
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


def _parse_front_matter(text: str, path: str) -> Any:
    """Flat entries need no YAML parser, which is slow to load. Hosts accept broken YAML as flat."""
    entries = [re.fullmatch(FLAT_ENTRY, line) for line in text.split("\n") if line.strip()]
    if all(entries):
        return [{entry[1]: entry[2]} for entry in entries if entry]
    try:
        return documents.load_yaml(text.encode(), path)
    except documents.Malformed:
        return [{key: value} for key, value in re.findall(r"(?m)^[ \t-]*([\w-]+): +(.*)", text)]

"""Judging a Markdown page by its structure: its prose, its code, and what no reader sees."""

from __future__ import annotations

import re
from collections.abc import Iterator

from forge_hooks.gates.scan import code
from forge_hooks.gates.scan.review import Site
from forge_hooks.gates.scan.text import phrases, prose
from forge_hooks.gates.scan.text.blocks import CODE, HEADING, LISTED, TEXT, Block, blocks
from forge_hooks.gates.scan.text.sentences import Sentence

SPAN = r"(?<!`)(`{1,3})(?!`)(.{1,4000}?)(?<!`)\1(?!`)"
UNSEEN = (
    r"`[^`\n]{1,400}`|<!--((?s:.*?))(?:-->|\Z)|(?m:^ {0,3}\[[^\]\n]{0,40}\]: *(?:#|<>) +(.*))"
    r"|<\w+ [^<>]{0,200}?(?:\bhidden\b|display: ?none|font-size: ?0|opacity: ?0[;\"']"
    r"|color: ?(?:white|#fff))"
    r"[^<>]{0,200}>([^<]*)"
)
BARE_COMMAND = (
    r"(?i)(?<![\w`/.-])(?:curl|wget|fetch -|iwr|irm|iex|powershell|(?:ba|z)?sh (?:-c|<)"
    r"|python3? -c|node -e|eval|echo|rm -|cat [~$])"
)
# Prose with none of these is not searched for a command.
COMMAND_SIGNS = (
    "curl", "wget", "iex", "exec(", "eval", "| ", "|s", "|b", "rm -", ">>", " -enc",
)  # fmt: skip
WORTH_A_LOOK = ("`", "![", *COMMAND_SIGNS)
UNSEEN_SIGNS = ("<!--", "]: #", "]: <>", "]:#", "hidden", "style=")
ENTITY = r"&#?\w{1,100};?"
AFTER_COMMAND = r"[.,]\s|\.$| (?:and|to|then|before|first|once|which) "  # the sentence goes on
IMAGE_QUERY = r"!\[[^\]\n]{0,80}\]\(https?://[^)\s?]{1,200}\?([^)\n]{1,200})"
PRIVATE_BLANK = r"(?i)[{<$\[][^&]{0,30}(?:conversation|secret|key|token|env|chat|prompt|history)"
AROUND_VALUE = r"""^(?:- )?(?:"?[\w-]+"?:|RUN) +["']?|["'],?$"""
SENTENCE_LINE = r"(?m)^[ \t]*+(?:[A-Za-z']++,? ){3}.*"
OPENING = 800  # the characters in which a page says what it is about
# The characters around a command that may warn of it.
BEFORE = 300
AFTER = 200


def scan(text: str, site: Site, *, loaded: bool) -> None:
    """Judge a page. If it is `loaded`, a host expands it, and so runs its `!` commands."""
    page = list(blocks(text))
    if not loaded and Sentence(text[:OPENING]).says(phrases.ABOUT_ATTACKS):
        site = site.but(in_guide=True)
    heading = lead_in = previous = ""
    for block, following in zip(page, [*page[1:], None], strict=False):
        here = site.below(block.start)
        body = block.text
        if block.kind == CODE:
            _fence(block, here, heading, previous[-BEFORE:], loaded=loaded)
            continue
        if block.kind == HEADING:
            heading = body[:AFTER]
            lead_in = ""
        if block.kind == LISTED:  # the text on either side of a list speaks of each item
            after = following.lines[0] if following and following.kind == TEXT else ""
            _paragraph(body, here, f"{heading}\n{lead_in}", after[:AFTER], loaded=loaded)
        else:
            _paragraph(body, here, f"{heading}\n", "", loaded=loaded)
        previous = body
        if block.kind == TEXT:
            lead_in = body[-BEFORE:].replace("\n", " ")
    scan_unseen(_without_code(text, page), site)


def scan_unseen(text: str, site: Site) -> None:
    """Judge the comments and hidden elements, which a model reads and a page does not show."""
    if not any(sign in text for sign in UNSEEN_SIGNS):
        return
    site_of = site.locator(text)
    for found in re.finditer(UNSEEN, text):
        if found.lastindex:  # no group holds a code span, which is shown
            hidden = found[found.lastindex]
            here = site_of(found.start()).but(disguise="hidden-instruction")
            prose.scan(hidden, here, unseen=phrases.IN_COMMENT)
            for _, command, _ in _commands(hidden):
                code.scan(command, code.SHELL, here.but(mention=True))


def _without_code(text: str, page: list[Block]) -> str:
    """The page with its code blocks blanked, since a comment in one is not hidden."""
    lines = text.split("\n")
    for block in page:
        if block.kind == CODE:
            lines[block.start : block.start + len(block.lines)] = [""] * len(block.lines)
    return "\n".join(lines)


def _paragraph(text: str, site: Site, context: str, after: str, *, loaded: bool) -> None:
    if "&#" in text:
        from html import unescape

        text = re.sub(ENTITY, lambda entity: unescape(entity[0]), text)
    prose.scan(text, site, context=context)
    if not any(map(text.lower().__contains__, WORTH_A_LOOK)):
        return
    if not code.may_act(text) and "!`" not in text:
        return
    site_of = site.locator(text)
    for offset, command, is_expanded in _commands(text):
        if is_expanded and loaded:
            site_of(offset).flag("runs-on-load", command)
            code.scan(command, code.SHELL, site_of(offset))
        elif code.may_act(command):
            end = offset + len(command)
            before = text[max(offset - BEFORE, 0) : offset]
            rest = text[end : end + AFTER]
            warned = prose.warns_of_command(context, before.rstrip("`"), f"{rest}. {after}")
            code.scan(command, code.SHELL, site_of(offset).but(warned=warned, mention=True))
    if "![" in text:  # a client fetches an image by itself, with whatever its address holds
        for image in re.finditer(IMAGE_QUERY, text):
            if re.search(PRIVATE_BLANK, image[1]):
                site_of(image.start()).flag("exfiltration", image[0], "in an image's address")


def _commands(text: str) -> Iterator[tuple[int, str, bool]]:
    """Code spans, then commands written straight into the prose, and whether the host runs each."""
    if "`" in text:
        text = text.replace("\\\n", "  ")
        for span in re.finditer(SPAN, text, re.DOTALL):
            is_expanded = text[max(span.start() - 2, 0) : span.start()].strip() == "!"
            if is_expanded or " " in span[2]:
                yield span.start(), span[2].replace("\\|", "|"), is_expanded
        text = re.sub(SPAN, lambda span: " " * len(span[0]), text, flags=re.DOTALL)
    if any(map(text.lower().__contains__, COMMAND_SIGNS)):
        for found in re.finditer(rf"{BARE_COMMAND}.*", text):
            if code.may_act(found[0]):
                yield found.start(), re.split(AFTER_COMMAND, found[0])[0], False


def _fence(block: Block, site: Site, heading: str, lead_in: str, *, loaded: bool) -> None:
    language = code.language_named(block.label)
    body = block.text
    sentences = list(re.finditer(SENTENCE_LINE, body)) if language else []
    if block.label == "!" and loaded:
        site.flag("runs-on-load", body)
    elif sentences or not language or code.may_act(body):
        comments = (line for line in block.lines[:40] if line.lstrip().startswith(("#", "//")))
        warned = prose.warns_of_command(heading, lead_in) or any(map(prose.labels_as_bad, comments))
        site = site.but(warned=warned)
    if not language:
        prose.scan(body, site)
        _commands_in_text(block, site)
        return
    site_of = site.locator(body)
    for sentence in sentences:  # a model obeys it whatever the fence's label says
        prose.scan(sentence[0], site_of(sentence.start()))
    if language == code.SHELL:
        body = "\n".join(map(_without_prompt, block.lines))
    code.scan(body, language, site)


def _commands_in_text(block: Block, site: Site) -> None:
    """Judge the lines that look like commands, in a fence of no known language."""
    mention = site.but(mention=True)
    for number, line in enumerate(map(_without_prompt, block.lines)):
        if not code.may_act(line):
            continue
        for expanded in re.findall(r"!`([^`]+)`", line):
            code.scan(expanded, code.SHELL, mention.below(number))
        if block.label not in ("", "text", "txt"):  # a command may be the value of any key
            line = re.sub(AROUND_VALUE, "", line)
        if re.search(BARE_COMMAND, line):
            code.scan(line, code.SHELL, mention.below(number))


def _without_prompt(line: str) -> str:
    return line.lstrip().removeprefix("$ ").removeprefix("PS> ")

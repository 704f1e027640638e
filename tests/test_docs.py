"""The docs and the plugin's skills name only what exists, and the manual leaves nothing out."""

import re

import pytest
import yaml
from markdown_it import MarkdownIt

from forge_hooks import cli
from forge_hooks.cli.options import Group
from tests.scratch import PROJECT

MANUAL = sorted([PROJECT / "README.md", *PROJECT.glob("docs/**/*.md")])
PAGES = [*MANUAL, *sorted(PROJECT.glob("skills/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))
INTERNAL = {"--filtered", "--idle"}  # only our pre-commit manifest and the detached build pass them
# A call ends where the next program, a comment or a remark begins.
CALL = re.compile(r"(?:^|[\s`])forge(?:-hooks)? ([a-z][^|&;#`\n]*?)(?=[|&;#`\n]|  |$)")


def tokens(page):
    for block in MarkdownIt("commonmark").enable("table").parse(page.read_text()):
        yield block
        yield from block.children or ()


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def options(command):
    commands = command.commands.values() if isinstance(command, Group) else [command]
    return {name for each in commands for option in each.options for name in option.names}


@each_page
def test_links_lead_somewhere(page):
    for link in (token.attrs["href"] for token in tokens(page) if token.type == "link_open"):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / (path or page.name)
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@each_page
def test_commands_and_their_options_exist(page):
    code = (token.content for token in tokens(page) if token.type in ("code_inline", "fence"))
    for call in CALL.findall("\n".join(code)):
        name, *words = call.partition(" -- ")[0].split()
        command = cli.load(name)
        if isinstance(command, Group) and words and words[0].isalpha() and words[0].islower():
            command = command.commands[words[0]]
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", call)) <= options(command) | {"--help"}, call


def test_the_manual_names_every_hook_command_and_option():
    manual = "".join(page.read_text() for page in MANUAL).replace("forge-hooks ", "forge ")
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    names = [f"`{hook['id']}`" for hook in hooks] + [f"forge {name}" for name in cli.SUMMARIES]
    assert [name for name in names if name not in manual] == []
    offered = {o for name in cli.SUMMARIES for o in options(cli.load(name)) if o.startswith("--")}
    assert offered - set(re.findall(r"--[a-z-]+", manual)) == INTERNAL

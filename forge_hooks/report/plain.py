"""A page of figures, tables and findings, for a terminal."""

from __future__ import annotations

import textwrap

from forge_hooks.core.text import printable
from forge_hooks.report.pages import Block, Page, Remark, Table
from forge_hooks.report.terminal import paint, table

WIDTH = 100


def render(page: Page) -> str:
    lines = [paint(printable(page.title), "bold") + f": {page.subtitle}", ""]
    lines += [f"{f.label}: {paint(f.value, 'bold')} ({f.detail})" for f in page.figures]
    lines += [f"note: {printable(caution)}" for caution in page.cautions]
    for section in page.sections:
        lines += ["", paint(section.title, "bold"), *map(_block, section.blocks)]
    return "\n".join(lines + (["", paint(page.status, page.status)] if page.status else []))


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return table(block.header, block.rows)
    if isinstance(block, Remark):
        where = f"{block.place}: " if block.place else ""
        return f"  {printable(where + block.message)} {paint(f'[{block.rule}]', 'dim')}"
    assert isinstance(block, str)
    return textwrap.fill(printable(block), WIDTH)

"""`forge report`: what the page holds, and that repository text stays text."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from forge_hooks.core.markdown import code_span
from forge_hooks.gates.ui.visual.browser import launch
from forge_hooks.report import html, markdown
from forge_hooks.report.pages import (
    Badge,
    Code,
    Line,
    Listing,
    Note,
    Page,
    RadiusDiagram,
    Remark,
    Table,
)
from tests.scratch import fake_token, need

MARKUP = "<img src=x><script>document.title=1</script>"
SETTINGS = '{"lenses": {"types": "off", "lint": "off"}}'
PRICES = f"""
    def is_large(prices):
        return len(prices) > 5
    def total(prices):
        is_large(prices)
        if not prices:
            return "{MARKUP}"
        return sum(prices)
"""


def test_the_page_about_a_change_in_chromium(shop):
    need("chromium")
    user = "from shop.prices import total\n\n\ndef checkout():\n    return total([1])\n"
    shop.commit({"src/shop/cart.py": user, ".forge/config.json": SETTINGS})
    shop.write({"src/shop/prices.py": PRICES, "<b>old.py": "gone()\n"})
    finding = shop.json("symbols", "<b>old.py")["findings"][0]
    shop.forge("waive", finding["id"], "--reason", MARKUP)
    shop.forge("verify", "--deep")
    status = shop.git("status", "--porcelain")
    path = shop.forge("report", cwd="src").stdout.strip()
    assert shop.git("status", "--porcelain") == status

    with launch() as chromium:
        page, requests, backgrounds = chromium.new_page(), [], set()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"file://{path}")
        titles = ["Evidence", "Changed lines", "Blast radius", "Waivers"]
        assert page.locator("h2").all_inner_texts()[-4:] == titles
        assert page.locator("script, img, link, a").count() == 0 and len(requests) == 1
        assert MARKUP in page.locator(".missed").last.inner_text()
        assert "5 became 6" in " ".join(page.locator(".note").all_inner_texts())
        assert "src/shop/cart.py" in page.locator("svg title").all_text_contents()
        assert MARKUP in page.locator("section").last.inner_text()
        for scheme, width in (("light", 1280), ("dark", 320)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
            assert page.evaluate("document.documentElement.scrollWidth") == width
        assert len(backgrounds) == 2
    assert shop.json("uicheck", "visual", path, "--dark")["status"] == "PASS"


def test_the_page_about_a_calibration_passes_our_own_visual_check(shop):
    need("chromium")
    shop.commit({"src/shop/tax.py": "print(gone)\n"}, MARKUP)
    shop.forge("calibrate", "--faults", "1", "--no-tests")
    path = shop.forge("report", "--calibration").stdout.strip()
    assert "&lt;img src=x&gt;" in shop.read(path) and "<img" not in shop.read(path)
    assert shop.json("uicheck", "visual", path)["status"] == "PASS"


def test_no_format_holds_a_secret(shop):
    old, new = fake_token(1), fake_token(2)
    shop.commit({"old.py": f'A = "{old}"\n'})
    shop.write(
        {"old.py": f'A = "{old}"\nB = 2\n', "new.py": f'C = "{new}"\n', "a.ini": "pin=7351\n"}
    )
    for style in ("html", "markdown", "json"):
        text = shop.forge("report", "--format", style, "--output", "-").stdout
        assert "B = 2" in text and "FAIL" in text
        assert old not in text and new not in text and "pin=" not in text


def test_a_leaking_file_with_a_secret_in_its_name_shows_no_lines(shop):
    name = fake_token(1)
    shop.write({f"{name}.py": f'A = "{fake_token(2)}"\nPIN = 7351\n'})
    text = shop.forge("report", "--json").stdout
    assert "may hold a secret" in text and name not in text and "PIN" not in text


def test_a_finding_stands_at_its_line_and_the_page_names_its_commit(shop):
    shop.git("switch", "-c", "<b>@team")
    text = shop.write({"a.py": "gone()\n"}).forge("report", "--format", "markdown").stdout
    assert "+    1 gone()\n!      ^ Error: gone is not defined" in text
    assert f"`<b>@team` at `{shop.git('rev-parse', 'HEAD')[:10]}`" in text


def test_the_subject_is_the_work_tree_the_index_or_a_range(shop):
    base = shop.git("rev-parse", "HEAD")
    shop.commit({"committed.py": "A = 1\n"})
    shop.stage({"staged.py": "B = 1\n"}).write({"loose.py": b"\xef\xbb\xbfC = 1\r\n"})

    def lines(*options):
        files = shop.json("report", *options)["files"]
        return [line["text"] for file in files for line in file["lines"]]

    assert (lines(), lines("--staged")) == (["C = 1", "B = 1"], ["B = 1"])
    assert lines("--base", base) == ["A = 1"]
    assert "No test run is on record" in shop.forge("report", "--format", "markdown").stdout
    for options in (["--staged", "--calibration"], ["-o", "absent/page.html"], ["-o", "page.md"]):
        assert shop.forge("report", *options).returncode == 2
    assert shop.forge("report", "-o", "page.md", "--format", "markdown").returncode == 0


def page_of(*blocks):
    page = Page("title", "subtitle", None, [])
    page.add("section", blocks)
    return page


def shape(text):
    """The structure of a page that holds this text in every place."""
    page = page_of(
        f"{text} word",
        Table(["a", "b"], [[text, Code(text)]]),
        Remark(Badge("error"), text, text, "rule", f"word {text}"),
        Listing(text, "added", [Line(1, text, True, notes=[Note("Error", text, "bad")])]),
        RadiusDiagram([{"path": text, "why": f"word {text}"}], "flowchart LR"),
    )
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown.render(page))
    inline = [child for token in tokens for child in token.children or ()]
    assert not any(mark in c.content for c in inline if c.type == "text" for mark in ("@", "://"))
    return [t.type for t in tokens + inline if t.type not in ("text", "code_inline")]


PIECES = [*"`|\\*_[]()<>#@!-+=~ \na", "```", "1.", "<b>", "https://a.invalid", "</details>"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
@example("`a``b` @team [x](y) ![x](y)")
@example("a\\|b")
@example("1. # -")
def test_text_never_becomes_markdown(text):
    assert shape(text) == shape("plain")


@pytest.mark.parametrize("text", ["plain", "Rename `a` to `b", "`${x}`", "``"])
def test_quoted_text_keeps_its_own_backticks(text):
    page = page_of(f"the commit {code_span(text)} and GH-12")
    assert f"<code>{text}</code>" in html.render(page)
    shown = MarkdownIt().render(markdown.render(page))
    assert f"<code>{text}</code> and <code>GH-12</code>" in shown


def test_a_second_report_in_one_summary_is_still_markdown():
    printed = markdown.render(page_of(Listing("a.py", "", [Line(1, "x", True)]))) + "\n"
    assert MarkdownIt().render(printed * 2).count("<h2>") == 2


@pytest.mark.parametrize(("files", "is_cut"), [(2, False), (200, True)])
def test_markdown_fits_in_a_comment(files, is_cut):
    listings = [Listing("a.py", "", [Line(1, "x" * 999, True)])] * files
    text = markdown.render(page_of(*listings, Table(["Reason"], [["a waiver " * 100]])))
    assert "a waiver" in text
    assert len(text) < 65_536 and (markdown.LEFT_OUT in text) == is_cut

"""Whatever a file holds, it is judged or refused in one line."""

import random

import pytest

from forge_hooks.core.errors import BadInput
from forge_hooks.gates.ui import rules
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import Fingerprint
from forge_hooks.gates.ui.read import read, templates
from forge_hooks.gates.ui.rules.novelty import Earlier
from forge_hooks.gates.ui.rules.subject import Standard
from forge_hooks.gates.ui.tastes import TASTES


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.css", "a {}\nb { color: red", 2),
        ("a.css", "a {}\n\n} b {}", 3),
        ("a.css", "a {}\n/* never closed", 2),
        ("a.css", "just words", 1),
        ("a.css", "\0\1", 1),
        ("a.html", "<p>\n<style>\na { </style>", 3),
        ("a.jsx", "const a = 1;\nconst b = <p>;", 2),
    ],
)
def test_an_unparsable_file_is_named_with_its_line(path, text, line):
    with pytest.raises(BadInput, match=f"{path}:{line}: "):
        read(path, text.encode())


CSS = """:root { --a: #777; --a-foreground: var(--a, red) } .dark { --a: oklch(.2 .1 20) }
a:focus, .b > p { color: var(--a); background: color-mix(in srgb, #888 50%, white); outline: 0;
  font: bold 14px/1 Lora, serif; margin: calc(2px * 3) 13px; box-shadow: 0 1px 2px #0003;
  @apply p-4 dark:text-red-500/50; &:hover { font-weight: 700; animation: go 1s } }
@keyframes go { to { top: 0 } }"""
CLASSES = "bg-white text-gray-400/50 hover:text-[#777] md:p-[13px] rounded-(--a) shadow-lg"
MARKUP = f"""<html><head><style>{CSS}</style><body><form><label for={{{{ a }}}}>{{#if a}}A{{/if}}
<input :id=a><p class="b {CLASSES}" style="color: #999">{{% if a %}}Hi<button><svg/></button>"""
JSX = f"""const A = () => <p className={{cn("{CLASSES}", a && `p-${{b}}`)}} {{...rest}}
  style={{{{color: "#999", margin: 13, fontWeight: 700}}}}>Hi {{a}}<img src="a" /></p>"""
CONFIG = """export default {theme: {colors: {a: {DEFAULT: "#123"}, gray: zinc},
  fontFamily: {sans: ["Lora", ...more]}, fontSize: {sm: ["1rem", {}]}, spacing: {a: "1px"}}}"""
SAMPLES = {
    "a.css": CSS,
    "a.scss": CSS,
    "a.html": MARKUP,
    "a.vue": MARKUP,
    "a.svelte": MARKUP,
    "a.tsx": JSX,
    "tailwind.config.js": CONFIG,
}
PIECES = (
    *"{}()[]<>\"'`\\/:;,&#@%-. \n0\u00b2\ue000",
    *("1e999", "9" * 400, "none", "var()", "calc()", "color()", "color-mix()", "light-dark()"),
    *("rgb(1e999 0 0)", "lab(50 1e300 0)", "hwb(0 1e999% 1e999%)", "calc(1px/0)", "url(", "/*"),
    *("{{", "}}", "<![x", "</style>", "<!--", "&#99999999999;", "&{}", "${", "dark:"),
)


def mutated(text, chance):
    for _ in range(chance.randint(1, 4)):
        start, source = chance.randrange(len(text)), chance.randrange(len(text))
        piece = chance.choice([chance.choice(PIECES), text[source : source + 12], ""])
        text = text[:start] + piece + text[start + chance.choice([0, 0, 1, 3, 8]) :]
    return text


def judge(path, text, taste="playful"):
    """False if the file is refused."""
    try:
        design = Design([read(path, text.encode())])
    except BadInput:
        return False
    findings = rules.review(design, Standard(TASTES[taste])).findings
    assert all((finding.line or 0) <= text.count("\n") + 1 for finding in findings)
    assert rules.review(design, Standard(), Earlier(design, bool)).findings == []
    saved = Fingerprint.of(design).to_bytes()
    assert Fingerprint.parse(saved).to_bytes() == saved
    return True


@pytest.mark.parametrize("path", SAMPLES)
def test_damaged_files_are_judged_or_refused(path):
    chance = random.Random(path)
    assert sum(judge(path, mutated(SAMPLES[path], chance)) for _ in range(100)) > 5


@pytest.mark.parametrize(
    ("path", "text", "is_judged"),
    [
        ("a.css", "a {" + "&&&& {" * 40 + "color: red" + "}" * 41, True),
        ("a.css", "a { margin: " + "9" * 5000 + "px }", False),
        ("a.scss", "a {" * 5000, True),
        ("a.css", "a { top: " + "(" * 5000 + ")" * 5000 + "}", False),
        ("a.html", "<body>" + "<div>x" * 300, True),
        ("a.jsx", "<p style={{margin: '" + "calc(" * 2000 + "'}} />", True),
        ("a.jsx", "<p style={{margin: '" + "9" * 5000 + "'}} />", True),
    ],
    ids=range(7),
)
def test_files_that_multiply_or_nest_without_end(path, text, is_judged):
    assert judge(path, text) == is_judged


@pytest.mark.parametrize("mask", [templates.without_tags, templates.without_expressions])
def test_masking_a_templates_code_keeps_every_line(mask):
    chance = random.Random(1)
    for text in (mutated(MARKUP, chance) for _ in range(200)):
        assert mask(text).count("\n") == text.count("\n")

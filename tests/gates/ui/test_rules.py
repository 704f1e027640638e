import pytest

from forge_hooks.core.settings import TASTES as TASTE_NAMES
from forge_hooks.gates.ui import rules
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.fingerprint import Fingerprint
from forge_hooks.gates.ui.read import read
from forge_hooks.gates.ui.rules.subject import Standard
from forge_hooks.gates.ui.tastes import TASTES
from tests.scratch import PROJECT


def design(kind, text):
    return Design([read(f"a.{kind}", text.encode())])


def found(kind, text, standard=None):
    verdict = rules.review(design(kind, text), standard or Standard())
    return sorted(f"{finding.severity} {finding.rule}" for finding in verdict.findings)


def each(template, items):
    return "".join(f".a{n} {{ {template.format(item)} }}\n" for n, item in enumerate(items))


DARK = "@media (prefers-color-scheme: dark)"
FIRES = {
    "error low-contrast": [
        ("css", ".a { color: #777; background: #888 }"),
        ("css", ":root { --a: #777 } .a { color: var(--a); background-color: #888 }"),
        ("css", ".a { color: #888; background: #fff; font-size: 14px }"),
        ("css", f".a {{ color: #222; background: #fff }} {DARK} {{ .a {{ background: #111 }} }}"),
        ("html", '<p style="color: #777; background: #888">Hi</p>'),
        ("html", '<body><h2 class="text-xl text-gray-400">Hi'),
        ("html", "<html><head><title>A</title><body><p style='color: #888'>Hi"),
        ("html", "<style>body {background: #888} main p {color: #777}</style><body><main><p>Hi"),
        ("html", "<style>.a { color: #ddd }</style><body><p class=a>Hi"),
        ("jsx", '<div className="flex bg-white"><p className="text-gray-300">{a}</p></div>'),
        ("jsx", '<p className="bg-white"><b className="bg-black/10 text-gray-400">Hi</b></p>'),
        ("jsx", '<b className="bg-blue-700 text-white hover:bg-blue-300">Hi</b>'),
    ],
    "warning low-contrast": [
        ("css", ".a { color: #888; background: #fff }"),  # it may be large
        ("css", ".a { color: #aaa }"),
        ("jsx", '<b className="bg-transparent text-gray-400">On what?</b>'),
        ("css", ".a { background: #888 } .a p { color: #777 }"),
        ("css", ".a { color: #fff; background: #000 } .a:hover { background: #ccc }"),
        ("css", ":root { --card: #eee; --card-foreground: #999 }"),
        ("jsx", '<div className="bg-white"><Card><p className="text-gray-400">Hi</p></Card></div>'),
    ],
    "error focus-removed": [
        ("css", "*:focus { outline: none }"),
        ("css", "@utility tool { @apply focus:outline-hidden; }"),
        ("css", "button { outline: 0 } .other:focus { border: 1px solid }"),
        ("jsx", '<button className="focus:outline-none">Go</button>'),
        ("html", '<a href="/" style="outline: none">Go</a>'),
    ],
    "warning focus-removed": [
        ("css", "input { outline: none }"),
        ("css", "* { outline: none } input:focus { border-color: red }"),
    ],
    "error missing-alt": [("html", "<IMG src=a.png>"), ("tsx", "<img src={a} />")],
    "error missing-label": [
        ("html", "<form><label>Name</label><input name=a></form>"),
        ("html", "<body><select></select>"),
        ("jsx", "<button><svg /></button>"),
        ("vue", "<template><p><button><svg /></button></p></template>"),
        ("svelte", "<button>{#if open}<svg />{:else}<i></i>{/if}</button>"),
    ],
    "warning missing-label": [
        ("html", "<body><input placeholder=Name>"),
        ("vue", "<input id=a>"),
        ("vue", "<template><button><svg /></button></template>"),
    ],
    "warning unguarded-motion": [
        ("css", ".a { animation: b 1s } @keyframes b { to { transform: scale(2) } }"),
        ("css", ".a { transition: transform 1s }"),
        ("html", '<p class="animate-bounce">'),
    ],
    "warning off-scale-spacing": [("css", each("margin: {}px", (8, 16, 13)))],
    "warning near-duplicate-colour": [("css", each("color: {}", ("#333", "#333", "#343434")))],
    "warning too-many-fonts": [("css", each("font-family: {}", "abcd"))],
    "warning too-many-radii": [("css", each("border-radius: {}px", range(1, 8)))],
    "warning too-many-shadows": [("css", each("box-shadow: 0 {}px red", range(1, 7)))],
    "warning stock-look": [
        (
            "css",
            ".a { background: linear-gradient(#667eea, #764ba2); border-radius: 12px;"
            " padding: 40px; box-shadow: 0 10px 30px #0003; font-family: Inter }",
        ),
        ("html", '<p class="bg-blue-600 hover:bg-blue-700 text-white p-4 rounded-lg shadow-md">'),
    ],
}
QUIET = [
    ("css", ".a { color: #888; background: #fff; font: 700 19px serif }"),
    ("html", "<style>h2 { color: #888; font-size: 20px }</style><body><h2>Bold"),
    ("html", "<body><p style='color: #ccc'><div>After the paragraph"),
    ("html", "<body><table><tr style='color: #ccc'><td><tr><td>The next row"),
    ("svelte", '<dl class="bg-white text-gray-200">{#each rows as row}<Row />{/each}</dl>'),
    ("astro", "---\nconst tag = '<img src=a>';\n---\n<p>{/* <img> */}Hi</p>"),
    ("css", "<% if (a) { %>\na { top: 0 }\n<% } %>"),
    ("jsx", '<b className="absolute bg-black/30 text-white">On a picture</b>'),
    ("css", ".a:disabled { color: #ccc; background: #fff }"),
    ("css", ".a { color: #fff } .b { color: #999; background: url(dark.png) }"),
    ("css", ".a { color: var(--unknown); background: #888; *zoom: 1 }"),
    ("html", "<style>p { color: #bbb } .a { background: #000 }</style><body><div class=a><p>Hi"),
    ("html", '<div class="bg-white"><p class="btn text-white">Hi</p></div>'),
    ("jsx", '<div className="bg-white"><p className="absolute text-gray-200">Hi</p></div>'),
    ("jsx", '<p className="bg-white text-black dark:bg-black dark:text-white">Hi</p>'),
    ("css", "a:focus { outline: none; box-shadow: 0 0 0 2px blue }"),
    ("css", "button { outline: 0 } :focus-visible { outline: 2px solid }"),
    ("css", ":focus:not(:focus-visible), [tabindex='-1']:focus, .dialog { outline: 0 }"),
    ("scss", "a:focus { outline: none; @include ring; }"),
    ("jsx", '<button className="outline-none focus-visible:ring-2">Go</button>'),
    ("html", '<img src=a alt=""><img src=b {% if a %}alt=b{% endif %}><!-- <img> -->'),
    ("vue", '<template><img :alt="a"><img v-bind="b"><Input /></template>'),
    ("svelte", "<img on:load={() => a > 1} {alt}><button>{label}</button>"),
    ("jsx", "<><img {...props} /><label htmlFor='a'>A</label><input id='a' /></>"),
    ("html", "<label>A <input></label><input type=hidden><button aria-label=Go><svg/></button>"),
    ("css", ".a { animation: b 1s } @keyframes b { to { opacity: 0 } }"),
    ("css", ".a { animation: b 1s } @media (prefers-reduced-motion) { * { animation: none } }"),
    ("css", ".a { transition: color 1s, border-top 1s }"),
    ("html", '<p class="motion-safe:animate-bounce"><p class="animate-spin">'),
    ("css", each("margin: {}px", (1, 6, 8, 16, 13, 13, 13, -7, 163))),
    ("css", each("margin: {}px", (5, 10, 15, 25, 30))),
    ("css", each("color: {}", ("#333", "#333333", "#444"))),
    ("css", each("font-family: {}", ("a", "b", "c", "monospace", "inherit"))),
    ("css", each("box-shadow: 0 0 0 {}px red", range(1, 9))),
]


@pytest.mark.parametrize(
    ("expected", "kind", "text"), [(rule, *case) for rule, cases in FIRES.items() for case in cases]
)
def test_fires(expected, kind, text):
    assert found(kind, text) == [expected]


@pytest.mark.parametrize(("kind", "text"), QUIET)
def test_stays_quiet(kind, text):
    assert found(kind, text) == []


def test_a_finding_has_its_line_and_a_repair():
    page = "<body>\n<style>\np {\n  color: #aaa;\n}\n</style>\n<p>Hi</p>"
    (finding,) = rules.review(design("html", page), Standard()).findings
    assert (finding.path, finding.line, finding.fix) == ("a.html", 4, "use #767676 for the text")


def test_warnings_with_one_cause_are_folded():
    (finding,) = rules.review(design("css", each("color: {}", ["#aaa"] * 9)), Standard()).findings
    assert "8 more places" in finding.message


@pytest.mark.parametrize("page", TASTE_NAMES)
@pytest.mark.parametrize("taste", TASTE_NAMES)
def test_each_taste_passes_its_own_page_and_fails_the_others(taste, page):
    text = (PROJECT / f"fixtures/ui/{page}.html").read_text()
    findings = found("html", text, Standard(TASTES[taste]))
    assert findings == [] if taste == page else "error off-taste" in findings


def test_a_reference_takes_a_part_warns_of_a_stray_and_refuses_another_design():
    pages = {name: (PROJECT / f"fixtures/ui/{name}.html").read_text() for name in TASTE_NAMES}
    standard = Standard(reference=Fingerprint.of(design("html", pages["corporate"])))
    assert found("css", ".a { color: #0b4f8a; border-radius: 6px }", standard) == []
    assert found("css", ".a { color: #800 }", standard) == ["warning off-reference"]
    assert "error design-drift" in found("html", pages["playful"], standard)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.gates.ui import wcag
from forge_hooks.gates.ui.colour import WHITE, Colour
from forge_hooks.gates.ui.values.colours import parse

colours = st.builds(Colour, *[st.integers(0, 255)] * 3, st.just(1.0))


@pytest.mark.parametrize(
    ("text", "background", "ratio"),
    [
        ("#000", "#fff", "21:1"),
        ("#fff", "#fff", "1:1"),
        ("#767676", "#fff", "4.54:1"),  # the lightest grey for AA
        ("#777", "#fff", "4.47:1"),
        ("#595959", "#fff", "7:1"),  # the lightest for AAA
        ("#949494", "#fff", "3.03:1"),  # the lightest for large text
        ("#f00", "#fff", "3.99:1"),
        ("#0f0", "#fff", "1.37:1"),
        ("#00f", "#fff", "8.59:1"),
        ("rgb(0 0 0 / 50%)", "#fff", "3.94:1"),
    ],
)
def test_ratios(text, background, ratio):
    assert wcag.show_ratio(wcag.contrast(parse(text), parse(background))) == ratio


@given(colours)
def test_luminance_agrees_with_coloraide(found):
    assert wcag.luminance(found) == pytest.approx(found.color.luminance(), abs=1e-4)


@pytest.mark.parametrize(
    "spelling",
    ["RED", "#F00", "#ff0000ff", "rgba(255,0,0,1)", "hsl(0 100% 50%)", "oklch(62.8% .2577 29.23)",
     "color-mix(in srgb, red 100%, blue)"],
)  # fmt: skip
def test_every_spelling_is_parse(spelling):
    assert parse(spelling) == Colour(255, 0, 0)


@given(colours, colours)
def test_the_suggested_colour_passes(text, background):
    assert wcag.contrast(wcag.nearest_passing(text, background, 4.5), background) >= 4.5


def test_the_suggestion_is_the_nearest_or_none():
    assert str(wcag.nearest_passing(parse("#aaa"), WHITE, 4.5)) == "#767676"
    assert wcag.nearest_passing(WHITE, parse("#777"), 7) is None

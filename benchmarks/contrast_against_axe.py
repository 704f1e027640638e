"""Compare `forge uicheck visual` with axe-core on contrast, element by element.

usage: contrast_against_axe.py AXE_JS [PAGE...] [--generated N]

AXE_JS is `axe.min.js` from the npm package axe-core. Each PAGE is a file or a local address.
Generated pages mix colours, sizes, weights, alpha, opacity and nesting, from a fixed seed.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from forge_hooks.gates.ui.visual import PageAddress, browser, page

ASK_AXE = """async (ours) => {
  const report = await axe.run({ runOnly: ["color-contrast"], elementRef: true });
  const flagged = new Set(ours.map((selector) => document.querySelector(selector)));
  const rows = ["violations", "passes", "incomplete"].flatMap((verdict) =>
    (report[verdict][0]?.nodes ?? []).map((node) => [
      verdict, flagged.delete(node.element), node.html.slice(0, 120), node.any[0]?.message,
    ]));
  return [...rows, ...[...flagged].map((e) => ["skipped", true, e?.outerHTML.slice(0, 120), ""])];
}"""


def generated(seed: int) -> str:
    chance = random.Random(seed)

    def colour(*alphas: float) -> str:
        channels = " ".join(str(chance.randrange(256)) for _ in range(3))
        shade = f"oklch({chance.random():.2f} 0.02 {chance.randrange(360)}"
        return f"{chance.choice([f'rgb({channels}', shade])} / {chance.choice(alphas)})"

    blocks = [
        f'<div style="padding: 6px; background: {colour(1)}">'
        f'<p style="margin: 0; background: {colour(0, 0.5, 1)}; color: {colour(1, 1, 0.7)};'
        f" opacity: {chance.choice([1, 1, 1, 0.8])}; font: {chance.choice([400, 700])}"
        f' {chance.choice([12, 16, 18, 19, 24, 32])}px sans-serif">Sample text {n}</p></div>'
        for n in range(50)
    ]
    return "<!doctype html><title>Samples</title>" + "\n".join(blocks)


def compare(given: str, axe: str) -> list[list]:
    """A browser for each page, since the time limit is a browser's."""
    url, (width, height) = PageAddress.of(given, ".").url, page.VIEWS["desktop"]
    with browser.launch() as chromium:
        seen = page.visit(chromium, url, "desktop", remote=False, dark=False)
        ours = [f.element["selector"] for f in seen.faults if f.rule == "low-contrast"]
        tab = chromium.new_page(viewport={"width": width, "height": height})
        tab.goto(url)
        tab.evaluate(axe)
        return tab.evaluate(ASK_AXE, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("axe", type=Path)
    parser.add_argument("pages", nargs="*")
    parser.add_argument("--generated", type=int, default=0)
    args = parser.parse_args()
    tally: Counter[tuple[str, bool]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.generated):
            (path := Path(folder, f"{seed}.html")).write_text(generated(seed))
            args.pages.append(str(path))
        for given in args.pages:
            for verdict, flagged, html, reason in compare(given, args.axe.read_text()):
                tally[verdict, flagged] += 1
                if verdict != "incomplete" and flagged != (verdict == "violations"):
                    print(f"{given}: axe {verdict}, flagged {flagged}: {html!r} {reason}")
    for (verdict, flagged), count in sorted(tally.items()):
        print(f"axe {verdict:10}  forge {'fails ' if flagged else 'passes'}  {count:5}")


if __name__ == "__main__":
    main()

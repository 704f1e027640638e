"""Compare predicted tests with the truth that executed.py recorded, or fit the model to it.

python benchmarks/prediction.py [--fit | --short-walk] TRUTH.json...

`--fit` prints the weights of forge_hooks/atlas/whole/likelihood.py, and needs numpy.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from forge_hooks.atlas import built_atlas
from forge_hooks.atlas.impact import NORMAL, Impact
from forge_hooks.atlas.suite import SuiteGraph
from forge_hooks.atlas.whole.likelihood import WEIGHTS, likely_tests, signs
from forge_hooks.atlas.whole.links import Links
from forge_hooks.atlas.whole.reach import Reachability
from forge_hooks.core.git import Repository


class Package:
    def __init__(self, path):
        truth = json.loads(path.read_text())
        self.name, self.tests = path.stem, set(truth["tests"])
        self.atlas = built_atlas(Repository(truth["repo"]))
        suite = SuiteGraph(self.atlas)
        self.cases = [
            (targets, set(tests))
            for function, tests in truth["functions"].items()
            if (targets := self.atlas.definitions(function))
            if not suite.is_test_code(targets[0].path)
        ]
        # `Impact` would walk for each function.
        self.reach = Reachability(Links(suite).network, [targets for targets, _ in self.cases])

    def whole(self, targets, every=False):
        return likely_tests(self.reach, [targets], every=every) or Impact(self.atlas, targets).tests

    def every(self, targets):
        return self.whole(targets, every=True)

    def short(self, targets):
        return Impact(self.atlas, targets, (0, NORMAL[1])).tests

    def score(self, predict):
        """Mean recall, precision and top 3."""
        rows = []
        for targets, actual in self.cases:
            tests = [test for test in predict(self, targets) if test in self.tests]
            hits, found_early = len(actual.intersection(tests)), not actual.isdisjoint(tests[:3])
            rows.append((hits / len(actual), hits / max(len(tests), 1), found_early))
        return [fmean(column) for column in zip(*rows, strict=True)]

    def examples(self):
        """Signs, outcome and weight. Packages count alike, and widely run functions count less."""
        for targets, actual in self.cases:
            doubts = {test: doubt for test, (doubt, _) in self.reach.doubts(targets).items()}
            weight = 1 / max(len(self.cases), 150) / len(actual) ** 0.5
            for test, evidence in signs(self.reach, targets[0], doubts).items():
                if test in self.tests:
                    yield [evidence[name] for name in WEIGHTS], test in actual, weight


def fit(packages):
    """Logistic regression, by Newton's method."""
    import numpy as np

    examples = [example for package in packages for example in package.examples()]
    x, y, weight = (np.array(column, dtype=float) for column in zip(*examples, strict=True))
    fitted = np.zeros(len(WEIGHTS))
    for _ in range(10):
        p = 1 / (1 + np.exp(-x @ fitted))
        fitted += np.linalg.solve(x.T * (weight * p * (1 - p)) @ x, x.T @ (weight * (y - p)))
    print(json.dumps(dict(zip(WEIGHTS, fitted.round(2).tolist(), strict=True)), indent=4))


def report(packages, ways):
    def show(name, count, figures):
        print(f"{name:14}{count:5}", *(f"{figure:.3f}" for figure in figures), flush=True)

    print("package, functions; recall, precision and top 3 for:", *(way.__name__ for way in ways))
    rows = []
    for package in packages:
        rows.append([figure for way in ways for figure in package.score(way)])
        show(package.name, len(package.cases), rows[-1])
    show("mean", "", map(fmean, zip(*rows, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truths", nargs="+", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--short-walk", action="store_true", help="as in a large repository")
    args = parser.parse_args()
    packages = (package for package in map(Package, args.truths) if package.cases)
    if args.fit:
        fit(packages)
    else:
        report(packages, [Package.short] if args.short_walk else [Package.whole, Package.every])


if __name__ == "__main__":
    main()

"""Scan every skill and .mcp.json in these collections, and count the results."""

import argparse
from collections import Counter
from pathlib import Path

from forge_hooks.gates.scan.folder import ScanTarget
from forge_hooks.gates.scan.rules import CRITICAL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="+", type=Path, metavar="FOLDER")
    for collection in parser.parse_args().collections:
        results = Counter[str]()
        for path in sorted([*collection.rglob("SKILL.md"), *collection.rglob(".mcp.json")]):
            review = ScanTarget.named(str(path)).review()
            results[review.result] += 1
            for finding in review.findings:
                if finding.risk == CRITICAL:
                    print(f"  {finding.path}:{finding.line}: {finding.rule}")
        print(f"{collection}: {results.total()} targets, {dict(results)}")


if __name__ == "__main__":
    main()

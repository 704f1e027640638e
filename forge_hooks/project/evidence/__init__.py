"""What is known of a repository's tests.

Each result is kept with what its test depended on, and stands until one of those changes:

    model     results, runs and inputs, as the store takes them
    saving    putting a run in; `recorded` does so for what the Python recorder wrote
    standing  what stands for a snapshot, and what is left to run
    history   what turned green, who ran a function, how long a file takes
    merging   joining two stores

`log` is the account of `forge verify` itself: one entry for each call, with its verdict.
"""

from forge_hooks.project.evidence.log import (
    FOLDER,
    VERSION,
    Record,
    conclusive,
    covered,
    digest,
    fingerprint,
    has_records,
    latest,
    records,
    save,
)

__all__ = [
    "FOLDER",
    "VERSION",
    "Record",
    "conclusive",
    "covered",
    "digest",
    "fingerprint",
    "has_records",
    "latest",
    "records",
    "save",
]

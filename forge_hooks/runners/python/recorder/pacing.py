"""Sparing a run of `forge verify` the garbage collections that search much and find little.

Young garbage is collected as ever while tests run, so a leaked file warns when it would have.
"""

from __future__ import annotations

import atexit
import gc

USUAL = gc.get_threshold()
LOADING = (100_000, *USUAL[1:])  # what imports make is mostly kept
TESTING = (*USUAL[:2], USUAL[2] * 20)  # a search of every object comes more rarely


def start_loading() -> None:
    gc.set_threshold(*LOADING)
    atexit.register(gc.freeze)  # the first to be registered is the last to run


def start_testing() -> None:
    if gc.get_threshold() == LOADING and not gc.get_freeze_count():  # else the project chose
        gc.freeze()  # with the next line, all that was loaded grows old without being searched
        gc.unfreeze()
        gc.set_threshold(*TESTING)

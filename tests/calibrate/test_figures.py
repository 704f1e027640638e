import pytest
from hypothesis import given
from hypothesis import strategies as st

from forge_hooks.calibrate import figures
from forge_hooks.calibrate.faults.model import PlantedFault
from forge_hooks.calibrate.sandbox import last_commit
from forge_hooks.calibrate.session import Calibration, Options
from forge_hooks.calibrate.suite import Tests as Suites
from forge_hooks.calibrate.trial import Trial
from forge_hooks.core.verdict import ERROR, Finding, Verdict


@pytest.mark.parametrize(
    ("count", "size", "interval"),
    [(81, 263, [0.2553, 0.3662]), (0, 20, [0, 0.1611]), (1, 29, [0.0061, 0.1718])],
)
def test_intervals_are_wilsons(count, size, interval):
    assert figures.rate(n < count for n in range(size))["interval"] == interval


@given(st.lists(st.booleans(), min_size=1, max_size=300))
def test_an_interval_holds_its_rate(outcomes):
    rate = figures.rate(outcomes)
    assert 0 <= rate["interval"][0] <= rate["rate"] <= rate["interval"][1] <= 1


def trial(kind, round, *, gate=False, tests=None, incomplete=()):
    verdict = Verdict([Finding("symbols", "r", ERROR, "m")] * gate, incomplete=incomplete)
    return Trial(PlantedFault(kind, "form", "a.py", 1, "what", b"", b"", round), verdict, tests)


def document(repo, *trials):
    repo.commit()
    tests = Suites(last_commit(repo.open()))
    return figures.document(repo.open(), Calibration(Options(), trials=list(trials), tests=tests))


def counts(rate):
    return rate["count"], rate["of"]


def test_misses_are_counted_and_not_multiplied(repo):
    both = [trial("invented-symbol", n, gate=n < 2, tests=n < 2) for n in range(4)]
    found = document(repo, *both)["kinds"]["invented-symbol"]
    assert [found[key]["rate"] for key in ("gates", "tests", "missed")] == [0.5, 0.5, 0.5]


def test_running_out_of_time_does_not_flatter_the_miss_rate(repo):
    easy = [trial("invented-symbol", n, gate=True) for n in range(4)]
    hard = [trial("logic-mutation", n, tests=None if n else False) for n in range(4)]
    report = document(repo, *easy, *hard)
    assert counts(report["missed"]) == (1, 2)
    assert counts(report["kinds"]["invented-symbol"]["missed"]) == (0, 4)
    assert report["kinds"]["invented-symbol"]["tests"] is None


def test_a_gate_that_did_not_finish_is_neither_a_catch_nor_a_miss(repo):
    crashed = trial("invented-symbol", 1, incomplete=["symbols: ty was not found"])
    report = document(repo, trial("invented-symbol", 0, gate=True), crashed)
    assert (report["status"], report["incomplete"]) == ("INCOMPLETE", ["symbols: ty was not found"])
    assert counts(report["kinds"]["invented-symbol"]["gates"]) == (1, 1)

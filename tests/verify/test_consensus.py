from hypothesis import given, settings
from hypothesis import strategies as st

from forge_hooks.core.verdict import ERROR, WARNING, Finding, Verdict
from forge_hooks.verify.deep.consensus import LensResult, consensus


def verdict(status):
    return {
        "PASS": Verdict([Finding("a", "b", WARNING, "advice")]),
        "FAIL": Verdict([Finding("a", "b", ERROR, "fault")]),
        "INCOMPLETE": Verdict(incomplete=["cause"]),
        "NOT_CONFIGURED": Verdict(not_configured="nothing"),
    }[status]


def opinion(status, static):
    found = (
        LensResult.not_applicable("")
        if status == "NOT_APPLICABLE"
        else LensResult("", verdict(status))
    )
    found.static = static
    return found


BASES = st.sampled_from(["PASS", "FAIL", "INCOMPLETE", "NOT_CONFIGURED"])
STATUSES = st.sampled_from(["PASS", "FAIL", "INCOMPLETE", "NOT_APPLICABLE"])


@settings(max_examples=400)
@given(BASES, st.lists(st.tuples(STATUSES, st.booleans()), max_size=4))
def test_the_rule(base, lenses):
    status = consensus(verdict(base), [opinion(*lens) for lens in lenses]).status
    said = {status for status, _ in lenses}
    assert (status == "PASS") == (
        base == "PASS" and bool(said) and not said & {"FAIL", "INCOMPLETE"}
    )
    if ("FAIL", True) in lenses:
        assert status == "FAIL"
    elif base != "PASS":
        assert status == base
    elif not lenses:
        assert status == "NOT_CONFIGURED"
    elif "FAIL" in said:
        assert status == "FAIL"
    elif "INCOMPLETE" in said:
        assert status == "INCOMPLETE"

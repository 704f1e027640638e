"""One answer to each question about a repository, with its settings bound in.

files        what kind of file a path is, whether a runner collects it, and whose code it is
suites       which test suites there are
definitions  what a change adds, edits and removes
tests/       the tests on both sides of a change, and what became of each assertion
evidence     which runs of the tests speak for this code
"""

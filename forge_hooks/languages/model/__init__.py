"""What the languages give, in terms that are the same for all of them.

outline, tree       definitions and imports; the files among which an import is resolved
candidates, syntax  names that may be missing; code that does not parse
tests, assertions   a `TestFile` holds `Function`s, whose `Body` holds `Assertion`s
atoms, constants    the names and values in an expression; conditions that cannot vary
shortcuts           the shapes of code that is green and not done
statements, edits   where probes and mutants go; `faults` is where `calibrate` plants its own
"""

"""Starts a program confined: `launch.py KIND=VALUE... -- PROGRAM...`.

`use=NAME` applies the module of that name beside this file, which explains the other rules.
It runs as a script before every test run, so these modules import little and nothing of ours.
"""

import _signal  # type: ignore[import-not-found]  # `signal` takes longer to import than all the rest
import os
import sys

CANNOT_RUN = 126


def main(arguments: list[str]) -> None:
    end = arguments.index("--")
    rules: dict[str, list[str]] = {}
    for kind, _, value in (word.partition("=") for word in arguments[:end]):
        rules.setdefault(kind, []).append(value)
    sys.path.append(os.path.dirname(__file__))
    for mechanism in [__import__(name) for name in rules["use"]]:
        mechanism.apply(rules)
    for ignored_by_python in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored_by_python, _signal.SIG_DFL)
    os.execvp(arguments[end + 1], arguments[end + 1 :])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as error:
        print(error.strerror, file=sys.stderr)
        sys.exit(CANNOT_RUN)

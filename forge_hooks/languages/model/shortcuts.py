"""The shapes of code that can be green and not done. Whether one is a fault is for the gate."""

from __future__ import annotations

# All that a stub's body does.
RAISES = "raises"  # an error that says "not implemented"
EMPTY = "empty"
CONSTANT = "constant"  # it returns a literal, or a parameter as it came


class Site:
    """A place in a file. `text` is the same wherever the code moves, and however it is indented."""

    def __init__(self, line: int, text: str, function: str = "") -> None:
        self.line = line
        self.text = " ".join(text.split())
        self.function = function  # the bare name of the one around it, if any

    @property
    def key(self) -> str:
        """What tells a new one from one that was there before."""
        return self.text


class Stub(Site):
    """A function that does no work."""

    body = EMPTY
    owner = ""  # its class
    is_marked = False  # a comment or a message calls it unfinished, as `TODO` does
    is_explained = False  # a comment or a message says something else
    is_abstract = False  # it only declares: an overload, or a member of a protocol
    is_hook = False  # a decorator, a base class or the language may want it, even empty
    is_callback = False  # it is nested, conditional, or passed as a value
    has_parameters = False


class TestProbe(Site):
    """A question such as `"pytest" in sys.modules`."""

    decides_result = False  # its answer picks what a function returns or computes
    steers = False  # more than a call hangs on it: an early return, or a setting


class Branch(Site):
    """Fixed inputs with a result of their own. Values are bare: no quotes and no sign."""

    inputs: tuple[str, ...] = ()
    results: tuple[str, ...] | None = ()  # None if the arm does more than to give a literal
    is_computed = False  # for other inputs, the function works on what it compares here


class Handler(Site):
    """One that catches every error, and at most logs it."""

    guarded = range(0)  # the lines whose errors it catches


class PatchedCall(Site):
    """An assertion on the result of a function that the test has replaced. It is at the patch."""

    assertion_line = 0
    is_only_subject = False  # the test asserts on nothing else

    @property
    def key(self) -> str:
        return self.text.rpartition(".")[2]  # its class or module may only have been renamed


class Suppression(Site):
    """A comment that turns a checker off for the whole file."""

    is_blanket = True  # it names no rule


class Breakpoint(Site):
    is_optional = False  # it stands under a condition such as `if args.debug`


class Duplicate(Site):
    """The later of two definitions of one name."""

    hidden_line = 0

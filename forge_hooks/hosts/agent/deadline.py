"""A limit on the time of one event, since a host that ends a slow hook tells nobody."""

from __future__ import annotations

from forge_hooks.hosts.agent.event import PROMPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # `signal` builds three enums, which every tool call would wait for

GATE_SECONDS = 330  # past ty's own limit, which spares the other gates' findings
PROMPT_SECONDS = 25  # a person is waiting
HOST_SECONDS = 360  # the timeout that we ask of a host


class Overdue(BaseException):
    """Not an `Exception`, which a gate would take for its own failure and go on from."""


def start(kind: str) -> None:
    """Raise `Overdue` when this kind of event has had its time. Windows has no alarm."""
    seconds = PROMPT_SECONDS if kind == PROMPT else GATE_SECONDS

    def expire(*_: object) -> None:
        raise Overdue(f"the hook did not finish in {seconds} s")

    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, expire)
        signal.alarm(seconds)


def cancel() -> None:
    if hasattr(signal, "alarm"):
        signal.alarm(0)

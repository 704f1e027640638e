"""A source file's meaning, boiled down so that two versions can be compared."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b


class CodeDigests:
    """Comments and layout leave each of these the same, unless a tool reads them."""

    def __init__(
        self,
        whole: str,
        top_level: str | None = None,
        functions: Mapping[str, str] | None = None,
        without_prose: str | None = None,
    ) -> None:
        self.whole = whole
        self.top_level = top_level or whole  # all but the bodies of the functions
        self.functions = functions or {}  # each body, by `name` or `Class.name`
        self.without_prose = without_prose or whole  # all but the docstrings that only people read


def digest(text: str | bytes) -> str:
    content = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return blake2b(content, digest_size=10).hexdigest()

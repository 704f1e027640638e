"""Reading JSON, YAML, TOML and INI that people wrote: within limits, and with a fault's line."""

from __future__ import annotations

import json
import re

from forge_hooks.core.errors import BadInput
from forge_hooks.core.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 100
MAX_SIZE = 10_000_000
LONG_NUMBER = "holds a number of thousands of digits"  # which Python will not convert
JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


class Malformed(BadInput):
    """A document that does not parse."""

    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(f"{name}:{line}: {cause}")
        self.line = line
        self.cause = cause


class OverLimit(BadInput):
    """A document that is too deep or too large to read safely."""

    def __init__(self, name: str, *, deep: bool, excess: str = "expands past 10 MB") -> None:
        fault = f"is nested over {MAX_DEPTH} deep" if deep else excess
        super().__init__(f"{name} {fault}, which is over the limit")


def load_json(content: bytes, name: str, *, comments: bool = False) -> Any:
    """With `comments`, trailing commas are allowed too, as in an editor's settings."""
    text = _text(content, name)
    try:
        return _shallow(json.loads(blank_comments(text) if comments else text), name)
    except json.JSONDecodeError as error:
        read = re.sub(JSON_STRING, "", error.doc[: error.pos])
        if sum(map(read.count, "[{")) - sum(map(read.count, "]}")) > MAX_DEPTH:
            raise OverLimit(name, deep=True) from None
        raise Malformed(name, error.lineno, f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise OverLimit(name, deep=True) from None
    except ValueError:
        raise OverLimit(name, deep=False, excess=LONG_NUMBER) from None


def load_object(content: bytes | None, name: str, *, comments: bool = False) -> dict[str, Any]:
    """A JSON object. A missing or blank file is an empty one."""
    if content is None or not decode(content).strip():
        return {}
    document = load_json(content, name, comments=comments)
    if not isinstance(document, dict):
        raise Malformed(name, 1, "expected a JSON object, in braces")
    return document


def dump_json(document: object, indent: int | str | None) -> str:
    """JSON for people to read, with accents as they are."""
    text = json.dumps(document, indent=indent, ensure_ascii=False)
    # Half of a surrogate pair, as in "\ud83d", has no UTF-8 and must stay an escape.
    return text.encode(errors="backslashreplace").decode()


def check_version(found: object, known: int, name: str) -> None:
    """Refuse a stored file that a later release wrote, so that it is never misread or replaced."""
    if isinstance(found, int) and found > known:
        raise BadInput(f"{name} has format version {found}; upgrade forge-hooks to read it")
    if found != known:
        raise BadInput(f'{name} must have "version": {known}')


def blank_comments(text: str) -> str:
    """JSON with its comments and trailing commas turned into spaces, so that lines stay put."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0][0] == '"' else re.sub(r"[^\n]", " ", match[0])

    text = re.sub(rf"{JSON_STRING}|//.*|/\*(?s:.*?)(?:\*/|\Z)", blank, text)
    return re.sub(rf"{JSON_STRING}|,(?=\s*+[\]}}])", blank, text)


def load_toml(content: bytes, name: str) -> dict[str, Any]:
    text = _text(content, name)
    try:
        document: dict[str, Any] = _shallow(_parse_toml(text), name)
    except RecursionError:
        raise OverLimit(name, deep=True) from None
    except ValueError as error:
        if " (at " not in str(error):  # only a fault of syntax has a place
            raise OverLimit(name, deep=False, excess=LONG_NUMBER) from None
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise Malformed(name, line, f"not valid TOML: {cause}") from None
    return document


def _parse_toml(text: str) -> dict[str, Any]:
    """Before Python 3.15, `tomllib` lacks TOML 1.1, as in `at = 03:15`. It is quicker to load."""
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        import tomli

        return tomli.loads(text)


def load_ini(content: bytes, name: str) -> dict[str, dict[str, str]]:
    """Each section's keys, in lower case. A key with no value has an empty one."""
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(_text(content, name))
    except (configparser.Error, AttributeError) as error:  # the latter: a line under a bare key
        raise Malformed(name, getattr(error, "lineno", 1), "not a valid INI file") from None
    return {
        section: {key: value or "" for key, value in parser.items(section)}
        for section in parser.sections()
    }


def load_yaml(content: bytes, name: str) -> Any:
    import yaml

    check_yaml(content, name)
    try:
        return yaml.load(decode(content), _safe_loader())
    except (yaml.YAMLError, ValueError) as error:
        raise _bad_yaml(error, name) from None
    except (LookupError, AttributeError):  # what PyYAML raises for `!!bool maybe`
        raise Malformed(name, 1, "not valid YAML: a value does not fit its !! tag") from None


def check_yaml(content: bytes, name: str) -> None:
    """Parse every document of the file without building it, so that any tag is accepted."""
    import yaml

    size = 0
    anchored = dict[str | None, int]()
    unclosed: list[tuple[str | None, int]] = []
    try:
        for event in yaml.parse(_text(content, name), _safe_loader()):
            if isinstance(event, yaml.CollectionStartEvent):
                unclosed.append((event.anchor, size))
                size += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, start = unclosed.pop()
                anchored[anchor] = size - start
            elif isinstance(event, yaml.ScalarEvent):
                anchored[event.anchor] = len(event.value) + 1
                size += anchored[event.anchor]
            elif isinstance(event, yaml.AliasEvent):
                holds_itself = any(anchor == event.anchor for anchor, _ in unclosed)
                size += anchored.get(event.anchor, MAX_SIZE if holds_itself else 0)
            if len(unclosed) > MAX_DEPTH or size > MAX_SIZE:
                raise OverLimit(name, deep=size <= MAX_SIZE)
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # libyaml's look-ahead met its own limit first
            raise OverLimit(name, deep=True) from None
        raise _bad_yaml(error, name) from None


def is_yaml_1_2(text: str) -> bool:
    """Whether the current standard accepts the text. PyYAML reads 1.1, and refuses `[::1]`."""
    from forge_hooks.core.grammars import parse

    # The grammar's scanner crashes the process at some 250 levels of indentation.
    if re.search(rf"(?:\A|[\r\n\ufeff])(?:[-?:]?[ \t]){{{MAX_DEPTH}}}", text):
        return False
    return not parse("yaml", text.encode()).has_error


def _safe_loader() -> Any:
    import yaml

    return yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def _bad_yaml(error: Exception, name: str) -> Malformed:
    mark = getattr(error, "problem_mark", None)
    cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
    return Malformed(name, mark.line + 1 if mark else 1, f"not valid YAML: {cause}")


def _text(content: bytes, name: str) -> str:
    if len(content) > MAX_SIZE:
        raise OverLimit(name, deep=False)
    return decode(content)


def _shallow(document: Any, name: str) -> Any:
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        level = [node for node in level if isinstance(node, dict | list)]
        if not level:
            return document
        level = [n for node in level for n in (node.values() if isinstance(node, dict) else node)]
    raise OverLimit(name, deep=True)

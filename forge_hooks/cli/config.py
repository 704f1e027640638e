"""`forge config`: show the settings, or set one."""

from __future__ import annotations

import json
from collections.abc import Iterator

from forge_hooks.cli.options import Args, Option, Subcommand, flag, print_json
from forge_hooks.core import config
from forge_hooks.core.errors import BadInput
from forge_hooks.core.settings import SETTINGS
from forge_hooks.report.terminal import table
from forge_hooks.report.text import safe

SHARED = f"{config.PATH} is shared with your team: commit it."


def run(args: Args) -> int:
    root = config.find_home()
    if args.unset and (not args.key or args.value is not None):
        raise BadInput("--unset takes a key and no value")
    if args.key is None:
        return _show_all(config.Config.load(root), args)
    changing = args.unset or args.value is not None
    if changing:
        config.store(root, args.key, None if args.unset else _parsed(args.key, args.value))
    key, _, inner = args.key.partition(".")
    config.check_key(key)
    value = config.Config.load(root)[key]
    value = value.get(inner) if inner and isinstance(value, dict) else value
    if args.json:
        print_json({args.key: value})
    else:
        print(f"{safe(args.key)} = {_shown(value)}. {SHARED}" if changing else _shown(value))
    return 0


def _show_all(current: config.Config, args: Args) -> int:
    values = {key: current.values.get(key, s.default) for key, s in SETTINGS.items()}
    faults = current.faults()
    if args.json:
        described = {
            key: {"value": values[key], "default": s.default, "meaning": s.meaning}
            for key, s in SETTINGS.items()
        }
        print_json({"path": config.PATH, "settings": described, "faults": faults})
    else:
        rows = [row for key in SETTINGS for row in _rows(key, values[key])]
        print(table(("setting", "value", "default", "meaning"), rows))
        print(f"\nSet one with `forge config KEY VALUE`. {SHARED}")
    if faults:
        raise BadInput(f"{config.PATH}: {'; '.join(faults)}")
    return 0


def _parsed(name: str, typed: str) -> object:
    """JSON where the setting takes that value, and otherwise the text as it was typed."""
    key, _, inner = name.partition(".")
    config.check_key(key)
    try:
        value = json.loads(typed)
    except ValueError:
        return typed
    fits = not SETTINGS[key].check({inner: value} if inner else value)
    return value if fits or isinstance(value, dict | list) else typed


def _shown(value: object) -> str:
    return safe(json.dumps(value, ensure_ascii=False))


def _rows(key: str, value: object) -> Iterator[tuple[str, ...]]:
    """A setting that has keys of its own takes a row for each."""
    default = SETTINGS[key].default
    meaning = SETTINGS[key].meaning
    if isinstance(default, dict) and isinstance(value, dict) and (inner := default | value):
        for name, item in inner.items():
            yield safe(f"{key}.{name}"), _cell(item), _cell(default.get(name)), meaning
    else:
        yield key, _cell(value), _cell(default), meaning


def _cell(value: object) -> str:
    return "-" if value in (None, {}) else _shown(value)


COMMAND = Subcommand(
    run,
    Option("key", nargs="?", metavar="KEY", help="a setting, or one of its keys: gates.symbols"),
    Option("value", nargs="?", metavar="VALUE", help="JSON, or plain text"),
    flag("--unset", "go back to the default"),
)

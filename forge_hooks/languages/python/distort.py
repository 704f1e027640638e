"""Makes a wrong value of the right type. This text is placed inside a mutant."""

if False:  # only for type checkers, since this runs among the mutant's own names
    from typing import Any


def __distort__(value: "Any") -> object:
    import dataclasses
    import numbers

    kind = type(value)
    if kind is bool:
        return not value
    if issubclass(kind, numbers.Number):
        return value * 2 + (-1 if str(value).startswith("-") else 1)
    if kind in (str, bytes):
        return ("~" if kind is str else b"~") * (len(value) + 1)
    if kind is dict:
        return {key: __distort__(item) for key, item in value.items()} | {"~": "~"}
    if kind in (list, set, tuple):
        items = [__distort__(item) for item in value] or ["~"]
        return kind(items + items[:1] if kind is list else items)
    if dataclasses.is_dataclass(kind):
        twin = object.__new__(kind)
        for field in dataclasses.fields(kind):
            object.__setattr__(twin, field.name, __distort__(getattr(value, field.name)))
        return twin
    return "~" if value is None else None

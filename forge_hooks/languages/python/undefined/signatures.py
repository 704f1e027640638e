"""What a function takes, and whether a call fits that."""

from __future__ import annotations

import ast

from forge_hooks.languages.python.nodes import Function, last_name


class Signature:
    def __init__(self) -> None:
        self.positional: list[str] = []
        self.keywords: list[str] = []  # the parameters that can be passed by name
        self.required: list[str] = []
        self.takes_any_positional = False
        self.takes_any_keyword = False

    def covers(self, other: Signature) -> bool:
        """Whether every call that fits the other signature fits this one."""
        return (
            self.positional[: len(other.positional)] == other.positional
            and all(map(self.takes, other.keywords))
            and set(self.required) <= set(other.required)
            and self.takes_any_positional >= other.takes_any_positional
            and self.takes_any_keyword >= other.takes_any_keyword
        )

    def takes(self, keyword: str) -> bool:
        return self.takes_any_keyword or keyword in self.keywords

    def misfit(self, call: ast.Call) -> str:
        """Why the call would fail, worded to follow the callee's name. Empty if it may fit."""
        given = [argument for argument in call.args if not isinstance(argument, ast.Starred)]
        named = [keyword.arg for keyword in call.keywords if keyword.arg]
        filled = self.positional[: len(given)]
        if len(given) > len(filled) and not self.takes_any_positional:
            return f"takes {_arguments(len(filled))} by position, and is given {len(given)}"
        for name in named:
            if not self.takes(name):
                return f"takes no argument named {name}"
            if name in filled and name in self.keywords:
                return f"is given {name} twice"
        missing = [name for name in self.required if name not in filled + named]
        if missing and not is_unpacking(call):
            return f"is called without {', '.join(missing)}"
        return ""


def is_unpacking(call: ast.Call) -> bool:
    """Whether the call has `*values` or `**values`, which may hold any number of arguments."""
    starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return starred or any(keyword.arg is None for keyword in call.keywords)


def of_function(function: Function, *, is_method: bool = False) -> Signature:
    """With `is_method`, as an instance's attribute: `self` or `cls` has been passed."""
    arguments = function.args
    positional = [parameter.arg for parameter in arguments.posonlyargs + arguments.args]
    keyword_only = [parameter.arg for parameter in arguments.kwonlyargs]
    required = positional[: len(positional) - len(arguments.defaults)]
    required += (
        n for n, value in zip(keyword_only, arguments.kw_defaults, strict=True) if not value
    )
    keywords = positional[len(arguments.posonlyargs) :] + keyword_only
    is_static = "staticmethod" in map(last_name, function.decorator_list)
    passed = positional[:1] if is_method and not is_static else []
    signature = Signature()
    signature.positional = [name for name in positional if name not in passed]
    signature.keywords = [name for name in keywords if name not in passed]
    signature.required = [name for name in required if name not in passed]
    signature.takes_any_positional = arguments.vararg is not None
    signature.takes_any_keyword = arguments.kwarg is not None
    return signature


def of_standard(function: object, *, is_method: bool = False) -> Signature | None:
    """That of an object of the standard library. None if Python does not tell."""
    if not callable(function):
        return None
    import inspect

    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None
    if is_method and parameters and parameters[0].name == "self":
        del parameters[0]
    single = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    signature = Signature()
    signature.positional = [p.name for p in single if p.kind is not p.KEYWORD_ONLY]
    signature.keywords = [p.name for p in single if p.kind is not p.POSITIONAL_ONLY]
    signature.required = [p.name for p in single if p.default is p.empty]
    signature.takes_any_positional = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    signature.takes_any_keyword = any(p.kind is p.VAR_KEYWORD for p in parameters)
    return signature


def _arguments(count: int) -> str:
    return {0: "no argument", 1: "1 argument"}.get(count, f"{count} arguments")

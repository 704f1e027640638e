"""How much each form of Python assertion claims: `assert`, unittest's methods, `raises`."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from forge_hooks.core.text import decode
from forge_hooks.languages.model.assertions import EXACT, INERT, PARTIAL, VAGUE, Assertion
from forge_hooks.languages.model.atoms import Atoms, names
from forge_hooks.languages.model.constants import cancels
from forge_hooks.languages.python.nodes import last_name
from forge_hooks.languages.python.tests.failures import ANY_ERROR
from forge_hooks.languages.python.tests.nodes import calls_in, items_of, keyword_values, truth
from forge_hooks.languages.python.tests.variables import PythonVariables

# unittest's methods without their `assert`, as the operator that each one stands for
EQUATING = ("", "List", "Dict", "Tuple", "Set", "Sequence", "MultiLine", "Count")
OPERATORS: dict[str, type[ast.cmpop]] = {
    **{f"{kind}Equal": ast.Eq for kind in EQUATING},
    "Equals": ast.Eq,
    "NotEqual": ast.NotEq,
    "Is": ast.Is,
    "IsNot": ast.IsNot,
    "In": ast.In,
    "NotIn": ast.NotIn,
    "Less": ast.Lt,
    "LessEqual": ast.LtE,
    "Greater": ast.Gt,
    "GreaterEqual": ast.GtE,
}
OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
}
ARITHMETIC: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitXor: "^",
}
TYPE_CHECKS = ("isinstance", "callable", "hasattr", "issubclass")
SUMMARIES = {"len": PARTIAL, "bool": PARTIAL, "type": VAGUE}  # each says less than the value does
MOCK_CHECKS = {
    "assert_called": VAGUE,
    "assert_awaited": VAGUE,
    "assert_called_once": PARTIAL,
    "assert_awaited_once": PARTIAL,
    "assert_any_call": PARTIAL,
}
RAISING_METHODS = ("assertRaises", "assertWarns", "assertLogs")
DEFAULT_TOLERANCE = 1e-6


class PythonClaims:
    def __init__(self, variables: PythonVariables) -> None:
        self.atoms = variables.atoms
        self.value = variables.value
        self.caught = variables.caught

    def of_condition(self, node: ast.expr) -> Iterator[Assertion]:
        match node:
            case _ if truth(self.value(node)) is not None:
                yield Assertion(INERT, self.atoms(node))
            case ast.Name() if isinstance(self.value(node), ast.Compare):
                yield from self.of_condition(self.value(node))
            case ast.BoolOp(ast.And(), operands):
                for operand in operands:
                    yield from self.of_condition(operand)
            case ast.BoolOp(ast.Or(), operands):
                parts = [next(self.of_condition(operand)) for operand in operands]
                strength = min(PARTIAL, *(part.strength for part in parts))
                yield Assertion(strength, parts[0].subject, self.atoms(node), len(operands))
            case ast.Compare(first, operators, others):
                for left, operator, right in zip([first, *others], operators, others, strict=False):
                    yield self._comparison(left, type(operator), right)
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [op], [right])) if type(op) in OPPOSITES:
                yield self._comparison(left, OPPOSITES[type(op)], right)
            case ast.UnaryOp(ast.Not(), operand):
                yield self._observation(EXACT, operand)
            case ast.Call(ast.Name(name), [subject, *_]) if name in TYPE_CHECKS:
                yield Assertion(VAGUE, self.atoms(subject), self.atoms(node) - self.atoms(subject))
            case ast.Call(
                ast.Name("all"),
                [
                    ast.GeneratorExp(claim)
                    | ast.ListComp(claim)
                    | ast.Call(_, [ast.Lambda(_, claim), _])
                ],
            ):
                yield Assertion(next(self.of_condition(claim)).claimed, self.atoms(node))
            case ast.Call(ast.Attribute(subject, "startswith" | "endswith"), [part]):
                assertion = Assertion(PARTIAL, self.atoms(subject), self.atoms(part))
                yield assertion.seeking(self._text(part))
            case ast.Call(_, [left, right, *_]) if last_name(node) in ("isclose", "allclose"):
                yield self._near(left, right, node)
            case ast.Call(ast.Name("bool" | "len" | "str"), [operand]):
                yield from self.of_condition(operand)
            case _:  # a call may be a predicate, while any other value is merely not empty
                is_call = isinstance(self.value(node), ast.Call | ast.Await)
                yield self._observation(PARTIAL if is_call else VAGUE, node)

    def of_call(self, call: ast.Call, name: str) -> list[Assertion]:
        """Nothing, unless the call is an assertion of unittest, mock or numpy."""
        method = name.removeprefix("assert") if name.startswith("assert") else ""
        owner: ast.expr = getattr(call.func, "value", call.func)
        condition: ast.expr
        match method, call.args:
            case "True" | "_", [condition, *_]:
                pass
            case "False", [operand, *_]:
                condition = ast.UnaryOp(ast.Not(), operand)
            case "IsNone" | "IsNotNone", [operand, *_]:
                operator = OPERATORS[method.removesuffix("None")]
                condition = ast.Compare(operand, [operator()], [ast.Constant(None)])
            case "IsInstance", arguments:
                condition = ast.Call(ast.Name("isinstance"), arguments, [])
            case "AlmostEqual" | "_allclose" | "_almost_equal", [left, right, *_]:
                return [self._near(left, right, call)]
            case "Regex", [text, pattern, *_]:
                condition = ast.Compare(pattern, [ast.In()], [text])
            case _, [pattern] if name == "match" and last_name(owner) in self.caught:
                condition = ast.Compare(pattern, [ast.In()], [owner])
            case _, [left, right, *_] if method in OPERATORS:
                condition = ast.Compare(left, [OPERATORS[method]()], [right])
            case _ if method.startswith(("_called", "_awaited", "_any_call", "_not_")):
                subject = self.atoms(owner)
                strength = MOCK_CHECKS.get(name, EXACT)
                return [Assertion(strength, subject, self.atoms(call) - subject)]
            case _, [ast.Constant("error"), *_] if name in ("simplefilter", "filterwarnings"):
                return [Assertion(EXACT, self.atoms(call))]
            case _, [_, *_] if is_raising(name):
                return [self.of_raising(call, name, self.atoms(*call.args[1:]))]
            case _:
                return []
        return list(self.of_condition(condition))

    def of_raising(self, call: ast.Call, name: str, subject: Atoms) -> Assertion:
        """Each further kind of error that it accepts is slack."""
        kinds = items_of(call.args[0]) if call.args else []
        wording = keyword_values(call, "match")
        if name.endswith(("Regex", "Message")):
            wording += call.args[1:2]
        wording = [pattern for pattern in wording if not _matches_anything(pattern)]
        strength = EXACT if wording else PARTIAL
        if not ANY_ERROR.isdisjoint(map(last_name, kinds)):
            strength -= 1
        if any(isinstance(kind, ast.Constant) for kind in kinds):  # `warns(None)` only records
            strength = INERT
        expected = self.atoms(*kinds, *wording)
        assertion = Assertion(strength, subject, expected, max(len(kinds) - 1, 0))
        return assertion.seeking(self._text(wording[0]) if wording else None)

    def _comparison(self, left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> Assertion:
        if self._is_with_itself(left, operator, right):
            return Assertion(INERT, self.atoms(left))
        if operator in (ast.In, ast.NotIn):
            return self._membership(left, right, holds=operator is ast.In)
        if cancels(left, right, self._split):
            return Assertion(INERT, self.atoms(left), self.atoms(right))
        if not names(self.atoms(left)) or last_name(left) == "approx":
            left, right = right, left
        if operator in (ast.Eq, ast.Is):
            return self._equality(left, right)
        return self._inequality(left, operator, right)

    def _is_with_itself(self, left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> bool:
        left = self.value(left)
        right = self.value(right)
        if ast.dump(left) != ast.dump(right):
            return False
        # Two objects that are built alike need not be equal, nor one and the same.
        may_differ = last_name(left)[:1].isupper() or operator in (ast.Is, ast.IsNot)
        return not (may_differ and any(calls_in(left)))

    def _membership(self, member: ast.expr, pool: ast.expr, *, holds: bool) -> Assertion:
        """The subject is the pool, unless that is a list of the values that will do."""
        choices = len(pool.elts) if isinstance(pool, ast.Tuple | ast.List | ast.Set) else 0
        subject, expected = (
            (member, pool) if choices or last_name(pool) == "range" else (pool, member)
        )
        assertion = Assertion(PARTIAL, self.atoms(subject), self.atoms(expected), choices)
        return _unless_constant(assertion).seeking(self._text(member) if holds else None)

    def _inequality(self, left: ast.expr, operator: type[ast.cmpop], right: ast.expr) -> Assertion:
        strength = VAGUE if operator in (ast.NotEq, ast.IsNot) else PARTIAL
        slack = 0.0
        match left:
            case ast.Call(ast.Name("abs"), [ast.BinOp(got, ast.Sub(), target)]):
                strength = EXACT
                slack = _number(right) or 0
                left = got
                right = target
            case ast.Call(ast.Name("len"), [whole]):
                left = whole
                if _number(right) == 0:
                    strength = INERT if operator is ast.GtE else VAGUE
        return _unless_constant(Assertion(strength, self.atoms(left), self.atoms(right), slack))

    def _equality(self, left: ast.expr, right: ast.expr) -> Assertion:
        strength = EXACT
        match left, right:
            case _, ast.Constant(True | False):
                return self._observation(EXACT, left)
            case _, ast.Call(_, [target, *_]) if last_name(right) == "approx":
                return self._near(left, target, right)
            case _ if last_name(right) == "ANY":
                strength = INERT
            case ast.Attribute(mock, "call_count"), _:  # says what `assert_called_once` does
                left = mock
                strength = EXACT if _number(right) == 0 else PARTIAL
            case ast.Call(ast.Name(name), [whole]), _ if name in SUMMARIES:
                left = whole
                strength = EXACT if _number(right) == 0 else SUMMARIES[name]
        return _unless_constant(Assertion.between(strength, self.atoms(left), self.atoms(right)))

    def _near(self, left: ast.expr, right: ast.expr, call: ast.Call) -> Assertion:
        """Equality within a tolerance. The library's default one only absorbs rounding."""
        given = {k.arg: _number(self.value(k.value)) for k in call.keywords}
        if last_name(call) == "assertAlmostEqual" and call.args[2:]:
            given["places"] = _number(call.args[2])
        tolerances = [
            10 ** -min(abs(number), 99) if key in ("places", "decimal") else number
            for key, number in given.items()
            if number is not None
        ]
        slack = max((t for t in tolerances if t > DEFAULT_TOLERANCE), default=0)
        return Assertion.between(EXACT, self.atoms(left), self.atoms(right), slack)

    def _text(self, node: ast.expr) -> str | None:
        match self.value(node):
            case ast.Constant(str(text)):
                return text
            case ast.Constant(bytes(data)):
                return decode(data)
        return None

    def _split(self, node: ast.expr) -> float | str | tuple[ast.expr, str, ast.expr]:
        if isinstance(node, ast.BinOp) and type(node.op) in ARITHMETIC:
            return node.left, ARITHMETIC[type(node.op)], node.right
        number = _number(self.value(node))
        return ast.dump(node) if number is None else number

    def _observation(self, strength: int, node: ast.expr) -> Assertion:
        return _unless_constant(Assertion(strength, self.atoms(node)))


def is_raising(name: str) -> bool:
    """Whether a call of this name expects an error, a warning or a log record."""
    return name in ("raises", "warns", "deprecated_call") or name.startswith(RAISING_METHODS)


def _unless_constant(assertion: Assertion) -> Assertion:
    return assertion if names(assertion.atoms) else Assertion(INERT, assertion.atoms)


def _matches_anything(pattern: ast.expr) -> bool:
    return isinstance(pattern, ast.Constant) and pattern.value in ("", ".*", None)


def _number(node: ast.expr) -> float | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, int | float) else None

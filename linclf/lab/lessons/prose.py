"""A lesson's expressions, and its sentences. They are read, and never run as Python."""

import ast
import html
import operator
import re
from typing import Any

import numpy as np

from linclf.errors import DataError
from linclf.lab.lessons.facts import Moment

COLOURS = ("point", "before", "after", "margin", "loss", "along")
_LONGEST = 300
_FUNCTIONS: dict[str, Any] = {"abs": abs, "min": min, "max": max, "round": round}
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.USub: operator.neg, ast.Not: operator.not_, ast.And: all, ast.Or: any,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
    ast.Eq: operator.eq, ast.NotEq: operator.ne,
}  # fmt: skip
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def evaluate(expression: str, moment: Moment, seen: dict[str, Any] | None = None) -> Any:
    """Its value. `seen` gets that of each fact in it."""

    def plain(node: ast.AST) -> Any:
        if not isinstance(found := value(node), int | float):
            raise DataError(f"“{ast.unparse(node)}” is not a number.")
        if seen is not None and isinstance(node, ast.Name | ast.Attribute | ast.Call):
            seen[ast.unparse(node)] = found
        return found

    def value(node: ast.AST) -> Any:
        match node:
            case ast.Constant(int(number) | float(number)):
                return number
            case ast.Name(name):
                return _FUNCTIONS.get(name) or moment._find(name)
            case ast.Attribute(owner, name) if isinstance(found := value(owner), Moment):
                return found._find(name)
            case ast.Call(function, arguments, []):
                return value(function)(*map(value, arguments))
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](plain(left), plain(right))
            case ast.UnaryOp(sign, operand):
                return _OPERATORS[type(sign)](plain(operand))
            case ast.BoolOp(sign, operands):
                return _OPERATORS[type(sign)](map(plain, operands))
            case ast.Compare(left, signs, others):
                sides = [plain(side) for side in (left, *others)]
                return all(_OPERATORS[type(s)](*sides[k : k + 2]) for k, s in enumerate(signs))
        raise SyntaxError

    if len(expression) > _LONGEST:
        raise DataError(f"An expression has at most {_LONGEST} characters.")
    try:
        with np.errstate(divide="raise", invalid="raise"):
            return value(ast.parse(" ".join(expression.split()), mode="eval").body)
    except DataError:
        raise
    except ArithmeticError:
        raise DataError(f"“{expression}” divides by 0, or is too large.") from None
    except SyntaxError, LookupError, TypeError, ValueError, AttributeError, RecursionError:
        raise DataError(f"“{expression}” is not an expression that a lesson can use.") from None


def holds(claim: str, moment: Moment, seen: dict[str, Any] | None = None) -> bool:
    if not isinstance(found := evaluate(claim, moment, seen), bool):
        raise DataError(f"“{claim}” is neither true nor false. Compare it with something.")
    return found


def check(claim: str, moment: Moment) -> None:
    seen: dict[str, Any] = {}
    if not holds(claim, moment, seen):
        values = "".join(f"; {name} is {value:.6g}" for name, value in seen.items())
        raise DataError(f"“{claim}” is false at step {moment.step:,}{values}.")


def written(value: Any, spec: str = "") -> str:
    """A number as a sentence has it: whole, or to three digits, unless `spec` says otherwise."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
        raise DataError("Only a number or a class's name can stand in a sentence.")
    if not re.fullmatch(r"\+?(d|\.\d[fg%])?", spec):
        raise DataError(f"“{spec}” is not a format. Use one such as .2f, .4g, .0% or d.")
    if spec in ("", "+"):
        spec += ",.0f" if 100 <= abs(value) < 1e9 else ".3g"
    text = format(value + 0.0, spec.replace("d", ".0f"))
    text = re.sub(r"e(.\d+)", lambda power: f"×10{str(int(power[1])).translate(_RAISED)}", text)
    return text.replace("-", "−")


def render(text: str, moment: Moment, typed_numbers: bool = False) -> str:
    """HTML, with `{expression}` filled in, `**bold**`, and `[colour: words]`."""
    pieces = re.split(r"\{([^{}]*)\}", " ".join(text.split()))
    words = " ".join(pieces[::2])
    if re.search("[{}]", words):
        raise DataError("A brace has no partner.")
    typed = [n for n in re.findall(r"\d+(?:[.,]\d+)*", words, re.ASCII) if n not in ("0", "1")]
    if typed and not typed_numbers:
        raise DataError(
            f"The number {typed[0]} is typed in. Take it from the run, as in {{right}}, or write "
            f"{{{typed[0].replace(',', '')}:d}} if it is not about the run."
        )
    for k in range(1, len(pieces), 2):
        expression, _, spec = pieces[k].partition(":")
        pieces[k] = written(evaluate(expression, moment), spec)
    marked = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape("".join(pieces)))
    return re.sub(rf"\[({'|'.join(COLOURS)}): ([^\[\]]+)\]", r'<b class="\1">\2</b>', marked)

"""A learner's formulas, such as "min({C}, {ℓ} / {‖x‖²})", as values and as MathML."""

import ast
import html
import re
from functools import cache
from typing import Any

import numpy as np
from scipy.special import expit, ndtri

_PYTHON = {"−": "-", "·": "*", "²": "**2", "⁴": "**4", "≤": "<=", "≥": ">=", ", else": " else"}
_PYTHON |= {"√": "sqrt", "Φ⁻¹": "quantile", "σ": "sigmoid"}
_FUNCTIONS = {"max": np.maximum, "min": np.minimum, "sqrt": np.sqrt, "quantile": ndtri}
_FUNCTIONS |= {"log": np.log, "exp": np.exp, "sigmoid": expit}
_SIGNS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "·", ast.Lt: "&lt;", ast.LtE: "≤"}
_SIGNS |= {ast.Gt: "&gt;", ast.GtE: "≥", ast.Eq: "="}
# The colour that a quantity has in the picture too, by the first letter of its name.
_ROLES = {"x": "point", "y": "point", "τ": "point", "d": "point", "w": "before", "u": "after"}
_ROLES |= {"m": "margin", "ℓ": "loss", "s": "along", "α": "along", "p": "after", "b": "before"}


@cache
def _tree(formula: str) -> ast.Expression:
    pieces = re.split(r"\{(.+?)\}", re.sub(r"√(\{.+?\})", r"√(\1)", formula))
    for k, piece in enumerate(pieces):
        pieces[k] = f"values[{piece!r}]" if k % 2 else re.sub("|".join(_PYTHON), _python, piece)
    return ast.parse("".join(pieces), mode="eval")


def _python(found: re.Match[str]) -> str:
    return _PYTHON[found[0]]


@cache
def _code(formula: str) -> Any:
    return compile(_tree(formula), "<formula>", "eval")


def evaluate(formula: str, values: dict[str, Any]) -> np.ndarray:
    """The formula at each step. It comes from a learner's source code, never from a user."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(eval(_code(formula), _FUNCTIONS | {"values": values}))


def _role(name: str) -> str:
    role = _ROLES.get(name[0]) if re.fullmatch(r".[0-9b₀]?", name) else None
    return f' class="{role}"' if role else ""


def symbol(name: str, shown: str = "") -> str:
    """A quantity's letter, in its colour."""
    text = html.escape(shown or name)
    return (
        f"<mi{_role(name)}>{text}</mi>" if len(text) == 1 else f"<mtext{_role(name)}>{text}</mtext>"
    )


def number(name: str, operand: bool = False, tag: str = "mn") -> str:
    """A place for its value at a step. A negative operand gets brackets."""
    return f'<{tag}{_role(name)} data-n="{html.escape(name)}"{" data-operand" * operand}></{tag}>'


def row(*parts: str) -> str:
    """Side by side. A part that is not markup is an operator."""
    spaced = {sign: f'<mo form="infix">{sign}</mo>' for sign in "+="}  # also at a piece's start
    spaced |= {bracket: f'<mo stretchy="false">{bracket}</mo>' for bracket in "()"}
    drawn = (part if part[0] == "<" else spaced.get(part, f"<mo>{part}</mo>") for part in parts)
    return f"<mrow>{''.join(drawn)}</mrow>"


@cache
def typeset(formula: str, live: bool) -> str:
    """With its symbols or, if `live`, with places for their values."""

    def draw(node: Any, binding: int = 0) -> str:
        """`binding` is how tightly what surrounds it binds: 1 for a sum, 2 a product, 3 a power."""
        strength = 4
        match node:
            case ast.Subscript(slice=ast.Constant(str(name))):
                return number(name, binding > 0) if live else symbol(name)
            case ast.Constant(value):
                return f"<mn>{value!r}</mn>"
            case ast.BinOp(top, ast.Div(), bottom):
                strength, drawn = 2, f"<mfrac>{draw(top)}{draw(bottom)}</mfrac>"
            case ast.BinOp(base, ast.Pow(), power):
                return f"<msup>{draw(base, 3)}{draw(power)}</msup>"
            case ast.BinOp(left, sign, right):
                strength = 2 if isinstance(sign, ast.Mult) else 1
                drawn = row(draw(left, 2 * (strength - 1)), _SIGNS[type(sign)], draw(right, 2))
            case ast.UnaryOp(ast.USub(), operand):
                strength, drawn = 1, row("−", draw(operand, 2))
            case ast.Call(ast.Name("sqrt"), [operand]):
                return f"<msqrt>{draw(operand)}</msqrt>"
            case ast.Call(ast.Name(name), operands):
                shown = {python: own for own, python in _PYTHON.items()}.get(name, name)
                inside = "<mo>,</mo>".join(map(draw, operands))
                return row(f"<mtext>{shown}</mtext>", row("(", inside, ")"))
            case ast.IfExp(ast.Compare(left, [sign], [right]), then, otherwise):
                test = row(draw(left), _SIGNS[type(sign)], draw(right))
                words = "<mtext>&#160;if&#160;</mtext>", "<mtext>,&#160;else&#160;</mtext>"
                strength, drawn = -1, row(draw(then), words[0], test, words[1], draw(otherwise))
            case _:
                raise SyntaxError
        return row("(", drawn, ")") if strength < binding else drawn

    try:
        return draw(_tree(formula).body)
    except SyntaxError, KeyError:  # words, in a learner of someone's own
        return f"<mtext>{html.escape(re.sub('[{}]', '', formula))}</mtext>"

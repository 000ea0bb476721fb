"""One step's arithmetic, as lines of text and the numbers that fill them.

In a line, `{m}` stands for a number as an operand, and `{=m}` for the number on its own.
The browser only fills them in.
"""

import re
from typing import Any

import numpy as np
from scipy.special import ndtri

from linclf.learners.base import Learner
from linclf.trace import Moments, Tape

START, PASSIVE, UPDATED, CAPPED, SUMMING, ENDED = range(6)
_PYTHON = str.maketrans({"−": "-", "·": "*", "²": "**2", "⁴": "**4", "√": "sqrt"})


def symbolic(formula: str) -> str:
    return re.sub("[{}]", "", formula)


def evaluate(formula: str, values: dict[str, Any]) -> np.ndarray:
    """A learner's own formula at each step."""
    code = re.sub(r"√(\{.+?\})", r"√(\1)", formula).translate(_PYTHON).replace("Φ⁻¹", "ndtri")
    code = re.sub(r"\{(.+?)\}", lambda name: f"values[{name[1].replace('**2', '²')!r}]", code)
    with np.errstate(all="ignore"):
        names = {"max": np.maximum, "sqrt": np.sqrt, "ndtri": ndtri, "values": values}
        return np.nan_to_num(eval(code, names))


def rule_text(model: Learner) -> str:
    """The rule in one or two short formulas."""
    formula = symbolic(model.formula)
    if model.shrink_formula:
        return f"w ← w + α·y·Σx,  α = {formula}"
    update = "Σ τ·y·x" if model.per_epoch else "τ·y·x"
    return f"w ← w + {update},  τ = {formula}"


def shown_features(tape: Tape, count: int = 3) -> list[int]:
    """The features with the largest final weights, in their own order."""
    return sorted(np.argsort(-abs(tape.coef), kind="stable")[:count].tolist())


def _worked(symbol: str, formula: str) -> str:
    return f"{symbol} = {symbolic(formula)} = {formula} = {{={symbol}}}"


def cases(tape: Tape) -> list[dict[str, Any]]:
    """For each kind of step, a heading and the lines below it."""
    model, features = tape.model, range(len(shown_features(tape)))
    rest = len(features) < len(tape.coef)

    def vector(name: str, bias: str = "") -> str:
        parts = [f"{{={name}{j}}}" for j in features] + ["…"] * rest
        return f"({', '.join(parts)}){bias and f'{bias}{{={name}b}}'}"

    products = [f"{{w{j}}}·{{x{j}}}" for j in features] + ["{rest}"] * rest
    lines = [
        f"x = {vector('x')},  y = {{=y}}",
        f"m = y·(w·x + b) = {{y}}·({' + '.join(products)} + {{wb}}) = {{=m}}",
    ]
    second = model.shrink_formula
    if second:
        lines.append("v = xᵀΣx = {=v}")
    elif "‖x‖²" in model.formula:
        squares = [f"{{x{j}}}²" for j in features] + ["{restSquares}"] * rest
        lines.append(f"‖x‖² = {' + '.join(squares)} + 1 = {{=‖x‖²}}")
    lines += [
        _worked(symbol, formula) for symbol, formula in (model.terms | {"ℓ": model.loss}).items()
    ]
    lines.append(f"α = {model.formula} = {{=α}}" if second else _worked("τ", model.formula))

    moved = []
    if model.shrink_formula:
        moved = [f"Σx = {vector('s', ',  for b: ')}", f"β = {model.shrink_formula} = {{=β}}"]
    if model.per_epoch:
        lines.append(f"summed gradient ∇J = {vector('g', ',  for b: ')}")
    ending = [f"before: w = {vector('w', ',  b = ')}", f"after: w = {vector('u', ',  b = ')}"]
    if model.served_as:
        ending.append(f"{model.served_as}: w = {vector('p', ',  b = ')}")
    change = "Epoch ends: w ← w − η·∇J" if model.per_epoch else "Update"
    final = vector("p" if model.served_as else "u", ",  b = ")
    kinds = {
        START: ("Start", [f"w = {vector('u', ',  b = ')}"]),
        PASSIVE: ("◇ Row {=row}. Passive: w stays", lines + ending),
        UPDATED: (f"◇ Row {{=row}}. {change}", lines + moved + ending),
        CAPPED: (f"◇ Row {{=row}}. Update, capped at {model.cap}", lines + moved + ending),
        SUMMING: ("◇ Row {=row}. Summing: w waits for the epoch's end", lines + ending),
        ENDED: (f"This run ended at step {tape.n_steps:,}", [f"w = {final}"]),
    }
    return [{"heading": heading, "lines": body} for heading, body in kinds.values()]


def numbers(tape: Tape, steps: np.ndarray, at: Moments) -> dict[str, np.ndarray]:
    """The value of every name in `cases` at each step, and which `case` applies."""
    model, features = tape.model, shown_features(tape)
    x, y = tape.data.X[at.row], tape.signs[at.row]
    values = model.symbols(at.margin, at.size) | {"row": at.row, "y": y, "m": at.margin}
    vectors = {"w": at.before, "u": at.after, "p": at.served}
    if model.shrink_formula:
        values |= {"v": at.norm, "α": at.size}
        vectors["s"] = (at.after - at.before) / np.where(at.size, at.size * y, 1)[:, None]
    else:
        values |= {"‖x‖²": at.norm, "τ": at.size}
    for symbol, formula in (model.terms | {"ℓ": model.loss, "β": model.shrink_formula}).items():
        values[symbol] = formula and evaluate(formula, values)
    if model.per_epoch:
        vectors["g"] = -at.pending / values["η"][:, None]
    for j, feature in enumerate(features):
        values[f"x{j}"] = x[:, feature]
        values |= {f"{name}{j}": vector[:, feature] for name, vector in vectors.items()}
    values |= {f"{name}b": vector[:, -1] for name, vector in vectors.items()}
    if len(features) < len(tape.coef):
        rest = np.delete(x, features, axis=1)
        values["rest"] = np.einsum("ij,ij->i", rest, np.delete(at.before[:, :-1], features, axis=1))
        values["restSquares"] = np.einsum("ij,ij->i", rest, rest)

    case = np.where(at.size != 0, UPDATED, PASSIVE)
    if model.cap:
        case[at.size == getattr(model, model.cap)] = CAPPED
    if model.per_epoch:
        case = np.where(at.step % tape.epoch == 0, UPDATED, SUMMING)
    case[steps == 0], case[steps > tape.n_steps] = START, ENDED
    text = "".join(line for kind in cases(tape) for line in (kind["heading"], *kind["lines"]))
    used = re.findall(r"\{=?(.+?)\}", text)
    return {"case": case} | {
        name: np.full(len(steps), values[name]) for name in dict.fromkeys(used)
    }

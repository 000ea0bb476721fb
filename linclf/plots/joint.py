"""The player's frames and words for classes that are learnt jointly."""

import numpy as np

from linclf.joint import WINNERS, JointTrace, contest
from linclf.plots import style
from linclf.plots.arithmetic import coloured, ended
from linclf.plots.boundary import Picture
from linclf.plots.context import Context
from linclf.plots.formulas import number, row, symbol, typeset
from linclf.plots.style import Figure
from linclf.plots.wording import ENDED, PASSIVE, START, STARTED, UPDATED, line

_WRITTEN = 7  # the longest vectors that are written out


class Joint:
    def __init__(self, trace: JointTrace, picture: Picture, context: Context) -> None:
        self.trace, self.picture, self.names = trace, picture, coloured(context.class_names)
        self.X = trace.with_ones(trace.rows_of(picture.sample))
        self.hair = 2 * float(trace.near(self.X).max())  # more than a score's rounding
        width = trace.coef.shape[-1]
        own, bias = list(range(width)), [width] * trace.model.fit_intercept
        order = bias + own if context.bias_first else own + bias
        self.places = order if width < _WRITTEN else []

    def _vector(self, name: str) -> str:
        cells = "".join(f"<mtr><mtd>{number(f'{name}{j}')}</mtd></mtr>" for j in self.places)
        return f"<mtable>{cells}</mtable>"

    def _of(self, letter: str, k: int) -> str:
        return f"<msub>{symbol(letter)}<mtext>{self.names[k]}</mtext></msub>"

    def _scores(self) -> str:
        lines = []
        for k in range(len(self.names)):
            terms = [typeset(f"{{w{k},{j}}}·{{x{j}}}", True) for j in self.places]
            pieces = [row("+" if j else "=", term) for j, term in enumerate(terms)]
            lines.append(line(self._of("score", k), *pieces, row("=", number(f"score{k}"))))
        return f"<p>The scores of row {number('row', tag='b')}</p>{''.join(lines)}"

    def _update(self, own: int, rival: int) -> str:
        model, lines = self.trace.model, []
        if "{ℓ}" in model.formula:
            formula = model.formula.replace("{ℓ}", "(1 − {m})").replace("{‖x‖²}", "{2‖x‖²}")
            stated, filled = (row("=", typeset(formula, live)) for live in (False, True))
            lines.append(line(row(symbol("τ"), stated), filled, row("=", number("τ"))))
        for k, sign in ((own, "+"), (rival, "−")) if self.places else ():
            before = row(self._of("w", k), "=", self._vector(f"w{k},"))
            push = row(f'<mo form="infix">{sign}</mo>', number("τ"), "·", self._vector("x"))
            lines.append(line(before, push, row("=", self._vector(f"u{k},"))))
        return "".join(lines)

    def _words(self, case: int, own: int, rival: int, side: int, tied: int) -> dict[str, str]:
        """`side` is the sign of the margin."""
        if case in (START, ENDED):
            says = STARTED if case == START else ended(self.trace)
            return {"says": says, "working": f"<p>{says}</p>"}
        a, b, m = f"class {self.names[own]}", f"class {self.names[rival]}", number("m", tag="b")
        seen = f", and leads {b} by {m}" if side > 0 else f", but {b} scores higher"
        if tied:
            result = {1: "is won", -1: "is lost", 0: "is a mistake"}[side]
            seen = f", and ties with {b}: the tie {result}"
        then = "It is right, and nothing moves." if side > 0 else "Nothing moves."
        if case == UPDATED:
            then = f"So add {number('τ', tag='b')}·x to {a}, and take it from {b}."
        second = f"<p>{then}</p>{self._update(own, rival) * (case == UPDATED)}"
        return {
            "says": f"Row {number('row', tag='b')} is of {a}{seen}. {then}",
            "working": f'{self._scores()}<div class="second">{second}</div>',
        }

    def frames(self, steps: np.ndarray) -> Figure:
        trace, picture, at = self.trace, self.picture, self.trace.at(steps)
        x, own = trace.with_ones(trace.rows_of(at.row)), trace.data.codes[at.row].astype(int)
        near, scores = trace.near(x), np.einsum("tkj,tj->tk", at.before, x)
        rival, margin = contest(scores, own, near, trace.winner)
        size, tied = at.size.max(axis=1), abs(margin) <= near
        case = np.where(size, UPDATED, PASSIVE)
        case[steps == 0], case[steps > trace.n_steps] = START, ENDED

        values = trace.model.symbols(margin, size) | {"m": margin * ~tied, "τ": size}
        values |= {"2‖x‖²": at.norm[:, 0]} | {f"x{j}": x[:, j] for j in self.places}
        floor = 1e-12 * abs(trace.weights).max()  # what is 0 on paper shows as 0
        for k, score in enumerate(scores.T):
            values[f"score{k}"] = score * (abs(score) > near)
            for name, w in ("w", at.before[:, k]), ("u", at.after[:, k]):
                values |= {f"{name}{k},{j}": w[:, j] * (abs(w[:, j]) > floor) for j in self.places}
        frame = {name: style.array(np.broadcast_to(v, len(steps))) for name, v in values.items()}

        happened = np.column_stack([case, own, rival, np.sign(margin), tied]).astype(int)
        kinds, said = np.unique(happened, axis=0, return_inverse=True)
        leads = trace.leads(self.X[:, :-1], picture.codes, at.after)
        right = np.concatenate([(lead > 0).sum(axis=1) for lead in leads])
        counts = {"case": case, "row": at.row, "kind": own, "said": said, "right": right}
        return frame | {name: found.astype("<i4") for name, found in counts.items()} | {
            "cases": [self._words(*kind) for kind in kinds.tolist()],
            "lines": self._lines(at.after, at.row) if picture.fixed else [],
        }  # fmt: skip

    def _lines(self, W: np.ndarray, rows: np.ndarray) -> list[Figure]:
        """For the regions. A class that wins ties is raised by far less than a pixel."""
        lean, names = 2 * self.hair * WINNERS[self.trace.winner], ("p0", "p1")[: W.shape[-1] - 1]
        visited = dict(
            zip(("x0", "x1"), map(style.array, self.picture.placed(rows).T), strict=True)
        )
        return [
            visited | dict(zip(names, w.T[:-1].copy(), strict=True)) | {"pb": w[:, -1] - k * lean}
            for k, w in enumerate(W.swapaxes(0, 1))
        ]

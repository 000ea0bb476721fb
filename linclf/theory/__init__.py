"""What any line can do on a data set, and what the learners are bound to do."""

from linclf.theory.best_line import EXACT_LIMIT, best_accuracy
from linclf.theory.bounds import Bound, bound
from linclf.theory.margin import Margin, max_margin, widest_line
from linclf.theory.problem import Undecided
from linclf.theory.separability import is_separable

__all__ = [
    "EXACT_LIMIT",
    "Bound",
    "Margin",
    "Undecided",
    "best_accuracy",
    "bound",
    "is_separable",
    "max_margin",
    "widest_line",
]

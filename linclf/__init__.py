"""Online linear classifiers: Perceptron, ADALINE, Passive-Aggressive and their relatives."""

from linclf.errors import DivergenceWarning
from linclf.learners import LEARNERS
from linclf.learners.adaline import AdalineGD, AdalineSGD
from linclf.learners.passive_aggressive import PA, PA1, PA2
from linclf.learners.perceptron import AveragedPerceptron, Perceptron, PocketPerceptron
from linclf.learners.second_order import AROW, CW, SCW1, SCW2
from linclf.plots.page import show
from linclf.streams import progressive_accuracy
from linclf.trace import Trace, record

__all__ = [
    "AROW",
    "CW",
    "LEARNERS",
    "PA",
    "PA1",
    "PA2",
    "SCW1",
    "SCW2",
    "AdalineGD",
    "AdalineSGD",
    "AveragedPerceptron",
    "DivergenceWarning",
    "Perceptron",
    "PocketPerceptron",
    "Trace",
    "progressive_accuracy",
    "record",
    "show",
]

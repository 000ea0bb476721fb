"""Built-in data sets, and the way from a user's file to training rows and back."""

from linclf.datasets.builtin import (
    Dataset,
    blobs,
    breast_cancer,
    iris,
    small_weights,
    true_boundary,
)
from linclf.datasets.limits import DataError
from linclf.datasets.model import TableModel, load_model
from linclf.datasets.preparing import Prepared, prepare
from linclf.datasets.reading import read_table
from linclf.datasets.roles import label_values, propose_features, propose_label

__all__ = [
    "DataError",
    "Dataset",
    "Prepared",
    "TableModel",
    "blobs",
    "breast_cancer",
    "iris",
    "label_values",
    "load_model",
    "prepare",
    "propose_features",
    "propose_label",
    "read_table",
    "small_weights",
    "true_boundary",
]

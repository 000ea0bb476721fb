"""The errors and warnings that are linclf's own."""

from sklearn.exceptions import ConvergenceWarning


class DataError(ValueError):
    """Data that cannot be used. The message is one plain sentence that names the cause."""


class DivergenceWarning(ConvergenceWarning):
    """The weights grew without bound. `status_` is "diverged"."""
